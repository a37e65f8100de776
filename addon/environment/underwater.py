"""What a camera sees under a sea. The sea leaves its numbers on the scene, for shaders to read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.fields.formula import Value
from ..nodes.maths import NodeMaths
from ..nodes.shading import scene_attribute, smooth

SIGHT = 2.2  # in clarities: the distance that leaves 37% of the contrast


class Deep(NamedTuple):
    """In the world."""

    top: Floats  # its centre, as high as a camera is surely under the waves
    half_width: float
    clarity: float
    deep: Sequence[float]
    shallow: Sequence[float]


def key(name: str) -> str:
    return f"shapewright_sea_{name}"


def is_in(scene: Any) -> bool:
    return key("top") in scene


def write(scene: Any, sea: Deep | None) -> None:
    for index, name in enumerate(Deep._fields):
        if sea is None:
            scene.pop(key(name), None)
        elif not np.array_equal(scene.get(key(name), ()), value := np.array(sea[index], float)):
            scene[key(name)] = value.tolist()
            scene.update_tag()


def is_under(m: NodeMaths, eye: Value) -> Value:
    east, north, up = m.parts(eye - scene_attribute(m, key("top"))["Vector"])
    half_width = scene_attribute(m, key("half_width"))["Fac"]
    return m.less(up, 0.0) * m.less(m.max(m.abs(east), m.abs(north)), half_width)


def density(m: NodeMaths) -> Value:
    return 1 / SIGHT / scene_attribute(m, key("clarity"))["Fac"]


def colour(m: NodeMaths, eye: Value, up: Value) -> Value:
    """Of open water under a noon sky, for a view that rises by `up`."""
    top, deep, shallow = (
        scene_attribute(m, key(each))["Vector"] for each in ("top", "deep", "shallow")
    )
    dimmed = m.exp(m.min(m.parts(eye - top)[2], 0.0) * density(m) * 0.5)
    return deep * 2.0 + shallow * (m.power(smooth(m, -1.0, 1.2, up), 1.5) * dimmed * 1.4)

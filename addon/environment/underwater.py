"""What a camera sees under a sea. The sea leaves its numbers on the scene, for shaders to read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.fields.formula import Value
from ..nodes.maths import NodeMaths
from ..nodes.shading import scene_value, smooth

SIGHT = 3  # in clarities: the distance that leaves 37% of the contrast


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


def seen_from(m: NodeMaths, eye: Value, up: Value) -> tuple[Value, Value, Value]:
    """Whether the eye is under water; how fast things fade there; and the colour of open water
    under a noon sky, for a view that rises by `up`."""
    top, deep, shallow = (
        m.vector(*(scene_value(m, f'["{key(name)}"][{axis}]') for axis in range(3)))
        for name in ("top", "deep", "shallow")
    )
    half_width, clarity = (scene_value(m, f'["{key(name)}"]') for name in ("half_width", "clarity"))
    east, north, height = m.parts(eye - top)
    density = 1 / SIGHT / clarity
    light = m.power(smooth(m, -1.0, 1.2, up), 1.5) * m.exp(m.min(height, 0.0) * density * 0.5)
    is_under = m.less(height, 0.0) * m.less(m.max(m.abs(east), m.abs(north)), half_width)
    return is_under, density, deep * 2.0 + shallow * (light * 1.2)

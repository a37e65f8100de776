"""The settings that a ray-marched fractal's material reads, as custom properties of its object."""

import math
from typing import Any

from ....core.fields.escape_time import MIN_GROWTH
from ....core.fields.fractals import PARAMETERS
from ....core.fields.shading import PALETTE
from ....core.kinds.fractal.kind import Fractal
from ....core.settings.specs import Vector
from ...bpy_types import Object
from ...live import keyed

KEYED = (*PARAMETERS, *PALETTE, "glow", "glow_colour", "halo", "reflection")
FIXED = ("size",)


def key(name: str) -> str:
    return keyed.key(Fractal.kind, name)


def socket_type(name: str) -> str:
    return "Vector" if isinstance(Fractal.declared[name].spec, Vector) else "Float"


def is_marched(obj: Object) -> bool:
    return key("size") in obj


def write(obj: Object, fractal: Fractal) -> None:
    keyed.write(obj, fractal, (*KEYED, *FIXED))


def remove(obj: Object) -> None:
    for name in (*KEYED, *FIXED):
        obj.pop(key(name), None)


def read(obj: Object) -> dict[str, Any]:
    found = keyed.read(obj)
    if "growth" in found:  # a curve may pass through the gap in its range
        found["growth"] = math.copysign(max(abs(found["growth"]), MIN_GROWTH), found["growth"])
    return found

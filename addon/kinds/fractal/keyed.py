"""The settings that a ray-marched fractal's material reads, as custom properties of its object.

There they can be keyframed, a copy has its own, and a file without the extension still has them.
"""

import math
from typing import Any

from ....core.fields.escape_time import MIN_GROWTH
from ....core.fields.fractals import PARAMETERS
from ....core.fields.shading import PALETTE
from ....core.kinds.fractal.kind import Fractal
from ....core.settings.specs import Colour, Number, Vector, to_float32
from ...bpy_types import Object

KEYED = (*PARAMETERS, *PALETTE, "glow", "glow_colour", "halo", "reflection")
FIXED = ("size",)


def key(name: str) -> str:
    return f"fractal_{name}"


def socket_type(name: str) -> str:
    return "Vector" if isinstance(Fractal.declared[name].spec, Vector) else "Float"


def is_marched(obj: Object) -> bool:
    return key("size") in obj


def write(obj: Object, fractal: Fractal) -> None:
    for name in (*KEYED, *FIXED):
        value, setting = getattr(fractal, name), Fractal.declared[name]
        if value is None:
            obj.pop(key(name), None)
            continue
        is_new = key(name) not in obj
        if is_new or isinstance(value, float):
            obj[key(name)] = value
        else:
            obj[key(name)][:] = value  # in place, since a slider may be dragging it
        if is_new:
            limits = _limits(name)
            low, high = limits.slider or (limits.low, limits.high)
            ui: Any = obj.id_properties_ui(key(name))
            ui.update(
                description=setting.help,
                default=setting.spec.check(setting.spec.default),
                subtype="COLOR" if isinstance(setting.spec, Colour) else "NONE",
                min=limits.low,
                max=limits.high,
                soft_min=low,
                soft_max=high,
            )
    obj.update_tag()


def remove(obj: Object) -> None:
    for name in (*KEYED, *FIXED):
        obj.pop(key(name), None)


def read(obj: Object) -> dict[str, Any]:
    """The values at this frame. A curve may overshoot a setting's range, so they are clamped."""
    found: dict[str, Any] = {}
    for name in KEYED:
        if (value := obj.get(key(name))) is not None:
            limits, is_list = _limits(name), hasattr(value, "__len__")
            parts = [
                to_float32(min(max(part, limits.low), limits.high))
                for part in (value if is_list else [value])
            ]
            found[name] = parts if is_list else parts[0]
    if "growth" in found:  # it may also pass through the gap in its range
        found["growth"] = math.copysign(max(abs(found["growth"]), MIN_GROWTH), found["growth"])
    return found


def _limits(name: str) -> Number:
    spec: Any = Fractal.declared[name].spec
    return getattr(spec, "each", spec)

"""Settings that take keyframes, as custom properties of their object, such as `sky_clouds`.

There the panel can key them, a copy has its own, and a file without the extension still has them.
A shader reads one with `attribute`; any other property follows one through `feed`. Lengths are in
the object's own space, which is in metres.
"""

import re
from collections.abc import Container, Iterable
from typing import Any, NamedTuple

from ...core.settings.base import Setting, Settings
from ...core.settings.specs import Colour, Number, Vector, to_float32
from .. import versions
from ..bpy_types import Object
from ..nodes import drivers, ownership
from ..nodes.tree import Tree
from . import stored
from .binding import SceneBinding


class KeyedSettings(SceneBinding):
    """For an adapter that lists `keyed`, and calls `write` as it syncs."""

    def read_from_scene(self, obj: Object) -> dict[str, Any]:
        return read(obj)


def key(kind: str, name: str) -> str:
    return f"{kind}_{name}"


def path(obj: Object, name: str) -> str:
    return f'["{key(obj.shapewright.kind, name)}"]'


def is_held(obj: Object, name: str) -> bool:
    return name in stored.binding_of(obj).keyed and key(obj.shapewright.kind, name) in obj


def attribute(tree: Tree, kind: type[Settings], name: str) -> Any:
    """A shader's output. EEVEE allows a material eight attributes of its object."""
    options = {"attribute_type": "OBJECT", "attribute_name": f'["{key(kind.kind, name)}"]'}
    is_vector = isinstance(kind.declared[name].spec, Vector)
    return tree.node("ShaderNodeAttribute", **options)["Vector" if is_vector else "Fac"]


def write(obj: Object, settings: Settings, names: Iterable[str] = ()) -> None:
    """These settings, or else all that the adapter lists."""
    for name in names or stored.binding_of(obj).keyed:
        value, own = getattr(settings, name), key(settings.kind, name)
        if value is None:
            obj.pop(own, None)
        elif own not in obj:
            obj[own] = value
            _describe(obj.id_properties_ui(own), settings.declared[name], stored.unit(obj))
        elif isinstance(value, tuple):
            obj[own][:] = value  # in place, since a slider may be dragging it
        else:
            obj[own] = value
    obj.update_tag()


def _describe(ui: Any, setting: Setting, unit: float) -> None:
    limits = _limits(setting)
    low, high = limits.slider or (limits.low, limits.high)
    subtype = "DISTANCE" if limits.unit == "m" and unit == 1 else "NONE"
    if (limits.low, limits.high) == (0, 1):
        subtype = "COLOR" if isinstance(setting.spec, Colour) else "FACTOR"
    ui.update(
        description=setting.help,
        default=setting.spec.check(setting.spec.default),
        subtype=subtype,
        min=limits.low,
        max=limits.high,
        soft_min=low,
        soft_max=high,
    )


def read(obj: Object) -> dict[str, Any]:
    """The values at this frame. A curve may overshoot a setting's range, so they are clamped."""
    kind, found = stored.kinds[obj.shapewright.kind], {}
    for name in stored.binding_of(obj).keyed:
        if (value := obj.get(key(kind.kind, name))) is not None:
            limits, is_list = _limits(kind.declared[name]), hasattr(value, "__len__")
            unit = stored.unit(obj) if limits.unit == "m" else 1
            parts = [
                to_float32(min(max(part, limits.low), limits.high) / unit)
                for part in (value if is_list else [value])
            ]
            found[name] = parts if is_list else parts[0]
    return found


def _limits(setting: Setting) -> Number:
    spec: Any = setting.spec
    return getattr(spec, "each", spec)


def animated(obj: Object) -> list[str]:
    """Those of the keyed settings that have keyframes or drivers."""
    animation = obj.animation_data
    if animation is None:
        return []
    curves = (*animation.drivers, *(versions.fcurves(obj) if animation.action else ()))
    paths = {curve.data_path for curve in curves}
    names = stored.binding_of(obj).keyed
    return [name for name in names if animation.nla_tracks or path(obj, name) in paths]


def _curves(obj: Object) -> dict[str, Any]:
    """By setting: those of the numbers that its action plays."""
    animation = obj.animation_data
    found = (
        {each.data_path: each for each in versions.fcurves(obj)}
        if animation and animation.action
        else {}
    )
    numbers = (name for name, value in read(obj).items() if not isinstance(value, list))
    named = {name: found.get(path(obj, name)) for name in numbers}
    return {name: curve for name, curve in named.items() if curve and curve.keyframe_points}


def at(obj: Object, frame: float) -> dict[str, float]:
    """The numbers that have keyframes, at any frame."""
    return {name: _clamped(obj, name, each.evaluate(frame)) for name, each in _curves(obj).items()}


def greatest(obj: Object, names: Container[str]) -> dict[str, float]:
    """The highest keyframe of each of these numbers that has any."""
    return {
        name: _clamped(obj, name, max(point.co.y for point in curve.keyframe_points))
        for name, curve in _curves(obj).items()
        if name in names
    }


def _clamped(obj: Object, name: str, value: float) -> float:
    limits = _limits(stored.kinds[obj.shapewright.kind].declared[name])
    return min(max(value, limits.low), limits.high)


def derive(obj: Object, owner: Any, prop: str, expression: str) -> None:
    """Drive a property by an expression whose variables are keyed settings."""
    names = {*re.findall(r"\w+", expression)} & {*stored.binding_of(obj).keyed}
    drivers.derive(owner, prop, expression, {name: (obj, path(obj, name)) for name in names})


class Target(NamedTuple):
    """A property that holds a setting, times a factor."""

    name: str
    owner: Any
    prop: str = "default_value"
    factor: float = 1


def feed(obj: Object, block: Any, targets: Iterable[Target]) -> None:
    """Give properties within a data-block their values; by drivers, once they are animated."""
    moving, driven = animated(obj), []
    with ownership.writing(block) as writer:
        for target in targets:
            name, owner, prop, factor = target
            value = obj[key(obj.shapewright.kind, name)]
            is_colour = hasattr(value, "__len__")
            if name in moving or drivers.is_following(owner, prop):
                driven += [(target, index) for index in (range(3) if is_colour else [-1])]
            else:
                value = (*value, 1) if is_colour else value * factor
                writer.set(owner, prop, value, is_setting=True)
    for (name, owner, prop, factor), index in driven:
        source = path(obj, name) + (f"[{index}]" if index >= 0 else "")
        drivers.follow(owner, prop, obj, source, index, factor)

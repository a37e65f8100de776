"""Blender properties made from the declared settings, for live objects and for add operators.

Limits are soft, since Blender would clamp a value past a hard one without a word; validation
refuses it instead. A setting that may be unset has a `use_` switch beside it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy import props

from ...core.settings.base import Setting, Settings
from ...core.settings.input_list import InputList
from ...core.settings.specs import (
    PACKED,
    Choice,
    Colour,
    File,
    Flag,
    Integer,
    Number,
    Rows,
    Structured,
    Table,
    Text,
    Vector,
    as_text,
    plain,
    to_float32,
)
from .. import versions
from . import events

STAMP = "shapewright_stamp"

OnEdit = Callable[[Any, str], None]
_quiet = False


@contextmanager
def suppress_updates() -> Iterator[None]:
    """Set properties without that counting as the user's edit."""
    global _quiet
    was_quiet, _quiet = _quiet, True
    try:
        yield
    finally:
        _quiet = was_quiet


def label(name: str, setting: Setting) -> str:
    return setting.label or name.replace("_", " ").title()


def annotations(kind: type[Settings], on_edit: OnEdit, options: set[Any]) -> dict[str, Any]:
    """A property for each setting. Rows are text, in the form that the command line takes."""
    made: dict[str, Any] = {}
    for name, setting in kind.declared.items():
        switch = f"use_{name}" if setting.unset else ""
        made[name] = _property(
            setting.spec,
            name=label(name, setting),
            description=setting.help,
            options=options,
            update=_callback(on_edit, name, switch),
        )
        if switch:
            made[switch] = props.BoolProperty(
                name=f"Set {label(name, setting)}",
                description=f"Choose the value yourself. Otherwise: {setting.unset}",
                options=options,
                update=_callback(on_edit, name),
            )
    return made


def _callback(on_edit: OnEdit, name: str, switch: str = "") -> Callable[[Any, Any], None]:
    def edited(owner: Any, _context: Any) -> None:
        if _quiet:
            return
        if switch:
            with suppress_updates():
                setattr(owner, switch, True)
        on_edit(owner, name)

    return edited


def _property(spec: Any, **common: Any) -> Any:
    match spec:
        case Integer():
            low, high = spec.slider or (spec.low, spec.high)
            return props.IntProperty(
                default=int(spec.default), soft_min=int(low), soft_max=int(high), **common
            )
        case Number():
            low, high = spec.slider or (spec.low, spec.high)
            is_share = (spec.low, spec.high) == (0, 1)
            subtype = "DISTANCE" if spec.unit == "m" else "FACTOR" if is_share else "NONE"
            return props.FloatProperty(
                default=spec.default,
                soft_min=low,
                soft_max=high,
                subtype=subtype,
                step=min(max(abs(spec.default), 0.1), 100) if spec.default else 10,
                precision=3,
                **common,
            )
        case Flag():
            return props.BoolProperty(default=spec.default, **common)
        case Choice():
            items = [(each.name, each.label, each.help, each.number) for each in spec.options]
            return props.EnumProperty(items=items, default=spec.default, **common)
        case Colour():
            return props.FloatVectorProperty(
                default=spec.default, subtype="COLOR", min=0, max=1, **common
            )
        case Vector():
            if isinstance(spec.each, Integer):
                default = [int(part) for part in spec.default]
                return props.IntVectorProperty(
                    default=default, size=len(default), soft_min=int(spec.each.low), **common
                )
            subtype, places = ("TRANSLATION", 3) if spec.each.unit == "m" else ("NONE", 4)
            return props.FloatVectorProperty(
                default=spec.default,
                size=len(spec.default),
                subtype=subtype,
                precision=places,
                **common,
            )
        case Text():
            return props.StringProperty(default=spec.default, **common)
        case File():
            common["options"] = common["options"] | versions.PATH_OPTIONS
            return props.StringProperty(subtype="FILE_PATH", **common)
        case Rows() | Structured():
            return props.StringProperty(default=as_text(spec.check(spec.default)), **common)
    raise TypeError(f"No property for {spec}")


def rescaled(kind: type[Settings], values: Mapping[str, Any], factor: float) -> dict[str, Any]:
    """With each length multiplied. Going by its shortest decimal, 0.24 m comes back from 240 mm."""

    def times(value: Any) -> Any:
        if isinstance(value, tuple | list):
            return tuple(map(times, value))
        return plain(value) * factor if isinstance(value, int | float) else value

    if factor == 1:
        return dict(values)
    lengths = [name for name, each in kind.declared.items() if each.is_length]
    return {name: times(value) if name in lengths else value for name, value in values.items()}


def default(setting: Setting) -> Any:
    """As `read` gives it."""
    if setting.default is None or not isinstance(setting.spec, Rows | Structured | Vector):
        return setting.default
    if isinstance(setting.spec, Vector):
        return list(setting.default)
    return setting.spec.parse(as_text(setting.default))


def read(owner: Any, kind: type[Settings]) -> dict[str, Any]:
    """The values as they stand, unchecked and fit for JSON; None for those unset."""
    return {
        name: None
        if setting.unset and not getattr(owner, f"use_{name}")
        else _get(owner, name, setting)
        for name, setting in kind.declared.items()
    }


def _get(owner: Any, name: str, setting: Setting) -> Any:
    value = getattr(owner, name)
    if isinstance(setting.spec, Rows) and not value.startswith(PACKED):
        return setting.spec.parse(value)
    return list(value) if isinstance(setting.spec, Vector) else value


def write(
    owner: Any, kind: type[Settings], values: Mapping[str, Any], used: Mapping[str, Any]
) -> None:
    """Set each property that has a value, since Blender does not store one left at its default.

    An unset setting shows the value that was `used` for it, ready to be dragged from.
    """
    is_stored = isinstance(owner, bpy.types.PropertyGroup)  # and not an operator's arguments
    with suppress_updates():
        for name, value in values.items():
            setting = kind.declared[name]
            if setting.unset:
                _set(owner, f"use_{name}", value is not None)
                value = used.get(name, getattr(owner, name)) if value is None else value
            if isinstance(value, Table) and is_stored:
                value = value.packed
            elif isinstance(setting.spec, Rows | Structured):
                value = as_text(value)
            _set(owner, name, value, may_stay_unset=not is_stored)


def _set(owner: Any, name: str, value: Any, may_stay_unset: bool = False) -> None:
    """Any assignment would have Blender evaluate the object again, and all of its children."""
    if may_stay_unset or owner.is_property_set(name):
        now = getattr(owner, name)
        stored = to_float32(value) if isinstance(value, float) else value
        if (tuple(now) if isinstance(value, tuple) else now) == stored:
            return
    setattr(owner, name, value)


def input_name(name: str) -> str:
    """The property that points to the object which supplies a setting."""
    return f"input_{name}"


def property_group(name: str, /, **members: Any) -> Any:
    return type(name, (bpy.types.PropertyGroup,), {"__annotations__": members})


def _row_group(name: str, spec: InputList, on_edit: OnEdit) -> Any:
    def edited(row: Any, _option: str) -> None:
        on_edit(row, input_name(name))

    return property_group(
        f"Shapewright{type(spec).__name__}Row",
        source=props.PointerProperty(
            type=bpy.types.Object,
            name="Object",
            description="The object to follow. Without one, the last shape stays",
            update=_callback(edited, "source"),
        ),
        geometry=props.StringProperty(description="What was last read from the object, as JSON"),
        **annotations(spec.options, edited, options=set()),
    )


def _kind_group(cleanup: ExitStack, kind: type[Settings[Any]], on_edit: OnEdit) -> Any:
    # No options: Blender calls no update for an animated property, so none may be animated.
    members = annotations(kind, on_edit, options=set())
    for name, setting in kind.declared.items():
        if isinstance(setting.spec, InputList):
            row = _row_group(name, setting.spec, on_edit)
            events.register_classes(cleanup, row)
            members[input_name(name)] = props.CollectionProperty(type=row)
            members[f"active_{name}"] = props.IntProperty(name="Active", options=set())
        elif setting.scene_input:
            members[input_name(name)] = props.PointerProperty(
                type=bpy.types.Object,
                name=setting.scene_input.title(),
                description=f"The object to follow. {setting.help}",
                update=_callback(on_edit, input_name(name)),
            )
    return property_group(f"Shapewright{kind.__name__}", **members)


def register(cleanup: ExitStack, kinds: Iterable[type[Settings[Any]]], on_edit: OnEdit) -> None:
    """`on_edit` gets the object and the name of the property that the user has changed."""
    groups = {
        kind.kind: _kind_group(cleanup, kind, lambda owner, name: on_edit(owner.id_data, name))
        for kind in kinds
    }
    outer = property_group(
        "ShapewrightObject",
        kind=props.StringProperty(description="Which kind of live object this is"),
        version=props.IntProperty(description="The format of these settings", options=set()),
        unit=props.FloatProperty(
            description="The metres in one unit of these lengths", default=1, options=set()
        ),
        home=props.StringProperty(description="The folder that relative paths start from"),
        problem=props.StringProperty(description="Why the last edit did not run"),
        **{name: props.PointerProperty(type=each) for name, each in groups.items()},
    )
    events.register_classes(cleanup, *groups.values(), outer)
    stamp = props.StringProperty(description="Which object these children were made for")
    events.define(
        cleanup, bpy.types.Object, shapewright=props.PointerProperty(type=outer), **{STAMP: stamp}
    )
    record = props.StringProperty(description="What built this mesh, as JSON")
    events.define(cleanup, bpy.types.Mesh, shapewright=record)

"""The keys of the modal tools, which users can change in the extension's preferences."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import bpy

from ..bpy_types import context
from ..live.events import register_classes

PACKAGE = __name__.rsplit(".", 3)[0]


@dataclass(frozen=True)
class Binding:
    action: str
    label: str  # for the status bar, where neighbours with the same label share it
    key: str  # an event's type
    ctrl: bool = False
    shift: bool = False
    repeats: bool = False  # whether holding the key down presses it again


def matching(keys: Sequence[Binding], event: Any) -> Binding | None:
    """Of the bindings whose modifiers are down, the one that asks for most."""
    key = "RET" if event.type == "NUMPAD_ENTER" else event.type
    fitting = [
        each
        for each in keys
        if each.key == key
        and each.ctrl <= (event.ctrl or event.oskey)
        and each.shift <= event.shift
    ]
    return max(fitting, key=lambda each: each.ctrl + each.shift, default=None)


def chosen(tool: Any) -> list[Binding]:
    """A tool's bindings as the user has them. Only an enabled extension has preferences."""
    addon: Any = context().preferences.addons.get(PACKAGE)
    if addon is None:
        return list(tool.key_map)
    return [
        replace(each, key=getattr(addon.preferences, _property_name(tool, each)))
        for each in tool.key_map
    ]


def key_name(binding: Binding) -> str:
    key = next(name for identifier, name, _, _ in _key_items() if identifier == binding.key)
    return "Ctrl " * binding.ctrl + "Shift " * binding.shift + key


def hints(keys: Sequence[Binding]) -> Callable[[Any, Any], None]:
    """What draws the status bar."""
    groups: dict[str, list[str]] = {}
    for each in keys:
        groups.setdefault(each.label, []).append(key_name(each))

    def draw(header: Any, _context: Any) -> None:
        for label, names in groups.items():
            header.layout.label(text=f"{'/'.join(names)}: {label}")

    return draw


@cache
def _key_items() -> list[tuple[str, str, str, int]]:
    events: Any = bpy.types.Event.bl_rna.properties["type"]
    return [(each.identifier, each.name, "", each.value) for each in events.enum_items]


def _property_name(tool: Any, binding: Binding) -> str:
    return f"{tool.bl_idname.partition('.')[2]}_{binding.action}"


def register(cleanup: ExitStack, tools: Sequence[Any]) -> None:
    numbers = {identifier: number for identifier, _, _, number in _key_items()}
    keys = {
        _property_name(tool, each): bpy.props.EnumProperty(
            name=each.action.replace("_", " ").title(),
            description=f"The key for this action of {tool.bl_label}",
            items=lambda _self, _context: _key_items(),
            default=numbers[each.key],
        )
        for tool in tools
        for each in tool.key_map
    }

    def draw(preferences: Any, _context: Any) -> None:
        for tool in tools:
            header, body = preferences.layout.panel(tool.bl_idname, default_closed=True)
            header.label(text=f"{tool.bl_label} Keys")
            for each in tool.key_map if body else ():
                body.use_property_split = True
                body.prop(preferences, _property_name(tool, each), event=True)

    members = {"bl_idname": PACKAGE, "draw": draw, "__annotations__": keys}
    register_classes(
        cleanup, type("ShapewrightPreferences", (bpy.types.AddonPreferences,), members)
    )

"""Write live objects as a recipe that rebuilds them, naming whatever it cannot hold."""

import json
import os
from typing import Any

from ..errors import ShapewrightError
from ..settings.base import FORMAT_VERSION
from ..settings.specs import Document, File, plain
from .export_item import Request


def write_recipe(request: Request) -> str:
    live = [each for each in request.items if each.kind]
    if not live:
        raise ShapewrightError("There are no live objects to write as a recipe.")
    folder = os.path.dirname(os.path.abspath(request.target))
    lost = [
        f"{each.placement.name}: {', '.join(things)}"
        for each in request.items
        if (things := each.recipe_losses())
    ]
    note = "\n".join(["A recipe cannot hold:", *lost]) if lost else ""
    # Quoted, a name that holds a line break still stays within its comment.
    lines = [f"# Not held: {_toml(each)}" for each in lost] + [f"version = {FORMAT_VERSION}"]
    for number, item in enumerate(live, start=1):
        values = vars(item.placement) | item.settings.plain()
        lines += ["", f"[[{item.settings.kind}]]"]
        for name, value in values.items():
            setting = item.settings.declared.get(name)
            if setting and isinstance(setting.spec, File) and value:
                value = _relative(value, folder)
            elif setting and isinstance(document := getattr(item.settings, name), Document):
                stem = os.path.splitext(request.path)[0] + f".{number}" * (len(live) > 1)
                value = document.beside(f"{stem}.{name}".__add__)
            if value is not None:
                lines.append(f"{name} = {_toml(plain(value))}")
    with open(request.path, "w", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    return note


def _toml(value: Any) -> str:
    """The standard library only reads TOML. Its values are JSON's, but for tables."""
    if isinstance(value, dict):
        pairs = (f"{_toml(key)} = {_toml(each)}" for key, each in value.items() if each is not None)
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(_toml(each) for each in value) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _relative(path: str, folder: str) -> str:
    same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]
    return (os.path.relpath(path, folder) if same_drive else path).replace(os.sep, "/")

"""Write live objects as a recipe that rebuilds them, naming whatever it cannot hold."""

import json
import os
from collections.abc import Iterator
from typing import Any

from ...core.errors import ShapewrightError
from ...core.settings import FORMAT_VERSION
from ...core.specs import File, plain
from .formats import Request
from .subject import SceneSubject


def write_recipe(request: Request) -> str:
    live = [each for each in request.subjects if each.kind]
    if not live:
        raise ShapewrightError("There are no live objects to write as a recipe.")
    folder = os.path.dirname(os.path.abspath(request.target))
    lost = list(_lost(request.subjects))
    note = "\n".join(["A recipe cannot hold:", *lost]) if lost else ""
    # Quoted, a name that holds a line break still stays within its comment.
    lines = [f"# Not held: {_toml(each)}" for each in lost] + [f"version = {FORMAT_VERSION}"]
    for subject in live:
        values = vars(subject.placement) | subject.settings.plain()
        lines += ["", f"[[{subject.settings.kind}]]"]
        for name, value in values.items():
            setting = subject.settings.declared.get(name)
            if setting and isinstance(setting.spec, File) and value:
                value = _relative(value, folder)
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


def _lost(subjects: Any) -> Iterator[str]:
    in_scene = [each for each in subjects if isinstance(each, SceneSubject)]
    if in_scene:
        from ..scene import beyond

        for each in in_scene:
            if things := beyond.settings(each.obj):
                yield f"{each.obj.name}: {', '.join(things)}"

"""The presets that users save: a JSON file each, in Blender's own folder of presets."""

import json
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import bpy

from ...core.errors import ShapewrightError
from ...core.io.atomic_write import AtomicWrite, writing
from ...core.io.files import read_text
from ...core.settings.base import FORMAT_VERSION, Settings
from ...core.settings.specs import spelled

MAX_BYTES = 50_000_000
MAX_NAME = 60


@dataclass(frozen=True)
class UserPreset:
    name: str
    path: Path
    settings: Settings | None  # if the file can be read
    problem: str = ""

    @property
    def thumbnail(self) -> Path:
        return self.path.with_suffix(".png")


def _folder(kind: type[Settings]) -> Path:
    return Path(bpy.utils.user_resource("SCRIPTS"), "presets", "shapewright", kind.kind)


def saved(kind: type[Settings]) -> dict[str, UserPreset]:
    paths = sorted(_folder(kind).glob("*.json"))
    found = (_read(kind, path, path.stat().st_mtime_ns) for path in paths if path.is_file())
    return {each.name: each for each in found if spelled(each.name) not in kind.presets}


@lru_cache(maxsize=1024)
def _read(kind: type[Settings], path: Path, _changed: int) -> UserPreset:
    try:
        document = json.loads(read_text(str(path), MAX_BYTES))
        if document["version"] > FORMAT_VERSION:
            raise ShapewrightError("It was made by a newer Shapewright.")
        values = kind.upgraded(document["settings"], document["version"])
        return UserPreset(str(document["name"]), path, kind(**values))
    except (ShapewrightError, ValueError, KeyError, TypeError) as error:
        return UserPreset(path.stem, path, None, f"{path} is no preset that can be read: {error}")


def path_for(kind: type[Settings], name: str) -> Path:
    """Any name gives a file name that every system takes. Letter case makes no difference."""
    folded = name.strip().casefold()
    stem = f"{bpy.path.clean_name(folded)[:MAX_NAME]}-{zlib.crc32(folded.encode()):08x}"
    return _folder(kind) / f"{stem}.json"


def save(settings: Settings, name: str) -> UserPreset:
    kind, name = type(settings), name.strip()
    if not 0 < len(name) <= MAX_NAME:
        raise ShapewrightError(f"Give the preset a name of 1 to {MAX_NAME} characters.")
    if spelled(name) in kind.presets:
        raise ShapewrightError(f"There is a built-in preset called {name}. Choose another name.")
    values = {
        key: each for key, each in settings.plain().items() if not kind.declared[key].hand_work
    }
    text = json.dumps({"version": FORMAT_VERSION, "name": name, "settings": values}, indent=2)
    path = path_for(kind, name)
    with AtomicWrite() as atomic, writing(str(path)):
        Path(atomic.path_for(str(path))).write_text(text + "\n", encoding="utf-8")
    _read.cache_clear()
    return UserPreset(name, path, settings)


def remove(preset: UserPreset) -> None:
    with writing(str(preset.path)):
        preset.path.unlink()
        preset.thumbnail.unlink(missing_ok=True)

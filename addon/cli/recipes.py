"""TOML recipes: a table for each object, with its settings, its place and its outputs."""

import itertools
import math
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...core.errors import ShapewrightError, unknown
from ...core.io.export_item import ExportItem, Placement
from ...core.io.files import read_text
from ...core.io.formats import formats_for
from ...core.io.outputs import PRINT_SIZE
from ...core.kinds.registry import KINDS
from ...core.settings.base import FORMAT_VERSION, Setting, Settings
from ...core.settings.specs import (
    File,
    Integer,
    Number,
    Structured,
    Vector,
    as_text,
    spelled,
)
from . import format_1_presets
from .render_options import RENDER_SAMPLES, RENDER_SIZE, RenderOptions
from .tasks import Task

MAX_BYTES = 50_000_000
MAX_SWEPT = 100_000
OUTPUT_KEYS = ("outputs", "render", "render_size", "render_samples", "print_size")
PLACEMENT = {
    "location": Setting(Vector((0, 0, 0)), "Where the object stands"),
    "rotation": Setting(Vector((0, 0, 0), each=Number(0, -3600, 3600)), "Degrees about each axis"),
    "scale": Setting(Vector((1, 1, 1), each=Number(1, -1e6, 1e6)), "One factor, or three"),
}
BACKSLASHES = "In double quotes a backslash is an escape: write a path with / or in single quotes."
SWEEP_END = Setting(Integer(0, -(2**31), 2**31 - 1), "One end of a sweep")


def read_recipe(path: str, command: Task) -> list[Task]:
    """The recipe's tasks. The outputs of `command` are added to those of the whole scene."""
    text = read_text(path, MAX_BYTES)
    folder = os.path.dirname(path)
    where = path
    try:
        recipe = _known(_parsed(text), (*KINDS, *OUTPUT_KEYS, "version"))
        if (version := recipe.get("version", FORMAT_VERSION)) not in range(1, FORMAT_VERSION + 1):
            raise ShapewrightError(
                f"Shapewright reads versions 1 to {FORMAT_VERSION}, and the recipe has {version!r}."
            )
        whole = _merged(_task([], recipe, folder, {}), command)
        tasks = []
        for name in (name for name in recipe if name in KINDS):
            tables = recipe[name] if isinstance(recipe[name], list) else [recipe[name]]
            for number, table in enumerate(tables, start=1):
                where = f"{path}, {name} {number}"
                tasks += _object_tasks(
                    KINDS[name], table, folder, bool(whole.targets), int(version)
                )
    except ShapewrightError as error:
        raise ShapewrightError(f"{where}: {error}") from None
    if not tasks:
        raise ShapewrightError(f"{path} has no objects. Add a table such as [[maze]].")
    # An object that is in a book has two tasks.
    whole = replace(whole, items=list(dict.fromkeys(task.items[0] for task in tasks)))
    return [task for task in (*tasks, whole) if task.targets or task.print_size]


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ShapewrightError("Its lists or tables are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        is_escape = "hex value" in str(error) or "\\" in str(error) or "Escaped" in str(error)
        raise ShapewrightError(f"{error}. {BACKSLASHES}" if is_escape else str(error)) from None


def _known(table: Any, keys: Iterable[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ShapewrightError(f"Expected a table, not {table!r}.")
    keys, respelled = list(keys), {}
    for key, value in table.items():
        if spelled(key) not in keys:
            raise unknown("key", key, keys)
        if spelled(key) in respelled:
            raise ShapewrightError(f"{spelled(key)} is given twice.")
        respelled[spelled(key)] = value
    return respelled


def _merged(recipe: Task, command: Task) -> Task:
    usual = RenderOptions()
    chosen = {
        name: value
        for name, value in vars(command.picture).items()
        if value != getattr(usual, name)
    }
    print_size = recipe.print_size if command.print_size is None else command.print_size
    return Task(
        [], [*recipe.outputs, *command.outputs], replace(recipe.picture, **chosen), print_size
    )


def _object_tasks(
    kind: type[Settings], table: Any, folder: str, in_scene: bool, version: int
) -> list[Task]:
    table = _known(table, (*kind.declared, *OUTPUT_KEYS, *PLACEMENT, "name", "preset", "sweep"))
    if isinstance(table.get("scale"), int | float):
        table["scale"] = [table["scale"]] * 3
    place = {key: each.check(key, table.get(key, each.default)) for key, each in PLACEMENT.items()}
    placement = Placement(str(table.get("name", "")), **place)

    if 0 in placement.scale:
        raise ShapewrightError("scale must not be zero.")

    def settings_with(swept: Mapping[str, Any]) -> Settings:
        values = {name: table[name] for name in kind.declared if name in table} | dict(swept)
        for name, value in values.items():
            if isinstance(spec := kind.declared[name].spec, File) and value != "":
                values[name] = _path(name, value, folder)
            elif isinstance(spec, Structured) and spec.file_keys:
                values[name] = _with_paths(value, spec.file_keys, folder)
        if "preset" in table and version == 1:  # in which a source left a preset's scale as it was
            released = format_1_presets.PRESETS.get(kind.kind, {}).get(spelled(table["preset"]))
            values = (
                kind.preset(table["preset"]).values() if released is None else released
            ) | values
        elif "preset" in table:
            return kind.preset(table["preset"], **kind.upgraded(values, version))
        return kind(**kind.upgraded(values, version))

    sweep = {
        name: settings_with({}).every(name) if each == "all" else _swept(name, each)
        for name, each in _known(table.get("sweep", {}), kind.declared).items()
    }
    if sweep and in_scene:
        raise ShapewrightError("A swept object needs outputs of its own, not the whole scene's.")
    if math.prod(len(values) for values in sweep.values()) > MAX_SWEPT:
        raise ShapewrightError(f"A sweep may make at most {MAX_SWEPT:,} objects.")
    tasks = []
    for combination in itertools.product(*sweep.values()):
        settings = settings_with(dict(zip(sweep, combination, strict=True)))
        tasks.append(_task([ExportItem(settings, placement)], table, folder, settings.values()))
    return _with_books(kind, tasks)


def _with_books(kind: type[Settings], tasks: list[Task]) -> list[Task]:
    """Objects of a sweep that name the same book all go into it."""
    suffixes = tuple(suffix for suffix, each in formats_for(kind).items() if each.is_book)
    books: dict[str, list[ExportItem]] = {}
    singles = []
    for task in tasks:
        bound = [each for each in task.outputs if each.lower().endswith(suffixes)]
        for target in bound:
            books.setdefault(target, []).extend(task.items)
        singles.append(replace(task, outputs=[each for each in task.outputs if each not in bound]))
    return singles + [Task(items, [target], RenderOptions()) for target, items in books.items()]


def _swept(name: str, values: Any) -> Any:
    if isinstance(values, dict):
        ends = _known(values, ("from", "to"))
        first, last = (
            SWEEP_END.check(f"sweep.{name}.{end}", ends.get(end)) for end in ("from", "to")
        )
        values = range(first, last + 1)
    if not isinstance(values, list | range) or not values:
        raise ShapewrightError(
            f'sweep.{name} must be a list of values, {{ from = 1, to = 9 }} or "all".'
        )
    return values


def _task(
    items: list[ExportItem], table: Mapping[str, Any], folder: str, values: Mapping[str, Any]
) -> Task:
    def target(key: str, template: Any) -> str:
        return _path(
            key, _filled(template, values) if isinstance(template, str) else template, folder
        )

    outputs = table.get("outputs", [])
    picture = RenderOptions(
        target("render", table["render"]) if "render" in table else "",
        RENDER_SIZE.check("render_size", table.get("render_size", RENDER_SIZE.default)),
        RENDER_SAMPLES.check("render_samples", table.get("render_samples", RENDER_SAMPLES.default)),
    )
    targets = [
        target("outputs", each) for each in (outputs if isinstance(outputs, list) else [outputs])
    ]
    return Task(items, targets, picture, PRINT_SIZE.check("print_size", table.get("print_size")))


def _filled(template: str, values: Mapping[str, Any]) -> str:
    """Put settings in place of {names}. A value stays one file name.

    {seed:04} pads with zeros, and {tile[0]} takes one part of a vector.
    """

    def value_of(field: re.Match[str]) -> str:
        name = spelled(field[1])
        if name not in values:
            raise unknown("name in braces", field[1], values)
        value = values[name]
        if field[2]:
            if not isinstance(value, tuple) or int(field[2]) >= len(value):
                raise ShapewrightError(f"{name} has no part {field[2]}.")
            value = value[int(field[2])]
        text = (
            os.path.splitext(os.path.basename(value))[0]
            if isinstance(value, str)
            else as_text(value)
        )
        return text.replace(",", "_").zfill(int(field[3] or 0))

    return re.sub(r"\{([^{}]*?)(?:\[(\d)\])?(?::(0\d)d?)?\}", value_of, template)


def _with_paths(value: Any, keys: Iterable[str], folder: str) -> Any:
    """A table, or a list of them, whose files are found from the recipe's folder."""
    if isinstance(value, list):
        return [_with_paths(each, keys, folder) for each in value]
    if not isinstance(value, dict):
        return value
    named = [key for key in keys if isinstance(value.get(key), str)]
    return value | {key: _path(key, value[key], folder) for key in named}


def _path(key: str, value: Any, folder: str) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ShapewrightError(f"{key} must be a file's path in quotes, not {value!r}.")
    if any(character < " " for character in value):
        raise ShapewrightError(f"{key} has a tab or a line break: {value!r}. {BACKSLASHES}")
    return os.path.join(folder, os.path.expanduser(value.replace("\\", "/")))

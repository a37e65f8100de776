"""Shapewright resets or deletes only what it made, and the user has not touched since.

Each data-block remembers the values and drivers that were last written to it, and each node tree
its fingerprint and format version. Whatever differs from those is the user's.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import bpy

from ...core.settings.base import FORMAT_VERSION
from .fingerprint import fingerprint
from .format_1 import FINGERPRINTS
from .tree import TAG

WRITTEN, VERSION = "shapewright_written", "shapewright_version"
FINGERPRINT, NAME = "shapewright_fingerprint", "shapewright_name"
DRIVER, MODIFIER = "driver ", "modifier "  # how their keys start among the written values

_adopted_below = ContextVar("adopted_below", default=0)  # a session_uid, which only ever rise
_open: ContextVar[Mapping[int, "Writer"]] = ContextVar("open", default=MappingProxyType({}))


@contextmanager
def adopting() -> Iterator[None]:
    """Note what would be written, and write nothing: for a file that has no such notes."""
    marker = bpy.data.texts.new("Shapewright")
    token = _adopted_below.set(marker.session_uid)
    bpy.data.texts.remove(marker)
    try:
        yield
    finally:
        _adopted_below.reset(token)


def _is_adopting(block: Any) -> bool:
    return block.session_uid < _adopted_below.get()


_parsed = lru_cache(maxsize=64)(json.loads)


class Writer:
    """Writes to one data-block, and to the nodes and modifiers within it."""

    def __init__(self, block: Any) -> None:
        self.block = block
        self.written: dict[str, Any] = dict(_parsed(block.get(WRITTEN, "{}")))

    def set(self, owner: Any, name: str, value: Any, *, is_setting: bool = False) -> None:
        """Set a property unless the user has. A new value of the very setting that the property
        holds is the user's later word, and wins."""
        path, value = full_path(owner, name), _plain(value)
        if path not in self.written and _is_adopting(self.block):
            self.written[path] = value
        elif path not in self.written or not _equal(self.written[path], value):
            if path in self.written and not is_setting and self._is_edited(path):
                return
            # Any assignment has Blender evaluate again.
            if not _equal(_plain(owner.path_resolve(name)), value):
                _assign(owner, name, value)
            self.written[path] = value

    def claim_driver(self, owner: Any, name: str, index: int, expression: str) -> bool:
        """Whether this driver is to be written: it is new, or ours and out of date."""
        key = f"{DRIVER}{max(index, 0)} {full_path(owner, name)}"
        if key in self.written and (self.written[key] == expression or self._is_edited(key)):
            return False
        is_adopted = key not in self.written and _is_adopting(self.block)
        self.written[key] = expression
        return not is_adopted

    def claim_modifier(self, role: str) -> bool:
        """Whether a missing modifier is to be added: not once the user has removed it."""
        is_new = MODIFIER + role not in self.written and not _is_adopting(self.block)
        self.written[MODIFIER + role] = True
        return is_new

    def forget(self, *starts: str) -> None:
        """Drop the notes on whatever has been removed, by the start of its path."""
        self.written = {
            key: value
            for key, value in self.written.items()
            if not (key.split(" ", 2)[2] if key.startswith(DRIVER) else key).startswith(starts)
        }

    def has_edits(self) -> bool:
        animation = self.block.animation_data
        drivers = animation.drivers if animation else ()
        ours = {key.split(" ", 2)[2] for key in self.written if key.startswith(DRIVER)}
        return (
            bool(animation and (animation.action or animation.nla_tracks))
            or any(curve.data_path not in ours for curve in drivers)
            or any(self._is_edited(key) for key in self.written if not key.startswith(MODIFIER))
        )

    def _is_edited(self, key: str) -> bool:
        if key.startswith(DRIVER):
            _, index, path = key.split(" ", 2)
            animation = self.block.animation_data
            curve = animation and animation.drivers.find(path, index=int(index))
            return not curve or _spelling(curve.driver.expression) != _spelling(self.written[key])
        try:
            return not _equal(_plain(self.block.path_resolve(key)), self.written[key])
        except ValueError:  # its node or modifier has gone
            return True


@contextmanager
def writing(block: Any) -> Iterator[Writer]:
    """Those that are nested share one writer, so that the notes are read and stored once."""
    if writer := _open.get().get(block.as_pointer()):
        yield writer
        return
    writer = Writer(block)
    before, token = dict(writer.written), _open.set({**_open.get(), block.as_pointer(): writer})
    try:
        yield writer
    finally:
        _open.reset(token)
    if writer.written != before:
        block[WRITTEN] = json.dumps(writer.written)


def put(block: Any, *, is_setting: bool = False, **values: Any) -> None:
    """`Writer.set`, for properties of the data-block itself."""
    with writing(block) as writer:
        for name, value in values.items():
            writer.set(block, name, value, is_setting=is_setting)


def full_path(owner: Any, name: str) -> str:
    if owner == owner.id_data:
        return name
    return owner.path_from_id() + name if name.startswith("[") else owner.path_from_id(name)


def _assign(owner: Any, name: str, value: Any) -> None:
    if name.startswith("["):
        owner[name[2:-2]] = value
    elif name.endswith("]"):
        getattr(owner, name[:-3])[int(name[-2])] = value
    else:
        setattr(owner, name, value)


def _spelling(expression: str) -> str:
    """A whole number may be written either way."""
    return re.sub(r"\.0\b", "", expression)


def _plain(value: Any) -> Any:
    return list(value) if hasattr(value, "__len__") and not isinstance(value, str) else value


def _equal(one: Any, other: Any) -> bool:
    """To float32's precision."""
    if one == other:
        return True
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_equal, one, other))
    if isinstance(one, float | int) and isinstance(other, float | int):
        return math.isclose(one, other, rel_tol=1.2e-7, abs_tol=1e-37)
    return False


def _tree(block: Any) -> Any:
    return getattr(block, "node_tree", block)


def seal(block: Any) -> None:
    """Note the nodes of a group, a material or a world, as just built."""
    block[VERSION], block[NAME] = FORMAT_VERSION, block.name
    block[FINGERPRINT] = fingerprint(_tree(block))


def is_current(block: Any) -> bool:
    return block.get(VERSION, 1) >= FORMAT_VERSION


def has_edited_nodes(block: Any) -> bool:
    tree = _tree(block)
    known = [block[FINGERPRINT]] if FINGERPRINT in block else FINGERPRINTS
    if tree is None or fingerprint(tree) not in known:
        return True
    return Writer(tree).has_edits()


def keep_if_edited(block: Any) -> None:
    """Before taking it out of use: Blender does not save what nothing uses."""
    if block.library is None and any(map(has_edited_nodes, _with_inner_groups(block))):
        block.use_fake_user = True


def _inner_groups(block: Any) -> set[Any]:
    nodes = _tree(block).nodes if _tree(block) else ()
    return {node.node_tree for node in nodes if node.type == "GROUP"} - {None}


def _with_inner_groups(block: Any) -> set[Any]:
    return {block}.union(*map(_with_inner_groups, _inner_groups(block)))


def is_disposable(block: Any) -> bool:
    """Whether it is just as it was made. A copy has another name, and is the user's."""
    is_ours = block.get(NAME) == block.name and not block.users and not block.asset_data
    return is_ours and not has_edited_nodes(block)


def upgrade(block: Any, build: Callable[[Any], None], is_outdated: bool = False) -> bool:
    """Build outdated nodes again in place, unless edited. Returns whether they are current."""
    if is_current(block) and not is_outdated:
        return True
    if _is_adopting(block) or has_edited_nodes(block) or _holds_edited_twin(block):
        return False
    _tree(block).animation_data_clear()
    _tree(block).pop(WRITTEN, None)
    build(block)
    seal(block)
    return True


def _holds_edited_twin(block: Any) -> bool:
    """Whether building it again might swap an edited group within it for another of that tag."""
    tags = [each.get(TAG) for each in bpy.data.node_groups]
    inner = _with_inner_groups(block) - {block}
    return any(tags.count(each.get(TAG)) > 1 and has_edited_nodes(each) for each in inner)


def shared(
    blocks: Iterable[Any],
    tag: str,
    create: Callable[[], Any],
    build: Callable[[Any], None],
    is_outdated: Callable[[Any], bool] = lambda _block: False,
) -> Any:
    """The file's current group or material of this tag, made if there is none.

    Appending may have brought several. One that is edited serves as it is, unless `is_outdated`.
    """
    tagged = [each for each in blocks if each.get(TAG) == tag and each.library is None]
    current = [each for each in tagged if upgrade(each, build, is_outdated(each))]
    if found := current or [each for each in tagged if _is_adopting(each) or not is_outdated(each)]:
        return found[0]
    block = create()
    block[TAG] = tag
    build(block)
    seal(block)
    return block

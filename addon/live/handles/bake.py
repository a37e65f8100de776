"""A mesh for each frame, picked by Geometry Nodes, so that a file plays without the extension.

A bake remembers a digest of each frame's settings. Once those differ it is switched off, so that
it never hides an edit.
"""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import VELOCITY
from ....core.geometry.moments import Moment, Moments
from ....core.settings.specs import PACKED
from ....core.steps import Steps, finish
from ... import versions
from ...bpy_types import Object
from ...nodes import groups, modifiers
from ...nodes.tree import Tree
from .. import attributes, companions, editing, jobs, properties, stored
from ..record import Record
from . import handle_index, velocity

NAME = "Baked Frames"
FIRST, DIGESTS = "shapewright_first_frame", "shapewright_digests"
SETTINGS = "shapewright_settings"  # the names of those that the digests cover
MAX_FRAMES, MAX_FACES = 10_000, 40_000_000

_baking: set[int] = set()


def modifier_of(obj: Object) -> Any:
    return modifiers.find(obj, NAME)


def frames(modifier: Any) -> range:
    first = modifier.node_group[FIRST]
    return range(first, first + len(modifier.node_group[DIGESTS]))


def is_on(modifier: Any) -> bool:
    return modifier is not None and modifier.show_viewport and modifier.show_render


def shows(obj: Object) -> bool:
    return _agreement(obj) is True


def review(obj: Object) -> None:
    if _agreement(obj) is False:
        for modifier in filter(None, map(modifier_of, _with_companions(obj))):
            modifier.show_viewport = modifier.show_render = False


def _agreement(obj: Object) -> bool | None:
    """Whether the bake has the object's settings at this frame; None if it has no say."""
    modifier = modifier_of(obj)
    if not is_on(modifier) or obj.session_uid in _baking:
        return None
    time = handle_index.scene().frame_current_final
    frame = int((time + 0.5) // 1)
    if frame not in frames(modifier):
        return None
    baked = modifier.node_group[DIGESTS][frame - frames(modifier).start]
    return frame != time or baked == _digest(obj, _covered(obj, modifier))


def _shaping(obj: Object, names: Iterable[str]) -> list[str]:
    declared = stored.kind_of(obj).declared
    return [name for name in names if name in declared and not declared[name].look]


def _covered(obj: Object, modifier: Any) -> list[str]:
    names = modifier.node_group.get(SETTINGS)
    return names.split() if names else _shaping(obj, Record.of(obj.data).values)


def name_settings(obj: Object) -> None:
    """A bake of format 1 covers the settings that its object had then."""
    if modifier := modifier_of(obj):
        modifier.node_group[SETTINGS] = " ".join(_covered(obj, modifier))


def _digest(obj: Object, names: list[str]) -> int:
    """A setting that came after the bake counts only once it leaves its default."""
    declared, values = stored.kind_of(obj).declared, stored.values(obj)
    usual = {name: properties.default(declared[name]) for name in values}
    changed = [
        name
        for name, value in values.items()
        if value != usual[name] and (usual[name], value) != ([], PACKED)
    ]
    shape = {name: values.get(name) for name in (*names, *_shaping(obj, changed))}
    materials = [each and each.name for each in obj.data.materials]
    roles = [child[companions.ROLE] for child in companions.of(obj)]
    return zlib.crc32(json.dumps([shape, materials, roles]).encode()) >> 1


def _with_companions(obj: Object) -> list[Any]:
    return [obj, *(child for child in companions.of(obj) if child.type == "MESH")]


def bake(obj: Object, scene: Any) -> Steps[None]:
    """Bake the scene's frames. Closed early, or on a failure, it leaves any earlier bake."""
    editing.require_editable(obj)
    names = _shaping(obj, stored.kind_of(obj).declared)
    with _stepping(obj, scene):
        stills, digests = yield from _stills(obj, scene, names)
        free(obj)
        for each, made in stills.items():
            group = _player(made, scene.frame_start, digests)
            group[SETTINGS] = " ".join(names)
            modifiers.ensure(each, group, role=NAME)


def baked_copies(obj: Object, scene: Any, cleanup: ExitStack) -> dict[Object, Object]:
    """For the object and its companions, plain ones that play the scene's frames until cleanup."""
    with _stepping(obj, scene):
        stills, digests = finish(_stills(obj, scene, []))
    cleanup.callback(companions.remove, list({one for made in stills.values() for one in made}))
    copies: dict[Object, Any] = {}
    for each in stills:
        copy = copies[each] = each.copy()
        cleanup.callback(companions.remove, [copy])
        copy.data = _largest(stills[each]).data.copy()
        copy.data.name, copy.parent = f"{each.name} mesh", copies.get(each.parent, each.parent)
        copy.property_unset("shapewright")
        modifiers.remove(copy, NAME)
        group = _player(stills[each], scene.frame_start, digests)
        cleanup.callback(bpy.data.node_groups.remove, group)
        copy.modifiers.new(NAME, "NODES").node_group = group
        copy.modifiers.move(len(copy.modifiers) - 1, 0)
    return copies


@contextmanager
def _stepping(obj: Object, scene: Any) -> Iterator[None]:
    """Any bake is passed over meanwhile, and the scene then goes back to its frame."""
    start = scene.frame_current, scene.frame_subframe
    _baking.add(obj.session_uid)
    try:
        yield
    finally:
        scene.frame_set(start[0], subframe=start[1])
        _baking.discard(obj.session_uid)


def _stills(
    obj: Object, scene: Any, names: list[str]
) -> Steps[tuple[dict[Object, list[Object]], list[int]]]:
    span = range(scene.frame_start, scene.frame_end + 1)
    _require_within_limits(obj, scene, span)
    stills: dict[Object, list[Object]] = {each: [] for each in _with_companions(obj)}
    digests: list[int] = []
    recent: list[Moment[Any] | None] = [None]  # of the last three frames

    def store_velocities(index: int) -> None:
        """A mesh that several frames share is at rest."""
        (before, now, after), made = recent, stills[obj]
        if now and made[max(index - 1, 0) :].count(made[index]) == 1:
            values = velocity.of(obj, made[index].data, Moments(before, now, after), scene)
            attributes.write(made[index].data, VELOCITY, "POINT", values)

    try:
        for index, frame in enumerate(span):
            _go_to(obj, scene, frame)
            digests.append(_digest(obj, names))
            is_same = index and digests[-1] == digests[-2]
            for each, made in stills.items():
                made.append(made[-1] if is_same else _still(each, frame))
            recent = [*recent[-2:], velocity.moment(obj, bpy.context.evaluated_depsgraph_get())]
            if index:
                store_velocities(index - 1)
            yield len(digests) / len(span)
        recent = [*recent[-2:], None]
        store_velocities(len(span) - 1)
    except BaseException:
        companions.remove(list({still for made in stills.values() for still in made}))
        raise
    return stills, digests


def _require_within_limits(obj: Object, scene: Any, span: range) -> None:
    if scene.render.frame_map_old != scene.render.frame_map_new:
        raise ShapewrightError("A bake cannot follow Time Stretching. Make Old and New equal.")
    faces = len(span) * len(obj.data.polygons)
    if len(span) > MAX_FRAMES or faces > MAX_FACES:
        raise ShapewrightError(
            f"A bake of {len(span):,} frames would hold about {faces:,} faces; the limits are "
            f"{MAX_FRAMES:,} and {MAX_FACES:,}. Shorten the scene, or make the mesh coarser."
        )


def _go_to(obj: Object, scene: Any, frame: int) -> None:
    scene.frame_set(frame)
    if stored.is_stale(obj):
        jobs.follow(obj, wait=True)
    if stored.is_stale(obj):
        raise ShapewrightError(f"Frame {frame} cannot be baked. {obj.shapewright.problem}")


def _still(obj: Object, frame: int) -> Any:
    data = obj.data.copy()
    data.name = f"{obj.name} frame {frame}"
    data.property_unset("shapewright")
    return bpy.data.objects.new(data.name, data)


def _player(stills: list[Object], first: int, digests: list[int]) -> Any:
    def body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
        frame = tree.node("GeometryNodeInputSceneTime")["Frame"]
        index = tree.math("FLOOR", tree.math("ADD", frame, 0.5 - first))
        picked = tree.node("GeometryNodeIndexSwitch", {"Index": index}, data_type="OBJECT")[
            "Output"
        ]
        items = picked.node.index_switch_items
        items.clear()
        for _ in stills:
            items.new()
        for socket, still in zip(picked.node.inputs[1:], stills, strict=False):
            socket.default_value = still
        baked = tree.node("GeometryNodeObjectInfo", {"Object": picked})["Geometry"]
        middle = (len(stills) - 1) / 2
        is_baked = tree.math("COMPARE", index, middle, middle + 0.25)
        inputs = {"Switch": is_baked, "False": given["Geometry"], "True": baked}
        shown = tree.node("GeometryNodeSwitch", inputs, input_type="GEOMETRY")["Output"]
        if versions.KEEPS_MESH_NAMES:
            shown = _named_after(tree, shown, given["Geometry"], _largest(stills))
        return {"Geometry": shown}

    sockets = {"Geometry": "Geometry"}
    group = groups.group(
        f"{NAME} {os.urandom(6).hex()}", "GeometryNodeTree", sockets, sockets, body
    )
    group.name, group[FIRST], group[DIGESTS] = NAME, first, digests
    return group


def _largest(stills: list[Object]) -> Object:
    return max(stills, key=lambda each: len(each.data.vertices))


def _named_after(tree: Tree, mesh: Any, own: Any, still: Object) -> Any:
    """The Alembic and USD exporters go by a mesh's name, and would write each frame's as another
    object. A join takes the name of its first mesh: here a loose vertex, which is then deleted.
    It is the object's own, if it has one, since an empty frame gets that name in any case."""
    others = tree.node("GeometryNodeInputIndex")["Index"]
    vertices = [
        tree.node("GeometryNodeDeleteGeometry", {"Geometry": each, "Selection": others})["Geometry"]
        for each in (tree.node("GeometryNodeObjectInfo", {"Object": still})["Geometry"], own)
    ]
    edges = tree.node("GeometryNodeInputMeshVertexNeighbors")["Vertex Count"]
    inputs = {"Geometry": tree.joined(mesh, *vertices), "Selection": edges}
    return tree.node("GeometryNodeSeparateGeometry", inputs)["Selection"]


def free(obj: Object) -> None:
    for each in _with_companions(obj):
        group = (modifier := modifier_of(each)) and modifier.node_group
        modifiers.remove(each, NAME)
        companions.remove_player(group)

"""A mesh for each frame, picked by Geometry Nodes, so that a file plays without the extension.

A bake remembers a digest of each frame's settings. Once those differ it is switched off, so that
it never hides an edit.
"""

import json
import os
import zlib
from typing import Any

import bpy

from ...core.errors import ShapewrightError
from ...core.steps import Steps
from ..nodes import Tree, groups
from ..scene import companions, jobs, stored
from . import family

NAME = "Baked Frames"
FIRST, DIGESTS = "shapewright_first_frame", "shapewright_digests"
MOST_FRAMES, MOST_FACES = 10_000, 40_000_000

_baking: set[int] = set()


def modifier_of(obj: Any) -> Any:
    running = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in running if DIGESTS in each.node_group), None)


def frames(modifier: Any) -> range:
    first = modifier.node_group[FIRST]
    return range(first, first + len(modifier.node_group[DIGESTS]))


def is_on(modifier: Any) -> bool:
    return modifier is not None and modifier.show_viewport and modifier.show_render


def shows(obj: Any) -> bool:
    return _agreement(obj) is True


def review(obj: Any) -> None:
    if _agreement(obj) is False:
        for modifier in filter(None, map(modifier_of, _with_companions(obj))):
            modifier.show_viewport = modifier.show_render = False


def _agreement(obj: Any) -> bool | None:
    """Whether the bake has the object's settings at this frame; None if it has no say."""
    modifier = modifier_of(obj)
    if not is_on(modifier) or obj.session_uid in _baking:
        return None
    time = family.scene().frame_current_final
    frame = int((time + 0.5) // 1)
    if frame not in frames(modifier):
        return None
    baked = modifier.node_group[DIGESTS][frame - frames(modifier).start]
    return frame != time or baked == _digest(obj)


def _digest(obj: Any) -> int:
    declared = stored.kind_of(obj).declared
    shape = {name: value for name, value in stored.values(obj).items() if not declared[name].look}
    materials = [each and each.name for each in obj.data.materials]
    roles = [child[companions.ROLE] for child in companions.of(obj)]
    return zlib.crc32(json.dumps([shape, materials, roles]).encode()) >> 1


def _with_companions(obj: Any) -> list[Any]:
    return [obj, *(child for child in companions.of(obj) if child.type == "MESH")]


def bake(obj: Any, scene: Any) -> Steps[None]:
    """Bake the scene's frames. Closed early, or on a failure, it leaves any earlier bake."""
    from ..scene import live

    live.require_editable(obj)
    span = range(scene.frame_start, scene.frame_end + 1)
    _require_within_limits(obj, scene, span)
    start = scene.frame_current, scene.frame_subframe
    stills: dict[Any, list[Any]] = {each: [] for each in _with_companions(obj)}
    digests: list[int] = []
    _baking.add(obj.session_uid)
    try:
        for frame in span:
            _go_to(obj, scene, frame)
            digests.append(_digest(obj))
            is_same = len(digests) > 1 and digests[-1] == digests[-2]
            for each, made in stills.items():
                made.append(made[-1] if is_same else _still(each, frame))
            yield len(digests) / len(span)
    except BaseException:
        companions.remove(list({still for made in stills.values() for still in made}))
        raise
    else:
        free(obj)
        for each, made in stills.items():
            _play(each, made, span.start, digests)
    finally:
        scene.frame_set(start[0], subframe=start[1])
        _baking.discard(obj.session_uid)


def _require_within_limits(obj: Any, scene: Any, span: range) -> None:
    if scene.render.frame_map_old != scene.render.frame_map_new:
        raise ShapewrightError("A bake cannot follow Time Stretching. Make Old and New equal.")
    faces = len(span) * len(obj.data.polygons)
    if len(span) > MOST_FRAMES or faces > MOST_FACES:
        raise ShapewrightError(
            f"A bake of {len(span):,} frames would hold about {faces:,} faces; the limits are "
            f"{MOST_FRAMES:,} and {MOST_FACES:,}. Shorten the scene, or make the mesh coarser."
        )


def _go_to(obj: Any, scene: Any, frame: int) -> None:
    scene.frame_set(frame)
    if stored.is_behind(obj):
        jobs.follow(obj, wait=True)
    if stored.is_behind(obj):
        raise ShapewrightError(f"Frame {frame} cannot be baked. {obj.shapewright.problem}")


def _still(obj: Any, frame: int) -> Any:
    data = obj.data.copy()
    data.name = f"{obj.name} frame {frame}"
    data.property_unset("shapewright")
    return bpy.data.objects.new(data.name, data)


def _play(obj: Any, stills: list[Any], first: int, digests: list[int]) -> None:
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
        return {
            "Geometry": tree.node("GeometryNodeSwitch", inputs, input_type="GEOMETRY")["Output"]
        }

    sockets = {"Geometry": "Geometry"}
    group = groups.group(
        f"{NAME} {os.urandom(6).hex()}", "GeometryNodeTree", sockets, sockets, body
    )
    group.name, group[FIRST], group[DIGESTS] = NAME, first, digests
    groups.modifier(obj, group)


def free(obj: Any) -> None:
    for each in _with_companions(obj):
        if modifier := modifier_of(each):
            group = modifier.node_group
            each.modifiers.remove(modifier)
            if not group.users:  # a copy of the object may play it too
                sockets = (socket for node in group.nodes for socket in node.inputs)
                stills = {socket.default_value for socket in sockets if socket.type == "OBJECT"}
                bpy.data.node_groups.remove(group)
                companions.remove([still for still in stills if still and not still.users])

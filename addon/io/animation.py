"""What stands in for an object that moves, in the formats that can hold its motion; and what to
tell the user in those that cannot."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy

from ...core.geometry.attribute_names import COLOUR
from ...core.io.export_item import SceneFormat
from ..bpy_types import Object, current_scene
from ..live import companions
from ..live.adapter import capability
from ..live.handles import bake, handle_index, motion
from ..live.live_object import LiveObject
from ..nodes import groups
from ..nodes.tree import Tree
from .custom import Motion, Moves, with_parts
from .morph_targets import UnfitError, morphing_copy

CACHES = (SceneFormat.ALEMBIC, SceneFormat.USD)
DEFAULT_LAST_FRAME = 250  # Blender's

Copies = dict[Object, Object]  # by the objects that they stand in for


def motion_of(obj: Object) -> Motion | None:
    if adapter := capability(obj, Moves):
        return adapter.motion(LiveObject.of(obj))
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    return Motion() if any(each.data_path.startswith("modifiers[") for each in drivers) else None


def last_frame(objects: Sequence[Object]) -> int:
    """That of a scene that shows all of their motion."""
    ends = [found.last_frame for found in map(motion_of, objects) if found and found.last_frame]
    return max(ends, default=DEFAULT_LAST_FRAME)


def with_motion(
    chosen: Sequence[Object], written: list[Object], scene_format: SceneFormat, cleanup: ExitStack
) -> tuple[list[Object], list[str]]:
    """The objects to write for those chosen, and notes on the motion that is left out."""
    copies: Copies = {}
    notes: list[str] = []
    for obj in chosen if scene_format is not SceneFormat.BLEND else ():
        if (found := motion_of(obj)) is None:
            continue
        still = f"{obj.name} is written without its motion"
        if found.obstacle:
            notes.append(f"{still}: {found.obstacle}.")
        elif scene_format in CACHES:
            copies |= _cached(obj, found, scene_format, cleanup)
            if not found.loops and (found.last_frame or 0) > current_scene().frame_end:
                notes.append(
                    f"The scene ends before {obj.name} stops, on frame {found.last_frame}."
                )
        elif scene_format is SceneFormat.GLTF and found.keeps_faces:
            try:
                copies |= _morphing(obj, found, cleanup)
            except UnfitError as error:
                notes.append(f"{still}: {error}. Write .abc or .usdc.")
        else:
            notes.append(f"{still}, which this format cannot hold. Write .abc or .usdc.")
    take_places(copies, cleanup)
    joined = {part for obj in copies if (found := motion_of(obj)) for part in found.parts}
    return [copies.get(obj, obj) for obj in written if obj not in joined], notes


def _baked(obj: Object, cleanup: ExitStack) -> Copies:
    """Nothing rebuilds a mesh for its handles in an export's own scene."""
    own = handle_index.handle_adapter(obj)
    is_moving = own is not None and motion.is_moving(obj, own)
    return bake.baked_copies(obj, current_scene(), cleanup) if is_moving else {}


def _morphing(obj: Object, found: Motion, cleanup: ExitStack) -> Copies:
    scene = current_scene()
    frames = range(scene.frame_start, scene.frame_end + 1)
    if found.loops and found.last_frame:
        frames = range(found.last_frame + 1)  # a player starts at time 0, and both ends are keyed
    baked = _baked(obj, cleanup)
    return {part: morphing_copy(baked.get(part, part), frames, cleanup) for part in with_parts(obj)}


def _cached(obj: Object, found: Motion, scene_format: SceneFormat, cleanup: ExitStack) -> Copies:
    copies = _baked(obj, cleanup)
    if found.parts:
        copy = copies[obj] = obj.copy()
        cleanup.callback(companions.remove, [copy])
        copy.property_unset("shapewright")
        copy.modifiers.clear()
        _add_nodes(copy, lambda tree, _: _joined(tree, obj, found.parts), cleanup)
    has_colours = found.parts or COLOUR in copies.get(obj, obj).data.attributes
    if scene_format is SceneFormat.ALEMBIC and obj in copies and has_colours:
        _add_nodes(copies[obj], with_byte_colours, cleanup)
    return copies


def _add_nodes(obj: Object, body: Any, cleanup: ExitStack) -> None:
    sockets = {"Geometry": "Geometry"}
    group = groups.group(
        f"Export {os.urandom(6).hex()}",
        "GeometryNodeTree",
        sockets,
        sockets,
        lambda tree, given: {"Geometry": body(tree, given["Geometry"])},
    )
    cleanup.callback(bpy.data.node_groups.remove, group)
    obj.modifiers.new(group.name, "NODES").node_group = group


def _joined(tree: Tree, obj: Object, parts: Sequence[Object]) -> Any:
    shown = [
        tree.node("GeometryNodeObjectInfo", {"Object": each}, transform_space="RELATIVE")
        for each in (*parts, obj)
    ]
    return as_one_mesh(tree, [each["Geometry"] for each in shown], (obj, *parts))


def as_one_mesh(
    tree: Tree, meshes: Sequence[Any], owners: Sequence[Object], worn: Any = None
) -> Any:
    """Both exporters assign materials to faces on the first frame alone, and here the faces
    change. So the owners' materials become colours, and the mesh wears the first, or this one."""
    whole = tree.joined(*meshes)
    whole = tree.node("GeometryNodeRealizeInstances", {"Geometry": whole})["Geometry"]
    used = (slot.material for each in owners for slot in each.material_slots)
    materials = list(dict.fromkeys(filter(None, used)))
    colour: Any = (1, 1, 1, 1)
    for material in materials:
        chosen = tree.node("GeometryNodeMaterialSelection", {"Material": material})["Selection"]
        inputs = {"Switch": chosen, "False": colour, "True": material.diffuse_color}
        colour = tree.node("GeometryNodeSwitch", inputs, input_type="RGBA")["Output"]
    whole = tree.with_attribute(whole, COLOUR, colour, "FLOAT_COLOR", "CORNER")
    inputs = {"Geometry": whole, "Material": worn or next(iter(materials), None)}
    return tree.node("GeometryNodeSetMaterial", inputs)["Geometry"]


def with_byte_colours(tree: Tree, mesh: Any) -> Any:
    """The only kind that Blender writes to Alembic."""
    colours = tree.attribute(COLOUR, "FLOAT_COLOR")
    return tree.with_attribute(mesh, COLOUR, colours, "BYTE_COLOR", "CORNER")


def take_places(copies: Copies, cleanup: ExitStack) -> None:
    """A copy takes its original's name meanwhile, since that is what the file calls it."""
    for obj, copy in copies.items():
        copy.parent = copies.get(obj.parent, obj.parent)
        copy.matrix_parent_inverse = obj.matrix_parent_inverse
        if obj.library is None:
            cleanup.callback(setattr, obj, "name", name := obj.name)
            cleanup.callback(setattr, copy, "name", copy.name)
            obj.name, copy.name = f"{name} (original)", name

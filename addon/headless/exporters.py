"""Calls to Blender's own exporters.

They run on a scene of their own that holds only the chosen objects, so that what the user has
selected, hidden or excluded neither matters nor changes.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np

from ...core.errors import ShapewrightError
from ...core.mesh import Floats
from ..scene import attributes
from .formats import Request


@contextmanager
def _alone(objects: list[Any]) -> Iterator[None]:
    users = bpy.context.scene
    with ExitStack() as undo:
        scene = bpy.data.scenes.new("Shapewright")
        undo.callback(bpy.data.scenes.remove, scene)
        scene.frame_start, scene.frame_end = users.frame_start, users.frame_end
        scene.frame_current = users.frame_current
        scene.render.fps, scene.render.fps_base = users.render.fps, users.render.fps_base
        scene.unit_settings.scale_length = users.unit_settings.scale_length
        for obj in dict.fromkeys(objects):
            scene.collection.objects.link(obj)
            if obj.hide_viewport:
                obj.hide_viewport = False
                undo.callback(setattr, obj, "hide_viewport", True)
        if window := bpy.context.window:
            # The glTF exporter switches the window's scene, and goes by that.
            undo.callback(setattr, window, "view_layer", window.view_layer)
            undo.callback(setattr, window, "scene", window.scene)
            window.scene = scene
        override: Any = bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])
        undo.enter_context(override)
        graph = bpy.context.evaluated_depsgraph_get()
        if all(
            obj.type == "MESH" and not obj.evaluated_get(graph).data.vertices for obj in objects
        ):
            raise ShapewrightError(f"There is nothing to export: {objects[0].name} has no surface.")
        yield


def _run(exporter: Any, path: str, **options: Any) -> None:
    try:
        exporter(filepath=path, check_existing=False, **options)
    except RuntimeError as error:
        raise OSError(str(error).strip().splitlines()[-1]) from None
    # Some exporters put the suffix in lower case, or add it a second time.
    stem, suffix = os.path.splitext(path)
    for written in (path, stem + suffix.lower(), path + suffix.lower()):
        if os.path.exists(written):
            return os.replace(written, path)
    raise OSError("Blender's exporter wrote nothing")


def world_points(objects: list[Any]) -> Iterator[Floats]:
    """Each object's vertices where they are in the world, modifiers applied."""
    graph = bpy.context.evaluated_depsgraph_get()
    for obj in (each.evaluated_get(graph) for each in objects):
        if obj.type in ("MESH", "CURVE", "SURFACE", "FONT", "META"):
            local = attributes.read(obj.to_mesh(), "position")
            obj.to_mesh_clear()
            if local is not None and len(local):
                matrix = np.array(obj.matrix_world)
                yield (matrix[:3, :3] @ local.T + matrix[:3, 3:]).T


def gltf(objects: list[Any], request: Request) -> None:
    with _alone(objects):
        _run(
            bpy.ops.export_scene.gltf,
            request.path,
            export_format="GLB" if request.path.lower().endswith(".glb") else "GLTF_SEPARATE",
            use_active_scene=True,
            use_visible=True,  # otherwise it takes children too, though they are not in the scene
            export_current_frame=True,  # otherwise frame 0
            use_mesh_edges=True,  # otherwise a line is left out
            export_apply=any(obj.modifiers for obj in objects),  # it drops shape keys
        )


def stl(objects: list[Any], request: Request) -> None:
    with _alone(objects):
        scale = 1000 * bpy.context.scene.unit_settings.scale_length
        if request.print_size:
            ends = [end for each in world_points(objects) for end in (each.min(0), each.max(0))]
            scale = request.print_size / (float(np.ptp(ends, axis=0).max()) or 1)
        if not 1e-6 <= scale <= 1e6:
            raise ShapewrightError(
                f"An STL cannot be scaled by {scale:.3g}: the limit is a million."
            )
        _run(bpy.ops.wm.stl_export, request.path, global_scale=scale)


def wavefront(objects: list[Any], request: Request) -> None:
    with _alone(objects):
        _run(bpy.ops.wm.obj_export, request.path, export_colors=True, path_mode="COPY")


def ply(objects: list[Any], request: Request) -> None:
    with _alone(objects):
        # PLY has one UV for each vertex, so UV seams would cut a solid open. Some readers, trimesh
        # for one, take only faces of a single size.
        _run(bpy.ops.wm.ply_export, request.path, export_uv=False, export_triangulated_mesh=True)


def fbx(objects: list[Any], request: Request) -> None:
    with _alone(objects):
        _run(bpy.ops.export_scene.fbx, request.path, mesh_smooth_type="FACE", path_mode="ABSOLUTE")


def blend(_objects: list[Any], request: Request) -> None:
    # Saved outside the staging folder, so that its relative paths suit the place it is going to.
    room = os.path.dirname(request.path)
    beside = room + ".blend"
    try:
        _run(bpy.ops.wm.save_as_mainfile, beside, copy=True)
        shutil.move(beside, request.path)
    finally:
        if os.path.exists(beside):
            os.remove(beside)

"""A scene that holds only the objects to export, so that what the user has selected, hidden or
excluded neither matters nor changes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ...core.errors import ShapewrightError
from ..bpy_types import Object, current_scene, new_object, update_view_layer
from ..environment.scene import SCRATCH
from ..live import events, stored
from ..live.record import Record


@contextmanager
def alone(objects: list[Object], is_animation: bool = False) -> Iterator[None]:
    """In an animation, a mesh that is empty now may get its faces from a modifier later."""
    users = current_scene()
    with ExitStack() as cleanup:
        scene = bpy.data.scenes.new("Shapewright")
        cleanup.callback(bpy.data.scenes.remove, scene)
        scene[SCRATCH] = True
        scene.frame_start, scene.frame_end = users.frame_start, users.frame_end
        scene.frame_current = users.frame_current
        scene.render.fps, scene.render.fps_base = users.render.fps, users.render.fps_base
        scene.unit_settings.scale_length = stored.scene_unit(users)
        for obj in dict.fromkeys(objects):
            scene.collection.objects.link(obj)
            if obj.hide_viewport:
                obj.hide_viewport = False
                cleanup.callback(setattr, obj, "hide_viewport", True)
        if window := bpy.context.window:
            _keep_camera_views(cleanup)
            # The glTF exporter switches the window's scene, and goes by that.
            cleanup.callback(setattr, window, "view_layer", window.view_layer)
            cleanup.callback(setattr, window, "scene", window.scene)
            window.scene = scene
        override: Any = bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])
        cleanup.enter_context(override)
        graph = bpy.context.evaluated_depsgraph_get()
        may_fill = is_animation and any(obj.modifiers for obj in objects)
        if not may_fill and all(
            obj.type == "MESH" and not obj.evaluated_get(graph).data.vertices for obj in objects
        ):
            raise nothing_to("export", objects[0])
        yield


def _keep_camera_views(cleanup: ExitStack) -> None:
    """A scene with no camera throws every viewport out of its camera view."""

    def put_back(space: Any, camera: Object | None, views: list[tuple[Any, str]]) -> None:
        if space.camera != camera:
            space.camera = camera
        for view, perspective in views:
            view.view_perspective = perspective

    for space in (area.spaces.active for area in events.viewports()):
        views = [
            (each, each.view_perspective) for each in (space.region_3d, *space.region_quadviews)
        ]
        cleanup.callback(put_back, space, space.camera, views)


def link_hidden_roots() -> None:
    """The glTF exporter finds an object only if its topmost parent is in the scene."""
    scene = current_scene()
    for obj in list(scene.objects):
        while obj.parent:
            obj = obj.parent
        if obj not in scene.objects.values():
            scene.collection.objects.link(obj)
            update_view_layer()
            obj.hide_set(True)


def nothing_to(verb: str, obj: Object) -> ShapewrightError:
    hint = stored.is_live(obj) and Record.of(obj.data).facts.get("hint")
    cause = f" {hint}." if hint else ""
    return ShapewrightError(f"There is nothing to {verb}: {obj.name} has no surface.{cause}")


@contextmanager
def alone_in_metres(objects: list[Object]) -> Iterator[None]:
    """For an exporter that takes no scale. They are instanced by an empty that has it, as a parent
    would upset their constraints and modifiers."""
    with alone(objects, is_animation=True), ExitStack() as cleanup:
        scene = current_scene()
        if (unit := stored.scene_unit()) != 1:
            members, metres = bpy.data.collections.new("Metres"), new_object("Metres", None)
            cleanup.callback(bpy.data.batch_remove, [members, metres])
            metres.instance_type, metres.instance_collection = "COLLECTION", members
            metres.scale, scene.unit_settings.scale_length = (unit,) * 3, 1
            for obj in list(scene.objects):
                members.objects.link(obj)
                scene.collection.objects.unlink(obj)
            scene.collection.objects.link(metres)
        yield

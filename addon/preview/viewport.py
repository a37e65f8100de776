"""Making sure that the user sees a new object: clear of others, framed, unclipped, in colour."""

import math
from typing import Any, Generic

from mathutils import Vector

from ..bpy_types import Object, current_scene, update_view_layer, view_layer
from ..environment.colliders import ProvidesCollider
from ..environment.scene import surrounds
from ..live import events, stored
from ..live.adapter import capability
from ..live.companions import ROLE
from ..live.live_object import Kind, LiveObject

SENSOR_WIDTH = 72  # mm: a viewport's lens sees twice as wide as a camera's
FILLING_ZOOM = 28  # at which a camera's frame is about as wide as the viewport


def bounds(obj: Object) -> tuple[Vector, Vector]:
    corners = [obj.matrix_world @ Vector(corner) for corner in obj.bound_box]
    axes = list(zip(*corners, strict=True))
    return Vector([min(axis) for axis in axes]), Vector([max(axis) for axis in axes])


class CustomViewport(Generic[Kind]):
    def setup_viewport(self, live: LiveObject[Kind], space: Any) -> None:
        """Adjust a viewport that has just been pointed at the object."""
        raise NotImplementedError


def _has_sides(obj: Object) -> bool:
    adapter = capability(obj, ProvidesCollider)
    return not (surrounds(obj) or (adapter and adapter.is_endless(LiveObject.of(obj))))


def step_aside(obj: Object) -> None:
    """Move a new object along X until nothing of note, such as the startup cube, overlaps it."""
    if not _has_sides(obj):
        return
    update_view_layer()
    low, high = bounds(obj)
    size = (high - low).length
    others = [
        bounds(each)
        for each in view_layer().objects
        if obj not in (each, each.parent)
        and each.visible_get()
        and each.type == "MESH"
        and _has_sides(each)
    ]
    shift = 0.0
    for other_low, other_high in sorted(others, key=lambda box: box[0].x):
        other_size = (other_high - other_low).length
        moved = Vector((shift, 0, 0))
        overlaps = all(
            (low + moved)[k] <= other_high[k] and other_low[k] <= (high + moved)[k]
            for k in range(3)
        )
        if overlaps and other_size > size / 50:
            shift = other_high.x - low.x + max(size / 5, other_size / 4)
    obj.location.x += shift


def _clear_width(area: Any) -> float:
    """How much of the middle the sidebar leaves clear."""
    sidebar = sum(region.width for region in area.regions if region.type == "UI")
    return max(area.width - 2 * sidebar, area.width / 2)


def reveal(obj: Object, frame: bool = True) -> None:
    if not obj.visible_get():
        return
    update_view_layer()
    low, high = bounds(obj)
    centre, radius = (low + high) / 2, (high - low).length / 2 or 1
    # It is seen from where the user is, and so its size tells only how far to look.
    is_around = surrounds(obj)
    camera = current_scene().camera
    if camera and camera.type == "CAMERA" and camera.data.library is None:
        reach = (camera.matrix_world.translation - centre).length + radius
        if reach > camera.data.clip_end:
            camera.data.clip_end = 4 * reach
    for area in events.viewports():
        space = area.spaces.active
        half_view = SENSOR_WIDTH / 2 / space.lens * min(_clear_width(area), area.height)
        distance = radius / math.sin(math.atan(half_view / max(area.width, area.height, 1)) or 1)
        space.clip_end = max(space.clip_end, radius if is_around else 10 * distance)
        if is_around:
            distance = space.region_3d.view_distance
        # Depth has only so many digits: the near plane follows the far one, but stays short of us.
        space.clip_start = min(max(space.clip_start, space.clip_end / 1e5), distance / 50)
        if frame and not is_around:
            view = space.region_3d
            view.view_location, view.view_distance = centre, distance
            if view.view_perspective == "CAMERA":
                view.view_perspective = "PERSP"
        show_colours(space.shading)
        if adapter := capability(obj, CustomViewport):
            adapter.setup_viewport(LiveObject.of(obj), space)


def unclip(obj: Object, size: float) -> None:
    """For something that has shrunk to this size, as land does to a print, so it can be framed."""
    for area in events.viewports():
        if (space := area.spaces.active).clip_start > size / 10:
            others = (each for each in view_layer().objects if obj not in (each, each.parent))
            reach = max((end.length for each in others for end in bounds(each)), default=0)
            # An orthographic view spreads its depth evenly, and the base would show through.
            space.clip_end = min(space.clip_end, max(1e4 * size, 10 * reach))
            space.clip_start = size / 50


def look_through(camera: Object) -> None:
    """Fill each viewport with the camera's picture."""
    for area in events.viewports():
        space = area.spaces.active
        space.camera = camera
        view = space.region_3d
        view.view_perspective = "CAMERA"
        view.view_camera_zoom, view.view_camera_offset = FILLING_ZOOM, (0, 0)


def has_material_preview() -> bool:
    return current_scene().render.engine != "BLENDER_WORKBENCH"


def show_materials(shading: Any) -> None:
    if shading.type != "RENDERED" and has_material_preview():
        shading.type = "MATERIAL"


def show_colours(shading: Any) -> None:
    """Solid shading shows vertex colours or materials, not both; one colour shows in either."""
    if shading.type != "SOLID":
        return
    meshes = [
        obj.data
        for obj in view_layer().objects
        if obj.type == "MESH" and obj.visible_get() and (stored.is_live(obj) or ROLE in obj)
    ]
    painted = any(data.color_attributes for data in meshes)
    has_several = any(len(data.materials) > 1 and not data.color_attributes for data in meshes)
    if painted and has_several and has_material_preview():
        shading.type = "MATERIAL"
    else:
        shading.color_type = "VERTEX" if painted else "MATERIAL"

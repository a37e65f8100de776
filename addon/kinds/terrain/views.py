"""Cameras on a terrain's good views: one in the air, and the others at head height."""

import math
from typing import Any

import bpy
from mathutils import Euler, Vector

from ....core.errors import ShapewrightError
from ....core.kinds.terrain import viewpoints
from ....core.kinds.terrain.cover import scatter
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object, new_object, update_view_layer
from ...live import stored
from ...live.live_object import LiveObject
from ...preview import outdoors, viewport
from ...ui.base import LiveAction
from .cover import placements, standing_land

AIR = "air"
ITEMS = [
    (AIR, "From the Air", "The whole of the land"),
    ("shore", "Shore", "Across a lake, a river or a bay"),
    ("beach", "Beach", "Out to sea, over the surf"),
    ("valley", "Valley", "Along low ground, towards the heights"),
    ("forest_edge", "Forest Edge", "From open ground, a few paces from the trees"),
    ("summit", "Summit", "From high ground"),
]
LABELS = {name: label for name, label, _ in ITEMS}
LENS = 26  # mm
FAR = 60  # times the land's size, which is past its horizon


def place_cameras(obj: Object, scene: Any, prefix: str, only: str = "") -> dict[str, Object]:
    """A new camera for each view that the land has."""
    live, unit = LiveObject.of_kind(obj, Terrain), stored.scene_unit(scene)
    terrain, facts = live.built, live.facts()
    update_view_layer()
    found = {}
    if only != AIR and not terrain.blocks:
        padded = standing_land(obj, terrain, facts)
        azimuth, elevation = outdoors.light(scene)
        sun = obj.matrix_world.to_euler().z - azimuth, elevation
        cover = placements(obj) or scatter(terrain, facts, padded)
        found = viewpoints.viewpoints(terrain, facts, padded, cover, sun)
    cameras = {}
    for name in (each for each in (AIR, *found) if only in ("", each)):
        label = f"{prefix} {'Camera' if name == AIR else LABELS[name]}"
        cameras[name] = camera = new_object(label, bpy.data.cameras.new(label))
        obj.users_collection[0].objects.link(camera)
        if name == AIR:
            outdoors.aim(camera, [obj], scene)
        else:
            eye, bearing, pitch = found[name]
            turn = Euler((math.pi / 2 + pitch, 0, -bearing)).to_quaternion()
            camera.location = obj.matrix_world @ Vector(eye)
            camera.rotation_euler = (obj.matrix_world.to_quaternion() @ turn).to_euler()
            camera.data.lens, camera.data.clip_start = LENS, 0.25 / unit
            camera.data.clip_end = cameras[AIR].data.clip_end if AIR in cameras else 1e5 / unit
        camera.data.clip_end = max(camera.data.clip_end, FAR * facts["size"] * max(obj.scale[:]))
    return cameras


def lacking(view: str) -> str:
    return f"This land has no {LABELS[view].lower()} with room to stand."


class SHAPEWRIGHT_OT_view_terrain(LiveAction):
    """Add a camera on one of this land's good views, and look through it"""

    bl_idname = "shapewright.view_terrain"
    bl_label = "Add Viewpoint"
    kind = Terrain

    view: bpy.props.EnumProperty(name="View", items=ITEMS)

    def act(self, context: Any) -> None:
        obj = context.active_object
        if not (cameras := place_cameras(obj, context.scene, obj.name, self.view)):
            raise ShapewrightError(lacking(self.view))
        context.scene.camera = cameras[self.view]
        viewport.look_through(cameras[self.view])

"""A sky is an empty mesh that holds the settings, with a world and two lamps of its own."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent
from mathutils import Vector

from ....core.clock import Clock
from ....core.geometry.mesh import Mesh
from ....core.kinds.sky.kind import Sky
from ...bpy_types import current_scene
from ...environment import clock, underwater
from ...environment.clock import ProvidesDaylight
from ...environment.scene import Surrounds, scene_of
from ...live import events, keyed, stored, tracker
from ...live.adapter import KindAdapter
from ...live.keyed import KeyedSettings
from ...live.live_object import LiveObject
from ...live.tracker import Changes
from ...preview import outdoors, viewport
from ...preview.studio import CustomStudio, Studio
from ...preview.viewport import CustomViewport
from ...ui.form import CustomPanel
from . import haze, hazing, interface, lamps, place, world


class SkyAdapter(
    KindAdapter[Sky],
    KeyedSettings,
    Surrounds,
    ProvidesDaylight[Sky],
    CustomStudio[Sky],
    CustomViewport[Sky],
    CustomPanel[Sky],
):
    kind = Sky
    keyed = (*haze.KEYED, "stars", "disc_size")

    def sync_to_scene(self, live: LiveObject[Sky], settings: Sky, mesh: Mesh | None) -> None:
        scene = scene_of(live.obj)
        keyed.write(live.obj, settings)
        lamps.sync_to_scene(live.obj, settings)
        world.sync_to_scene(live.obj, settings, scene)
        clock.broadcast(scene)
        if haze.is_on(live.obj[lamps.WORLD]):
            hazing.add_to_own_materials()
        hazing.keep_up(bpy.data.materials)

    def register(self, cleanup: ExitStack) -> None:
        interface.register(cleanup)
        tracker.listen(cleanup, _after_edit)
        events.listen(cleanup, render_init=_catch_up_all, save_pre=_catch_up_all)

    def clock(self, live: LiveObject[Sky]) -> Clock:
        return Clock(live.properties.start_time, live.properties.speed)

    def is_shown(self, live: LiveObject[Sky], scene: Any) -> bool:
        return world.is_shown(live.obj, scene)

    def light_direction(self, live: LiveObject[Sky], seconds: float) -> tuple[float, ...]:
        turn, sky = live.obj.matrix_world.to_quaternion(), live.built
        sun, moon = (turn @ Vector(body.direction(seconds)) for body in (sky.sun, sky.moon))
        return (sun if sun.z > -0.15 or moon.z < 0 else moon).to_tuple()

    def setup_preview(self, live: LiveObject[Sky], studio: Studio) -> None:
        scene = current_scene()
        world.use(live.obj, scene)
        scene.view_settings.view_transform = "Standard"  # the others grey a sky, or crush a sea
        studio.has_floor &= len(studio.objects) > 1
        studio.sun.hide_render = studio.sun.hide_viewport = True
        outdoors.aim(studio.camera, studio.objects, scene)
        for space in studio.spaces:
            self.setup_viewport(live, space)
            space.region_3d.view_perspective = "CAMERA"

    def setup_viewport(self, live: LiveObject[Sky], space: Any) -> None:
        viewport.show_materials(space.shading)
        space.shading.use_scene_world = space.shading.use_scene_lights = True

    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Sky]) -> None:
        interface.draw_tools(layout, context, live.obj)

    def draw_setting(self, layout: Any, live: LiveObject[Sky], name: str) -> bool:
        if name == "start_time":
            interface.draw_start_time(layout, live.obj)
        return name == "start_time"


def _catch_up(scene: Any) -> None:
    """With the land's place, a sea to be under, and the materials that builds have brought."""
    place.follow(scene)
    found = underwater.is_in(scene) and not haze.is_on(scene.world) and clock.daylight(scene)
    if found and stored.is_local(found[1].obj) and world.is_shown(found[1].obj, scene):
        haze.write(found[1].obj, scene.world, found[1].built)
    if haze.is_on(scene.world):
        hazing.add_to_own_materials()
    hazing.keep_up(bpy.data.materials)


def _after_edit(changes: Changes) -> None:
    built = (obj for obj, has_new_geometry in changes.objects.items() if has_new_geometry)
    if not changes.is_frame and any(map(stored.is_live, built)):
        _catch_up(changes.graph.scene)
    elif changes.materials and not changes.is_frame:
        hazing.keep_up(changes.materials)


@persistent
def _catch_up_all(*_: Any) -> None:
    for scene in bpy.data.scenes:
        _catch_up(scene)

"""A sky is an empty mesh that holds the settings, with a world and two lamps of its own."""

from contextlib import ExitStack
from typing import Any

from ....core.sky import Sky
from .. import Extras


class SkyExtras(Extras):
    surrounds = True

    def dress(self, obj: Any, settings: Sky, mesh: Any) -> None:
        from ..water import upkeep
        from . import clock, lamps, world

        scene = clock.scene_of(obj)
        lamps.dress(obj, settings)
        world.dress(obj, settings, scene)
        upkeep.keep_time(scene)

    def stage(self, obj: Any, studio: Any) -> None:
        import bpy

        from ...landscape import vista
        from . import world

        scene = bpy.context.scene
        world.use(obj, scene)
        scene.view_settings.view_transform = "Standard"  # the others grey a sky, or crush a sea
        studio.has_floor &= len(studio.objects) > 1
        studio.sun.hide_render = studio.sun.hide_viewport = True
        vista.aim(studio.camera, studio.objects, obj, scene)
        for space in studio.spaces:
            self.show(obj, space)
            space.region_3d.view_perspective = "CAMERA"

    def show(self, obj: Any, space: Any) -> None:
        from ...scene import viewport

        viewport.show_materials(space.shading)
        space.shading.use_scene_world = space.shading.use_scene_lights = True

    def attach(self, undo: ExitStack) -> None:
        from ... import landscape
        from . import interface

        interface.attach(undo)
        landscape.attach(undo)

    def draw_add(self, layout: Any) -> None:
        layout.operator("shapewright.add_landscape", text="Landscape", icon="WORLD")

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        from . import interface

        interface.draw_tools(layout, context, obj)

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        from . import interface

        if name == "start_time":
            interface.draw_start_time(layout, obj)
        return name == "start_time"


EXTRAS = SkyExtras()

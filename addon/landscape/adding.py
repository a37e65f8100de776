"""One click for a terrain, a sea at its sea level, a sky and a camera."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...core.sky import Sky
from ...core.specs import SEED
from ...core.terrain import Terrain
from ...core.water import Water
from ..scene import viewport
from ..scene.record import Record
from ..ui.adding import FORGOTTEN, preset_items
from ..ui.base import Action

SEA_SIZE = 1.5  # of the terrain's size: the fine mesh reaches past the shore, towards the camera


class SHAPEWRIGHT_OT_add_landscape(Action):
    """Add a terrain, a sea at its sea level, a sky and a camera, and look through that camera"""

    bl_idname = "shapewright.add_landscape"
    bl_label = "Add Landscape"

    seed: bpy.props.IntProperty(
        name="Seed",
        description="Each seed gives other land",
        default=int(SEED.default),
        soft_min=0,
        options=FORGOTTEN,
    )
    sky: bpy.props.EnumProperty(
        name="Sky", description="The time of day", items=preset_items(Sky), options=FORGOTTEN
    )

    def act(self, context: Any) -> None:
        from ..scene import companions, live
        from . import vista

        scene, place = context.scene, tuple(context.scene.cursor.location)
        given = {"seed": self.seed} if self.properties.is_property_set("seed") else {}
        terrain = Terrain.preset(next(iter(Terrain.presets)), **given)
        self.seed = terrain.seed
        with ExitStack() as undo:

            def add(settings: Any, location: Any) -> Any:
                obj = live.add(settings, location=location)
                undo.callback(companions.remove, [obj, *obj.children])
                return obj

            land = add(terrain, place)
            size = Record.of(land.data).facts["size"] * SEA_SIZE
            sea = add(Water(size=size, resolution=513), (*place[:2], 0))
            sky = add(Sky.preset(self.sky), place)
            undo.pop_all()

        camera = bpy.data.objects.new("Landscape Camera", bpy.data.cameras.new("Landscape Camera"))
        land.users_collection[0].objects.link(camera)
        vista.aim(camera, [land], sky, scene)
        scene.camera = camera
        sky.select_set(False)
        land.select_set(True)
        context.view_layer.objects.active = land
        for obj in (land, sea, sky):
            viewport.reveal(obj, frame=obj == land)
        viewport.look_through(camera)

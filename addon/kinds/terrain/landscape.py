"""One click for a terrain, a sea at its sea level, a sky and a camera."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy

from ....core.kinds.sky.kind import Sky
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.water.kind import Water
from ....core.settings.base import Settings
from ....core.settings.specs import SEED
from ...bpy_types import Object, new_object
from ...live import companions, editing
from ...live.live_object import LiveObject
from ...preview import outdoors, viewport
from ...ui.adding import FORGOTTEN, preset_items
from ...ui.base import Action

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
        scene, place = context.scene, tuple(context.scene.cursor.location)
        given = {"seed": self.seed} if self.properties.is_property_set("seed") else {}
        terrain = Terrain.preset(next(iter(Terrain.presets)), **given)
        self.seed = terrain.seed
        with ExitStack() as cleanup:

            def add(settings: Settings[Any], location: Sequence[float]) -> Object:
                obj = editing.add(settings, location=location)
                cleanup.callback(companions.remove, [obj, *obj.children])
                return obj

            land = add(terrain, place)
            size = LiveObject.of_kind(land, Terrain).facts()["size"] * SEA_SIZE
            sea = add(Water(size=size, resolution=513), (*place[:2], 0))
            sky = add(Sky.preset(self.sky), place)
            cleanup.pop_all()

        camera = new_object("Landscape Camera", bpy.data.cameras.new("Landscape Camera"))
        land.users_collection[0].objects.link(camera)
        outdoors.aim(camera, [land], scene)
        scene.camera = camera
        sky.select_set(False)
        land.select_set(True)
        context.view_layer.objects.active = land
        for obj in (land, sea, sky):
            viewport.reveal(obj, frame=obj == land)
        viewport.look_through(camera)

"""One click for a terrain, a sea if it has a coast, a sky and cameras."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import bpy

from ....core.kinds.sky.kind import Sky
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.water.kind import Water
from ....core.settings.base import Settings
from ....core.settings.specs import SEED
from ...bpy_types import Object
from ...live import companions, editing
from ...live.live_object import LiveObject
from ...preview import viewport
from ...ui.adding import FORGOTTEN, preset_items
from ...ui.base import Action
from . import views

LANDS = [item for item in preset_items(Terrain) if not Terrain.presets[item[0]].get("blocks")]
SURROUNDINGS = {"horizon": True, "near_relief": 1}
SEA_SIZE = 1.5  # of the terrain's size: the fine mesh reaches past the shore, towards the camera


class SHAPEWRIGHT_OT_add_landscape(Action):
    """Add a terrain with its cover, a sea if it has a coast, a sky, and cameras on good views"""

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

    terrain: bpy.props.EnumProperty(
        name="Terrain", description="The kind of land", items=LANDS, options=FORGOTTEN
    )
    view: bpy.props.EnumProperty(
        name="View", description="The camera to look through", items=views.ITEMS, options=FORGOTTEN
    )

    applied_terrain: bpy.props.StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    def act(self, context: Any) -> None:
        scene, place = context.scene, tuple(context.scene.cursor.location)
        is_new_land = self.applied_terrain not in ("", self.terrain)  # in the redo panel
        is_given = self.properties.is_property_set("seed") and not is_new_land
        terrain = Terrain.preset(
            self.terrain, **SURROUNDINGS, **{"seed": self.seed} if is_given else {}
        )
        self.seed, self.applied_terrain = terrain.seed, self.terrain
        with ExitStack() as cleanup:

            def add(settings: Settings[Any], location: Sequence[float]) -> Object:
                obj = editing.add(settings, location=location)
                cleanup.callback(companions.remove, [obj, *obj.children])
                return obj

            added = [land := add(terrain, place)]
            facts = LiveObject.of_kind(land, Terrain).facts()
            if facts["lowest"] < facts["sea_level"]:
                look = "surf" if self.view == "beach" else "ocean"
                sea = Water.preset(look, size=facts["size"] * SEA_SIZE, resolution=513)
                added.append(add(sea, (*place[:2], 0)))
            added.append(sky := add(Sky.preset(self.sky), place))
            cleanup.pop_all()

        cameras = views.place_cameras(land, scene, "Landscape")
        if self.view not in cameras:
            self.report({"WARNING"}, views.lacking(self.view))
        scene.camera = cameras.get(self.view, cameras[views.AIR])
        scene.eevee.use_raytracing = True  # or water would mirror the sky in place of its shore
        sky.select_set(False)
        land.select_set(True)
        context.view_layer.objects.active = land
        for obj in added:
            viewport.reveal(obj, frame=obj == land)
        viewport.look_through(scene.camera)

"""Terrain in Blender: its material, its files and its tiles."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from ....core.geometry.attribute_names import COLOUR
from ....core.geometry.mesh import Mesh
from ....core.heightfield.heightfield import Heightfield
from ....core.io.export_item import SceneFormat
from ....core.kinds.terrain import track
from ....core.kinds.terrain.guides import Guides
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.maps import TerrainMaps
from ....core.model import Model
from ...bpy_types import Object
from ...environment.ground import ProvidesGround
from ...io.custom import CustomExport
from ...live import companions, events, links, stored
from ...live.adapter import KindAdapter
from ...live.keyed import KeyedSettings
from ...live.links import ReadsInputs
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec
from ...nodes.tree import Tree
from ...preview.studio import CustomStudio, Studio
from ...tools import modal
from ...ui import entries
from ...ui.form import CustomPanel
from . import (
    cover,
    cover_export,
    drafts,
    draw,
    ground_material,
    guide_list,
    guides,
    lake_tool,
    light_export,
    own_assets,
    own_layers,
    own_models,
    paint,
    place,
    place_tools,
    regrowth,
    sculpt,
    surroundings,
    views,
)
from .from_selection import SHAPEWRIGHT_OT_terrain_from_selection
from .landscape import SHAPEWRIGHT_OT_add_landscape
from .preview import flood
from .readback import scene_ground, scene_maps
from .tiles import SHAPEWRIGHT_OT_cut_tiles

# Custom properties of the object, which the shared material reads with or without the extension.
SPECULAR, DETAIL, GRAIN = "terrain_specular", "terrain_detail", "terrain_grain"


class TerrainAdapter(
    KindAdapter[Terrain],
    KeyedSettings,
    ProvidesGround[Terrain],
    CustomExport[Terrain],
    CustomStudio[Terrain],
    CustomPanel[Terrain],
    ReadsInputs[Terrain],
):
    kind = Terrain
    keyed = ground_material.KEYED
    reads_itself = True  # guides are read in its space

    def material_specs(self, settings: Terrain) -> list[MaterialSpec]:
        top = ground_material.GROUND if settings.has_biome else LAND
        return place.material_specs(settings, [top, BASE] if settings.solid else [top])

    def sync_to_scene(
        self, live: LiveObject[Terrain], settings: Terrain, mesh: Mesh | None
    ) -> None:
        obj = live.obj
        obj[SPECULAR], obj[DETAIL] = settings.specular, settings.detail
        if mesh is not None:
            obj[GRAIN] = min(mesh.facts["spacing"])
        surroundings.sync_to_scene(obj, settings, mesh)
        ground_material.sync_to_scene(obj, settings)
        own_layers.wear(obj, _own_layers(obj, settings), self.material_specs(settings)[0])
        cover.sync_to_scene(obj, settings, mesh)
        place.sync_to_scene(obj, settings, mesh)
        links.mirror_lists(obj, settings)
        obj.update_tag()

    def read_input(
        self, live: LiveObject[Terrain], name: str, source: Object, graph: Any
    ) -> dict[str, Any]:
        return place.read_outline(live.obj, source, graph)

    def read_rows(self, live: LiveObject[Terrain], name: str, graph: Any) -> Guides:
        return guides.read_rows(live.obj, graph)

    def show_draft(self, live: LiveObject[Terrain], settings: Terrain) -> bool:
        return drafts.show(live, settings)

    def write_rows(self, live: LiveObject[Terrain], name: str, settings: Terrain) -> None:
        guides.write_rows(live.obj, settings.guides)

    def register(self, cleanup: ExitStack) -> None:
        events.register_classes(cleanup, SHAPEWRIGHT_OT_cut_tiles, SHAPEWRIGHT_OT_add_landscape)
        events.register_classes(cleanup, *guide_list.CLASSES, *sculpt.CLASSES)
        events.register_classes(cleanup, SHAPEWRIGHT_OT_terrain_from_selection)
        modal.register_tools(cleanup, draw.SHAPEWRIGHT_OT_draw_guide)
        modal.register_tools(cleanup, *paint.CLASSES, *lake_tool.CLASSES)
        ground_material.register(cleanup)
        own_assets.register(cleanup)
        place_tools.register(cleanup)
        regrowth.register(cleanup)
        events.register_classes(cleanup, views.SHAPEWRIGHT_OT_view_terrain)
        entries.extend(cleanup, entries.BEFORE[Terrain.kind], _draw_landscape)
        entries.extend(cleanup, entries.AFTER[Terrain.kind], _draw_add)

    def ground(self, live: LiveObject[Terrain]) -> Heightfield:
        return scene_ground(live.obj)

    def sea_level(self, live: LiveObject[Terrain]) -> tuple[float, float]:
        facts = live.facts()
        return facts["sea_level"], facts["span"][0]

    def exported(self, live: LiveObject[Terrain]) -> list[Object]:
        return [live.obj, *filter(None, [companions.find(live.obj, track.ROLE)])]

    def baked(self, live: LiveObject[Terrain], cleanup: ExitStack) -> dict[Object, Model]:
        return light_export.baked(live, cleanup)

    def extras(
        self, live: LiveObject[Terrain], scene_format: SceneFormat, cleanup: ExitStack
    ) -> list[Object]:
        is_print = scene_format in (SceneFormat.STL, SceneFormat.THREE_MF)
        return cover_export.as_mesh(live.obj, live.built, is_print, cleanup)

    def snapshot(self, live: LiveObject[Terrain]) -> TerrainMaps:
        return replace(
            scene_maps(live.obj, live.built),
            own_models=partial(own_models.variants, live.obj),
            own_layers=tuple(_own_layers(live.obj, live.built)),
        )

    def setup_preview(self, live: LiveObject[Terrain], studio: Studio) -> None:
        flood(live.obj, studio, SEA)

    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Terrain]) -> None:
        layout.operator_menu_enum("shapewright.view_terrain", "view", icon="VIEW_CAMERA")
        place.draw_cursor(layout, context, live)
        if live.properties.tiles > 1 and stored.values(live.obj)["tile"] is None:
            layout.operator("shapewright.cut_tiles", icon="MESH_GRID")

    def draw_setting(self, layout: Any, live: LiveObject[Terrain], name: str) -> bool:
        if place.draw_row(layout, live, name):
            return True
        if name == "guides":
            draw.draw_buttons(layout)
            layout.separator()
            guide_list.draw(layout, live.obj)
        elif name == "sculpt":
            layout.separator()
            sculpt.draw_buttons(layout, live.obj)
        elif name == "lake_edits":
            lake_tool.draw_buttons(layout, live.obj)
        elif name == "export_cover":  # the last of its section: later rows would seem to be theirs
            layout.prop(live.properties, name)
            own_assets.draw_models(layout, live.obj)
            if live.properties.biome != "none":
                own_assets.draw_layers(layout, live.obj)
        elif name in paint.MASKS:
            paint.draw_buttons(layout, live.obj, name)
        return name in ("guides", "sculpt", "lake_edits", "export_cover", *paint.MASKS)


def _own_layers(obj: Object, settings: Terrain) -> dict[str, Any]:
    return own_assets.layer_materials(obj) if settings.has_biome and not settings.drape else {}


def _draw_landscape(layout: Any) -> None:
    layout.operator("shapewright.add_landscape", text="Landscape", icon="WORLD")


def _draw_add(layout: Any) -> None:
    layout.operator(
        "shapewright.terrain_from_selection", text="Terrain from Selection", icon="MESH_CONE"
    )


def _land(tree: Tree) -> dict[str, Any]:
    specular, detail, cell = (
        tree.node("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name)["Fac"]
        for name in (SPECULAR, DETAIL, GRAIN)
    )
    point = tree.node("ShaderNodeTexCoord")["Object"]
    grain = tree.noise(tree.scaled(point, tree.math("DIVIDE", 0.3, cell)), 1, 5, roughness=0.72)
    mottle = tree.math("MULTIPLY_ADD", tree.remap(grain, (0.25, 0.75), (-0.8, 0.8)), detail, 1)
    colour = tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]
    bump = tree.node("ShaderNodeBump", {"Height": grain, "Strength": detail, "Distance": cell})
    return {
        "Base Color": tree.tinted(colour, mottle),
        "Normal": bump["Normal"],
        "Specular IOR Level": specular,
    }


def _water(tree: Tree) -> dict[str, Any]:
    return {"Alpha": 0.72}


LAND = MaterialSpec("Terrain", (0.16, 0.22, 0.08), roughness=0.7, detail=_land)
BASE = MaterialSpec("Terrain Base", (0.06, 0.05, 0.045), roughness=0.8)
SEA = MaterialSpec("Studio Sea", (0.008, 0.085, 0.17), roughness=0.3, detail=_water)

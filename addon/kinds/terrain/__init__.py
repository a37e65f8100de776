"""Terrain in Blender: its material, its files and its tiles."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ....core.layer_names import COLOUR
from ....core.terrain import Terrain
from ...nodes import Tree
from .. import Extras, Paint

if TYPE_CHECKING:
    from ....core.mesh import Mesh
    from ....core.terrain.ground import Ground
    from ...headless.formats import Format
    from ...headless.studio import Studio

# Custom properties of the object, which the shared material reads with or without the extension.
SPECULAR, DETAIL, GRAIN = "terrain_specular", "terrain_detail", "terrain_grain"


class TerrainExtras(Extras):
    def paints(self, settings: Terrain) -> list[Paint]:
        return [LAND, BASE] if settings.solid else [LAND]

    def dress(self, obj: Any, settings: Terrain, mesh: Mesh | None) -> None:
        obj[SPECULAR], obj[DETAIL] = settings.specular, settings.detail
        if mesh is not None:
            obj[GRAIN] = min(mesh.facts["spacing"])
        obj.update_tag()

    def formats(self) -> dict[str, Format]:
        from .formats import FORMATS

        return FORMATS

    def ground(self, obj: Any) -> Ground:
        from .survey import scene_ground

        return scene_ground(obj)

    def stage(self, obj: Any, studio: Studio) -> None:
        from .picture_sea import flood

        flood(obj, studio, SEA)

    def attach(self, undo: ExitStack) -> None:
        from ...ui.base import register_classes
        from .tiles import SHAPEWRIGHT_OT_cut_tiles

        register_classes(undo, SHAPEWRIGHT_OT_cut_tiles)

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        if obj.shapewright.terrain.tiles > 1 and not obj.shapewright.terrain.use_tile:
            layout.operator("shapewright.cut_tiles", icon="MESH_GRID")


EXTRAS = TerrainExtras()


def _land(tree: Tree) -> dict[str, Any]:
    specular, detail, cell = (
        tree.node("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name)["Fac"]
        for name in (SPECULAR, DETAIL, GRAIN)
    )
    place = tree.node("ShaderNodeTexCoord")["Object"]
    grain = tree.noise(tree.scaled(place, tree.math("DIVIDE", 0.3, cell)), 1, 5, roughness=0.72)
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


LAND = Paint("Terrain", (0.16, 0.22, 0.08), roughness=0.7, detail=_land)
BASE = Paint("Terrain Base", (0.06, 0.05, 0.045), roughness=0.8)
SEA = Paint("Studio Sea", (0.008, 0.085, 0.17), roughness=0.3, detail=_water)

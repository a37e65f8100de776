"""Terrain wears its vertex colours."""

from typing import Any

from ...core.layer_names import COLOUR
from ...core.terrain import Terrain
from ..nodes import Tree
from . import Extras, Paint


class TerrainExtras(Extras):
    def paints(self, settings: Terrain) -> list[Paint]:
        return [Paint("Terrain", (0.16, 0.22, 0.08), roughness=0.9, detail=_land)]

    def ground(self, obj: Any) -> Any:
        from ...core.terrain.ground import ground_of
        from ..scene.handwork import SceneSurface
        from ..scene.record import Record

        return ground_of(SceneSurface(obj.data, Record.of(obj.data)))


EXTRAS = TerrainExtras()


def _land(tree: Tree) -> dict[str, Any]:
    colour = tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]
    return {"Base Color": colour, "Specular IOR Level": 0.1}

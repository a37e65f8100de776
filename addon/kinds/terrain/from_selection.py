"""Turn a block-out into a live eroded terrain of its own size, with each object as a stamp."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.errors import ShapewrightError
from ....core.kinds.terrain.guides import GuideOptions
from ....core.kinds.terrain.kind import Terrain
from ....core.settings.specs import SEED
from ...bpy_types import Object
from ...live import attributes, companions, editing, stored
from ...ui.base import Action
from . import guides

MARGIN = 0.25  # of their size: the land on each side of solids that stand on no sheet
PLAIN = 0.15  # the `relief` of that land
# A block-out may be of any size, and trees and rivers have one of their own.
BARE = {"snow_line": 0.8, "rivers": 0, "forest": 0, "shrubs": 0, "rocks": 0, "grass": 0}
SHEET = GuideOptions(guide_kind="stamp", mode="replace", roughness=0.15)
SOLID = GuideOptions(guide_kind="stamp")


class SHAPEWRIGHT_OT_terrain_from_selection(Action):
    """Add an eroded terrain in the shape of the selected meshes. They stay, as its live guides"""

    bl_idname = "shapewright.terrain_from_selection"
    bl_label = "Terrain from Selection"

    seed: bpy.props.IntProperty(
        name="Seed", description="Each seed gives other land", default=int(SEED.default), min=0
    )
    erosion: bpy.props.FloatProperty(
        name="Erosion",
        description="How deep rivers cut",
        default=0.3,
        min=0,
        max=1,
        subtype="FACTOR",
    )

    def act(self, context: Any) -> None:
        graph = context.evaluated_depsgraph_get()
        found = {each: _is_sheet(each, graph) for each in context.selected_objects}
        sheets = [each for each, is_sheet in found.items() if is_sheet]
        solids = [each for each, is_sheet in found.items() if is_sheet is False]
        if not sheets + solids:
            raise ShapewrightError("Select one or more objects that have faces.")
        low, high = _bounds(sheets + solids)
        if sheets:
            low[2] = _bounds(sheets)[0][2]
        elif low[2] < 0 < high[2]:  # half buried in the viewport's floor
            low[2] = 0
        size, height = (high - low)[:2].max() * (1 if sheets else 1 + 2 * MARGIN), (high - low)[2]
        if min(size, height) <= 1e-4 * max(size, height):
            raise ShapewrightError("The selection is flat. A terrain needs breadth and height.")

        unit = stored.scene_unit()
        bare = Terrain.preset(
            "alps", seed=self.seed, size=size * unit, height=height * unit, erosion=0, **BARE
        )
        sea_level = -max(1000, bare.height or 0)
        with ExitStack() as rollback:
            land = editing.add(bare, location=(*((low + high)[:2] / 2).tolist(), float(low[2])))
            rollback.callback(companions.remove, [land])
            stamps = [(each, SHEET) for each in sheets] + [(each, SOLID) for each in solids]
            guides.add_guides(land, stamps, erosion=self.erosion, relief=PLAIN, sea_level=sea_level)
            rollback.pop_all()


def _is_sheet(obj: Object, graph: Any) -> bool | None:
    """Whether its surface has an open edge; None if it has no surface."""
    if obj.type not in attributes.HAVE_FACES:
        return None
    with attributes.evaluated_mesh(obj.evaluated_get(graph)) as data:
        return len(data.loops) < 2 * len(data.edges) if data and len(data.polygons) else None


def _bounds(objects: list[Object]) -> tuple[Any, Any]:
    points = np.concatenate(list(attributes.world_points(objects)))
    return points.min(axis=0), points.max(axis=0)

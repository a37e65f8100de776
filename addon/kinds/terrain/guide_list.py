"""The ordered list of guides in the sidebar, and its buttons."""

import itertools
from typing import Any

import bpy
import numpy as np

from ....core.errors import ShapewrightError
from ....core.io.raw import RAW_SUFFIXES
from ....core.kinds.terrain.guides import HEIGHTMAP, KINDS, GuideOptions
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object
from ...live import inputs, links, stored
from ...live.live_object import LiveObject
from ...ui.base import LiveAction
from ...ui.form import draw_settings
from . import guides

ICONS = {
    "ridge": "SHARPCURVE",
    "valley": "MOD_FLUIDSIM",
    "road": "CURVE_PATH",
    "pad": "MESH_PLANE",
    "stamp": "MESH_CONE",
}
KIND_ITEMS = [(each.name, each.label, each.help, ICONS[each.name], each.number) for each in KINDS]


class SHAPEWRIGHT_UL_guides(bpy.types.UIList):
    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flt_flag: Any = 0,
    ) -> None:
        source = links.present(item.source)
        layout.label(text=source.name if source else item.name, icon=ICONS[item.guide_kind])
        if source is None:
            layout.label(text="", icon="UNLINKED")


class SHAPEWRIGHT_OT_add_guide(LiveAction):
    """Make the other selected curves and meshes guides of this terrain"""

    bl_idname = "shapewright.add_guide"
    bl_label = "Add Selected as Guide"
    kind = Terrain

    guide_kind: bpy.props.EnumProperty(name="Kind", items=KIND_ITEMS)

    def act(self, context: Any) -> None:
        terrain = context.active_object
        picked = [each for each in context.selected_objects if each != terrain]
        if not picked:
            raise ShapewrightError("Select a curve or a mesh, then Shift-click the terrain.")
        guides.add_guides(
            terrain, [(each, GuideOptions(guide_kind=self.guide_kind)) for each in picked]
        )


class SHAPEWRIGHT_OT_add_heightmap_stamp(LiveAction):
    """Press a heightmap into the land. It fills a box, which you can move, turn and scale"""

    bl_idname = "shapewright.add_heightmap_stamp"
    bl_label = "Add Heightmap Stamp"
    kind = Terrain

    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH")
    filter_image: bpy.props.BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: bpy.props.StringProperty(default="*" + ";*".join(RAW_SUFFIXES), options={"HIDDEN"})
    filter_folder: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        terrain, path = context.active_object, str(bpy.path.abspath(self.filepath))
        heightmap = HEIGHTMAP.check("heightmap", path)
        facts = LiveObject.of_kind(terrain, Terrain).facts()
        rows, columns = heightmap.values.shape
        east, north = (0.25 * facts["size"] * n / max(rows, columns) for n in (columns, rows))
        foot = max(facts["span"][0], facts["sea_level"])
        tall = 1.2 * (facts["span"][1] - foot) or 0.2 * facts["size"]
        corners = list(itertools.product((-east, east), (-north, north), (0, tall)))
        edges = [(n, n | bit) for n in range(8) for bit in (1, 2, 4) if not n & bit]
        data = bpy.data.meshes.new(bpy.path.display_name_from_filepath(path))
        data.from_pydata(corners, edges, [])
        guides.add_new_guide(terrain, data, np.array([0, 0, foot]), "stamp", heightmap=heightmap)


class _RowAction(LiveAction):
    kind = Terrain

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        if reason := super().poll_reason(context):
            return reason
        return "Choose a guide in the list" if _active(context.active_object) is None else ""


class SHAPEWRIGHT_OT_remove_guide(_RowAction):
    """Take this guide out of the list. Its object stays in the scene"""

    bl_idname = "shapewright.remove_guide"
    bl_label = "Remove Guide"

    def act(self, context: Any) -> None:
        terrain = context.active_object
        group = stored.group(terrain)
        guides.remove_guide(terrain, group.active_guides)
        group.active_guides = max(min(group.active_guides, len(guides.rows(terrain)) - 1), 0)


class SHAPEWRIGHT_OT_move_guide(_RowAction):
    """Move this guide up or down the list. A later guide acts on what the earlier ones made"""

    bl_idname = "shapewright.move_guide"
    bl_label = "Move Guide"

    step: bpy.props.IntProperty(name="Step", default=1)

    def act(self, context: Any) -> None:
        terrain = context.active_object
        group, rows = stored.group(terrain), guides.rows(terrain)
        place = min(max(group.active_guides + self.step, 0), len(rows) - 1)
        rows.move(group.active_guides, place)
        group.active_guides = place
        inputs.relist(terrain)


def _active(terrain: Object) -> Any:
    index, rows = stored.group(terrain).active_guides, guides.rows(terrain)
    return rows[index] if 0 <= index < len(rows) else None


def draw(layout: Any, terrain: Object) -> None:
    group, row = stored.group(terrain), layout.row()
    row.template_list(
        "SHAPEWRIGHT_UL_guides", "", group, "input_guides", group, "active_guides", rows=4
    )
    buttons = row.column(align=True)
    buttons.operator_menu_enum("shapewright.add_guide", "guide_kind", text="", icon="ADD")
    buttons.operator("shapewright.add_heightmap_stamp", text="", icon="IMAGE_DATA")
    buttons.operator("shapewright.remove_guide", text="", icon="REMOVE")
    buttons.separator()
    buttons.operator("shapewright.move_guide", text="", icon="TRIA_UP").step = -1
    buttons.operator("shapewright.move_guide", text="", icon="TRIA_DOWN").step = 1
    if (active := _active(terrain)) is not None:
        box = layout.box()
        box.use_property_split, box.use_property_decorate = True, False
        box.prop(active, "source")
        draw_settings(box, active, GuideOptions)


CLASSES = (
    SHAPEWRIGHT_UL_guides,
    SHAPEWRIGHT_OT_add_guide,
    SHAPEWRIGHT_OT_add_heightmap_stamp,
    SHAPEWRIGHT_OT_remove_guide,
    SHAPEWRIGHT_OT_move_guide,
)

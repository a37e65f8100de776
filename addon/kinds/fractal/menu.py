"""Add > Distance Field, in the shader and geometry node editors."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy import props

from ....core.errors import ShapewrightError
from ....core.fields.fractals import FORMULAS
from ....core.kinds.fractal.kind import Fractal
from ...live.events import register_classes
from ...ui.base import Action
from . import library

TREE_TYPES = ("ShaderNodeTree", "GeometryNodeTree")
SECTIONS = (
    ("sphere", "box", "torus", "cross"),
    ("union", "subtraction", "intersection"),
    ("smooth_union", "smooth_subtraction", "smooth_intersection"),
    ("fold", "repeat"),
)
LABELS = {name: name.replace("_", " ").title() for section in SECTIONS for name in section} | {
    each.name: each.label for each in FORMULAS.values()
}


class SHAPEWRIGHT_OT_add_field_node(Action):
    """Add a distance field, or a piece of one, as a node group"""

    bl_idname = "shapewright.add_field_node"
    bl_label = "Add Distance Field"

    piece: props.EnumProperty(
        name="Piece",
        description="What the group works out",
        items=[(name, label, label) for name, label in LABELS.items()],
    )
    levels: props.IntProperty(
        name="Levels", description=Fractal.declared["levels"].help, default=3, min=0, max=12
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        tree = getattr(context.space_data, "edit_tree", None)
        is_open = tree and tree.bl_idname in TREE_TYPES and tree.library is None
        return "" if is_open else "Open a shader or geometry node tree first"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self.piece in FORMULAS:
            return context.window_manager.invoke_props_dialog(self)  # to ask for the levels
        return self.execute(context)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if self.piece in FORMULAS:
            layout.prop(self, "levels")

    def act(self, context: Any) -> None:
        tree = context.space_data.edit_tree
        if self.piece in library.PIECES:
            group = library.piece(self.piece, tree.bl_idname)
        else:
            group = library.whole(Fractal(formula=self.piece, levels=self.levels), tree.bl_idname)
        if group.contains_tree(tree):
            raise ShapewrightError(f"{group.name} cannot go inside a group that it uses.")
        for node in tree.nodes:
            node.select = False
        node = tree.nodes.active = tree.nodes.new(tree.bl_idname.replace("Tree", "Group"))
        node.node_tree, node.location = group, context.space_data.cursor_location


class SHAPEWRIGHT_MT_fields(bpy.types.Menu):
    bl_label = "Distance Field"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for index, section in enumerate((*SECTIONS, FORMULAS)):
            if index:
                layout.separator()
            for name in section:
                layout.operator("shapewright.add_field_node", text=LABELS[name]).piece = name


def _draw_entry(menu: Any, context: Any) -> None:
    if context.space_data.tree_type in TREE_TYPES:
        menu.layout.menu(SHAPEWRIGHT_MT_fields.__name__, icon=Fractal.icon)


def register(cleanup: ExitStack) -> None:
    register_classes(cleanup, SHAPEWRIGHT_OT_add_field_node, SHAPEWRIGHT_MT_fields)
    add_menu: Any = bpy.types.NODE_MT_add
    add_menu.append(_draw_entry)
    cleanup.callback(add_menu.remove, _draw_entry)

"""An explorer is a map of its level, with buttons that play it."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from ....core.explorer import Explorer
from ....core.layer_names import COLOUR
from ...nodes import Tree
from .. import Extras, Paint


class ExplorerExtras(Extras):
    def paints(self, settings: Explorer) -> list[Paint]:
        return [Paint("Explorer", (0.8, 0.55, 0.1), roughness=0.4, detail=_own_colours)]

    def attach(self, undo: ExitStack) -> None:
        from . import operators

        operators.attach(undo)

    def draw_add(self, layout: Any) -> None:
        from . import operators

        operators.draw_buttons(layout, "Play Explorer")

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        from . import operators

        operators.draw_buttons(layout.grid_flow(row_major=True, columns=2, align=True), "Play")


EXTRAS = ExplorerExtras()


def _own_colours(tree: Tree) -> dict[str, Any]:
    return {"Base Color": tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]}

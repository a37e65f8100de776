"""A sheet wears a checker, which shows how its UVs lie."""

from typing import Any

from ....core.kinds.sheet.kind import Sheet
from ...live.adapter import KindAdapter
from ...live.materials import MaterialSpec
from ...nodes.tree import Tree

PAPER = (0.62, 0.68, 0.74)


class SheetAdapter(KindAdapter[Sheet]):
    kind = Sheet

    def material_specs(self, settings: Sheet) -> list[MaterialSpec]:
        return [MaterialSpec("Sheet", PAPER, roughness=0.6, detail=_checker)]


def _checker(tree: Tree) -> dict[str, Any]:
    inputs = {
        "Vector": tree.node("ShaderNodeTexCoord")["UV"],
        "Color1": (1, 1, 1, 1),
        "Color2": (0.16, 0.3, 0.48, 1),
        "Scale": 8,
    }
    return {
        "Base Color": tree.tinted((*PAPER, 1), tree.node("ShaderNodeTexChecker", inputs)["Color"])
    }

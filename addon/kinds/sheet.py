"""A sheet wears a checker, which shows how its UVs lie."""

from typing import Any

from ...core.sheet import Sheet
from ..nodes import Tree
from . import Extras, Paint

PAPER = (0.62, 0.68, 0.74)


class SheetExtras(Extras):
    def paints(self, settings: Sheet) -> list[Paint]:
        return [Paint("Sheet", PAPER, roughness=0.6, detail=_checker)]


EXTRAS = SheetExtras()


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

"""Solid materials for turned pieces: their patterns run through the block, not over its UVs."""

from typing import Any

from ...core.lathe import Lathe
from ..nodes import Tree
from . import Extras, Paint

WOOD, MARBLE, BRASS, ICE = (
    (0.5, 0.24, 0.085),
    (0.8, 0.78, 0.74),
    (0.85, 0.6, 0.24),
    (0.75, 0.9, 1.0),
)


class LatheExtras(Extras):
    def paints(self, settings: Lathe) -> list[Paint]:
        return [PAINTS[settings.material]]


EXTRAS = LatheExtras()


def _block(tree: Tree) -> Any:
    """Coordinates from 0 to 1 across the piece, so that the pattern suits any size."""
    return tree.node("ShaderNodeTexCoord")["Generated"]


def _wood(tree: Tree) -> dict[str, Any]:
    block = _block(tree)
    # Growth rings circle a pith that lies off the axis, as in a block sawn from a log.
    across = {"Vector": tree.scaled(block, (1, 1, 0.1)), "Vector_001": (-0.25, 0.9, 0)}
    from_pith = tree.node("ShaderNodeVectorMath", across, operation="DISTANCE")["Value"]
    wander = tree.noise(tree.scaled(block, (1, 1, 0.8)), scale=2.2, detail=3)
    year = tree.math(
        "FRACT", tree.math("MULTIPLY_ADD", from_pith, 15, tree.math("MULTIPLY", wander, 3.5))
    )
    rings = tree.ramp(
        year,
        [
            (0, (0.75, 0.68, 0.62)),
            (0.12, (1, 1, 1)),
            (0.6, (0.85, 0.8, 0.72)),
            (0.93, (0.5, 0.4, 0.34)),
            (1, (0.75, 0.68, 0.62)),
        ],
    )
    fibres = tree.remap(
        tree.noise(tree.scaled(block, (1, 1, 0.06)), scale=130, detail=2), (0.3, 0.6), (0.72, 1)
    )
    return {
        "Base Color": tree.tinted((*WOOD, 1), tree.scaled(rings, fibres)),
        "Coat Weight": 0.25,
        "Coat Roughness": 0.2,
    }


def _stone(tree: Tree) -> dict[str, Any]:
    cloud = tree.noise(_block(tree), scale=1.8, detail=8, roughness=0.6)
    from_vein = tree.math("PINGPONG", cloud, 0.08)
    veins = tree.ramp(
        from_vein, [(0, (0.25, 0.26, 0.29)), (0.012, (0.7, 0.71, 0.73)), (0.05, (1, 1, 1))]
    )
    return {"Base Color": tree.tinted((*MARBLE, 1), veins)}


def _metal(tree: Tree) -> dict[str, Any]:
    tool_marks = tree.noise(tree.scaled(_block(tree), (0.002, 0.002, 1)), scale=260, detail=2)
    return {"Roughness": tree.remap(tool_marks, (0.3, 0.7), (0.2, 0.32))}


def _ice(tree: Tree) -> dict[str, Any]:
    frost = tree.noise(_block(tree), scale=4, detail=6, roughness=0.7)
    return {
        "Roughness": tree.remap(frost, (0.45, 0.7), (0.04, 0.45)),
        "Transmission Weight": tree.remap(frost, (0.5, 0.75), (1, 0.55)),
        "IOR": 1.31,
    }


PAINTS = {
    "wood": Paint("Turned Wood", WOOD, roughness=0.42, detail=_wood),
    "stone": Paint("Turned Stone", MARBLE, roughness=0.22, detail=_stone),
    "metal": Paint("Turned Metal", BRASS, roughness=0.26, metallic=1, detail=_metal),
    "ice": Paint("Turned Ice", ICE, roughness=0.1, detail=_ice),
}

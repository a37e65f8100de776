"""Solid materials for turned pieces: their patterns run through the block, not over its UVs."""

from typing import Any

from ...live.materials import MaterialSpec
from ...nodes.tree import Tree

WOOD, MARBLE, BRASS, ICE = (
    (0.5, 0.24, 0.085),
    (0.8, 0.78, 0.74),
    (0.85, 0.6, 0.24),
    (0.88, 0.96, 1.0),
)


def pin_grain(data: Any, radius: float, length: float) -> None:
    """Tie the pattern to the uncut block. Following the bounds, it would swim with each cut."""
    data.use_auto_texspace = False
    data.texspace_location = (0, 0, length / 2)
    data.texspace_size = [(radius**2 * length / 2) ** (1 / 3)] * 3


def _block(tree: Tree) -> Any:
    """Coordinates from 0 to 1 across a cube as bulky as the block, to suit a piece of any size."""
    return tree.node("ShaderNodeTexCoord")["Generated"]


def _wood(tree: Tree) -> dict[str, Any]:
    block = _block(tree)
    # Growth rings circle a pith that lies off the axis, as in a block sawn from a log.
    across = {"Vector": tree.scaled(block, (1, 1, 0.1)), "Vector_001": (-0.25, 0.9, 0)}
    from_pith = tree.node("ShaderNodeVectorMath", across, operation="DISTANCE")["Value"]
    wander = tree.noise(tree.scaled(block, (1, 1, 0.45)), scale=1.5, detail=3)
    year = tree.math(
        "FRACT", tree.math("MULTIPLY_ADD", from_pith, 21, tree.math("MULTIPLY", wander, 3.5))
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
    block = _block(tree)
    # Veins are slanting beds, folded by the noise, which swell and fade along their length.
    slant = {"Vector": block, "Vector_001": (0.3, 0.14, 0.26)}
    bed = tree.node("ShaderNodeVectorMath", slant, operation="DOT_PRODUCT")["Value"]
    folds = tree.noise(block, scale=1.4, detail=8, roughness=0.58)
    from_vein = tree.math("PINGPONG", tree.math("MULTIPLY_ADD", folds, 0.6, bed), 0.075)
    fading = tree.remap(tree.noise(block, scale=2.5, detail=1), (0.4, 0.75), (0, 0.014))
    veins = tree.ramp(
        tree.math("ADD", from_vein, fading),
        [(0, (0.2, 0.21, 0.25)), (0.012, (0.62, 0.63, 0.66)), (0.06, (1, 1, 1))],
    )
    return {"Base Color": tree.tinted((*MARBLE, 1), veins)}


def _metal(tree: Tree) -> dict[str, Any]:
    scratches = tree.noise(tree.scaled(_block(tree), (0.002, 0.002, 1)), scale=260, detail=2)
    return {"Roughness": tree.remap(scratches, (0.3, 0.7), (0.2, 0.32))}


def _ice(tree: Tree) -> dict[str, Any]:
    block = _block(tree)
    frost = tree.noise(block, scale=3, detail=6, roughness=0.7)
    cells = {"Vector": block, "Scale": 1.7}
    from_crack = tree.node("ShaderNodeTexVoronoi", cells, feature="DISTANCE_TO_EDGE")["Distance"]
    clear = tree.math(
        "MULTIPLY",
        tree.remap(frost, (0.42, 0.72), (0.95, 0.45)),
        tree.remap(from_crack, (0, 0.014), (0.3, 1)),
    )
    return {
        "Roughness": tree.remap(clear, (0.4, 0.95), (0.45, 0.05)),
        "Transmission Weight": clear,
        "IOR": 1.31,
    }


MATERIALS = {
    "wood": MaterialSpec("Turned Wood", WOOD, roughness=0.42, detail=_wood),
    "stone": MaterialSpec("Turned Stone", MARBLE, roughness=0.22, detail=_stone),
    "metal": MaterialSpec("Turned Metal", BRASS, roughness=0.4, metallic=1, detail=_metal),
    "ice": MaterialSpec("Turned Ice", ICE, roughness=0.1, detail=_ice),
}

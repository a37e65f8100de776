"""Heights rounded to whole blocks. It comes last, and sees the mesh's grid with one cell round."""

from ....heightfield.heightfield import Heightfield
from ..blocks import levels, without_pinches
from ..settings import TerrainSettings
from .stage import Stage


def run(terrain: TerrainSettings, land: Heightfield) -> Heightfield:
    cube = min(land.spacing)
    stacks = levels(land.heights, cube)
    if terrain.tiles == 1:  # a tile cannot see far enough to agree with its neighbours
        stacks[1:-2, 1:-2] = without_pinches(stacks[1:-2, 1:-2])
    return land.changed(stacks * cube)


STAGE = Stage(run, settings=("tiles",), when=lambda terrain: terrain.blocks)

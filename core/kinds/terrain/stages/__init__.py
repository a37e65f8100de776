"""A terrain is these stages in turn, each of which changes the land that the one before gave it.

To add a stage:
1. Declare its setting in ../shape_settings.py, with a default that does nothing.
2. In a new file here, write `def run(terrain, land: Heightfield) -> Heightfield`, which ends with
   `return land.changed(heights, any_new_field=...)`. New fields become point attributes.
3. Below it, `STAGE = Stage(run, settings=("yours",), fields=("flow",), when=lambda t: t.yours)`.
   Give `moves` if it can leave the land's range of heights, and `reach` if it reads neighbours.
4. Import the file here and list its `STAGE`. After `scale`, heights and places are in metres.

`land` may be one tile: `land.x` and `land.y` place it within `land.world_extent`. Work that needs
all of the land at once is a `WorldStage`, as in talus.py.
"""

from . import (
    added_detail,
    basins,
    beaches,
    crater,
    dunes,
    earthworks,
    erosion,
    flat_water,
    flow,
    generated,
    imported,
    landforms,
    reef,
    rock_beds,
    scale,
    sea_cliffs,
    talus,
    terraces,
    voxels,
    water,
)
from .stage import Stage, WorldStage

STAGES: tuple[Stage | WorldStage, ...] = (
    generated.STAGE,
    imported.STAGE,
    added_detail.STAGE,
    landforms.STAGE,
    erosion.STAGE,
    flow.STAGE,
    terraces.STAGE,
    scale.STAGE,
    crater.STAGE,
    talus.STAGE,
    rock_beds.STAGE,
    beaches.STAGE,
    sea_cliffs.STAGE,
    reef.STAGE,
    dunes.STAGE,
    earthworks.STREAM_BEDS,
    earthworks.STAGE,
    basins.STAGE,
    water.STAGE,
    flat_water.STAGE,
    voxels.STAGE,
)

"""Lakes and rivers on land that has been sculpted since they were made.

Each lake fills to its new spill point. A river keeps its course: it sinks with its bed, and ponds
in a hole or behind a dam.
"""

import numpy as np

from ...arrays import Floats
from ...heightfield.drainage import filled
from ...heightfield.heightfield import Heightfield
from ...heightfield.lakes import depressions
from ...heightfield.regions import dilated
from ...steps import Steps
from . import water_surface
from .stages.water import DRY, MOTION, SHORE_CELLS

FIELDS = water_surface.FIELDS | {"lake_depth"}
MIN_POND = 0.3  # metres deep


def settled(
    built: Heightfield, heights: Floats, sea_level: float, is_whole: bool = True
) -> Steps[Heightfield]:
    """`built` has the fields of `FIELDS`, and so has the result.

    On one tile of a world the spill points are unknown, so lakes keep their levels.
    """
    fields, rise = dict(built.fields), heights - built.heights
    was_lake = fields["lake_depth"] > 0
    sinking = np.minimum(rise, 0) * ~was_lake
    level = fields["water_level"] + sinking
    depth = np.maximum(fields["water_depth"] + sinking - rise, DRY)
    is_lake = was_lake & (depth > 0)
    if is_whole:
        # A lake stands as high as the river that leaves it, not as that river's bed.
        before = built.heights + fields["water_depth"].clip(0) * ~was_lake
        after = heights + depth.clip(0) * ~was_lake
        ponding = (yield from filled(before, built.heights <= sea_level)) - before
        lakes = yield from depressions(built.changed(after), heights <= sea_level)
        is_deeper = lakes.levels.take(lakes.labels) - after > ponding + MIN_POND
        fed = lakes.labels[(depth > 0) & (was_lake | is_deeper)]
        lakes = lakes.only(np.bincount(fed, minlength=len(lakes.levels)) > 0)
        still, is_lake = lakes.levels.take(lakes.labels), lakes.labels > 0
        for _ in range(SHORE_CELLS):
            still = np.where(np.isinf(still), dilated(still), still)
        is_river = (depth > 0) & ~was_lake & ~is_lake
        is_near = np.isfinite(still) & ~is_river & (dilated(is_lake) | ~dilated(is_river))
        level = np.where(is_near, still, level)
        depth = np.where(is_near, -np.abs(still - heights), np.where(was_lake, DRY, depth))
        depth = np.where(is_lake, still - heights, depth).clip(DRY)
        fields |= {name: fields[name] * (was_lake | ~is_lake) for name in ("river", *MOTION)}
    fields |= {"water_level": level, "water_depth": depth, "lake_depth": depth * is_lake}
    return built.changed(
        heights, **{name: each.astype(np.float32) for name, each in fields.items()}
    )

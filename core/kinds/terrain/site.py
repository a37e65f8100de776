"""The conditions at places on a terrain, which decide its ground and what grows there.

All but the nearness of water come from the place alone, so tiles agree along their edges.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...heightfield.grids import bordered, rises
from ...heightfield.heightfield import Heightfield
from ...heightfield.tileable import noise_at
from ...steps import chunks
from .colours import foot_and_relief
from .facts import TerrainFacts
from .settings import TerrainSettings

# The fields that a site reads, where the land has them.
FIELDS = ("flow", "road", "pad", "water_depth", "foam")
FAR_FROM_WATER = -10.0


@dataclass(frozen=True, eq=False)
class Site:
    """float32 arrays that broadcast together."""

    seed: int
    size: float  # of the world
    x: Floats
    y: Floats
    altitude: Floats  # as a fraction of the land, from its foot
    above_sea: Floats  # metres
    relief: float  # metres from the land's foot to its top
    angle: Floats  # of the slope, in degrees
    sun: Floats  # 1 on a wall that faces south, and -1 on one that faces north
    moisture: Floats  # about -1/4 on a ridge, 0 on an open slope and 3/4 in a valley
    fields: Mapping[str, Floats]

    @staticmethod
    def at(
        terrain: TerrainSettings,
        facts: TerrainFacts,
        x: Floats,
        y: Floats,
        heights: Floats,
        east: Floats,
        north: Floats,
        fields: Mapping[str, Floats],
        concavity: Floats | None = None,
    ) -> Site:
        """`east` and `north` are the gradient, and `concavity` how much it changes over a cell."""
        foot, relief = foot_and_relief(facts)
        slope_gain, flow_gain = map(float, facts.get("cover_gains", (1, 1)))
        squared = east * east + north * north
        flow = fields.get("flow")
        moisture = 0 * heights if flow is None else (flow * (2.4 * flow_gain) - 0.42).clip(-1, 0.75)
        if concavity is not None:
            squared += np.square(np.minimum(concavity, 0))  # a sharp crest is as steep as its sides
            moisture += concavity.clip(-0.5, 0.5) * 0.3
        return Site(
            terrain.cover_seed * 7919 + terrain.seed & 0x7FFFFFFF,
            facts["size"],
            x.astype(np.float32, copy=False),
            y.astype(np.float32, copy=False),
            (heights - foot) * (1 / relief),
            heights - float(facts["sea_level"]),
            relief,
            np.arctan(np.sqrt(squared) * slope_gain) * (180 / np.pi),
            north / np.sqrt(squared + 1),
            moisture,
            fields,
        )

    def patches(self, wavelength: float, stream: int) -> Floats:
        """Noise with a standard deviation of 1, in patches about this many metres apart."""
        return noise_at(self.seed, self.x, self.y, wavelength, stream)

    @cached_property
    def broad(self) -> Floats:
        return self.patches(260, 0)

    @cached_property
    def fine(self) -> Floats:
        return self.patches(47, 1)

    @cached_property
    def above_water(self) -> Floats:
        """Metres above a lake or a river nearby, and negative under it."""
        depth = self.fields.get("water_depth")
        return np.full_like(self.altitude, -FAR_FROM_WATER) if depth is None else -depth

    @cached_property
    def paved(self) -> Floats:
        marks = [self.fields[name] for name in ("road", "pad") if name in self.fields]
        return np.maximum.reduce([0 * self.altitude, *marks]).clip(0, 1)


def has_neighbours(terrain: TerrainSettings) -> bool:
    """Whether the slopes along its rim must match those of the land beyond."""
    return bool(terrain.tile or terrain.wrap)


def bands(
    terrain: TerrainSettings, facts: TerrainFacts, padded: Heightfield
) -> Iterator[tuple[slice, Site]]:
    """The sites of a grid but for its outermost cells, a few rows at a time."""
    land = padded.inset(1)
    x, y = land.x, land.y
    heights = padded.heights if has_neighbours(terrain) else bordered(land.heights)
    for rows in chunks(len(y), max(40_000 // len(x), 1)):
        band = heights[rows.start : rows.stop + 2]
        bends = np.diff(band[1:-1], 2, 1), np.diff(band[:, 1:-1], 2, 0)
        concavity = bends[0] * (0.5 / padded.spacing[0]) + bends[1] * (0.5 / padded.spacing[1])
        shape = band[1:-1, 1:-1], *rises(band, padded.spacing)
        fields = {name: land.fields[name][rows] for name in FIELDS if name in land.fields}
        yield rows, Site.at(terrain, facts, x, y[rows], *shape, fields, concavity)

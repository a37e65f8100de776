"""Lakes: the depressions of some land, each filled level to its spill point."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..steps import Steps
from .drainage import filled
from .heightfield import Heightfield
from .regions import labelled


@dataclass(frozen=True, eq=False)
class Lakes:
    """Lakes are numbered from 1, and each array but `labels` has a value for 0 too."""

    labels: Ints  # (rows, columns): each cell's lake
    levels: Floats
    areas: Floats
    volumes: Floats

    def only(self, kept: Bools) -> Lakes:
        kept = np.concatenate([[True], kept[1:]])
        number = ((np.cumsum(kept) - 1) * kept).astype(np.int32)
        parts = (each[kept] for each in (self.levels, self.areas, self.volumes))
        return Lakes(number.take(self.labels), *parts)


def depressions(land: Heightfield, sea: Bools | None = None) -> Steps[Lakes]:
    """All of them, however small."""
    surface = yield from filled(land.heights, sea)
    is_wet = np.greater(surface, land.heights)
    labels, count = yield from labelled(is_wet)
    lake, level, cell = labels[is_wet], surface[is_wet], float(np.prod(land.spacing))
    levels = np.full(count + 1, -np.inf, np.float32)
    levels[lake] = level
    areas = np.bincount(lake, minlength=count + 1) * cell
    volumes = np.bincount(lake, level - land.heights[is_wet], count + 1) * cell
    return Lakes(labels, levels, areas, volumes)

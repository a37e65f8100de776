"""A picture or lettering as the shape of a maze: cells lie where it is dark, or else opaque."""

import itertools

import numpy as np

from ...arrays import Bools, Floats
from ...errors import ShapewrightError
from ...io import images
from . import silhouettes
from .conditions import has_lettering
from .lattices import Keep
from .settings import MazeSettings

MIN_CONTRAST = 0.1
MIN_INK = 0.05  # of the opaque part, below which dark pixels are just its fringe


def mask_of(maze: MazeSettings) -> Bools:
    """(rows, columns), bottom row first."""
    if has_lettering(maze):
        return silhouettes.lettering(maze.lettering, maze.font, maze.rows)
    is_svg = maze.source.lower().endswith(".svg")
    grey, alpha = (silhouettes.drawing if is_svg else images.read)(maze.source)
    opaque = (alpha > 0.5) & np.isfinite(grey)
    darkest = grey.min(where=opaque, initial=1)
    lightest = grey.max(where=opaque, initial=0)
    # Halfway between the extremes, so that a coloured shape or a grey scan reads as black on white.
    limit = (darkest + lightest) / 2 if lightest - darkest > MIN_CONTRAST else 0.5
    inside = opaque & (grey < limit)
    if not opaque.all() and inside.sum() < MIN_INK * opaque.sum():
        inside = opaque
    return inside != maze.invert_mask


def covering(mask: Bools, width: float, height: float, path: str) -> Keep:
    """What keeps the cells that lie mostly inside a mask of this size about the origin."""
    rows, columns = mask.shape
    padded = np.pad(mask, 1)

    def keep(x: Floats, y: Floats) -> Bools:
        votes = np.zeros(len(x), np.uint8)
        nudges = (-0.3, 0, 0.3)
        across = [_pixels((x + nudge) / width, columns) for nudge in nudges]
        up = [_pixels((y + nudge) / height, rows) for nudge in nudges]
        for row, column in itertools.product(up, across):
            votes += padded[row, column]
        if not (kept := votes > 4).any():
            raise ShapewrightError(
                f"{path} covers no cell. A maze fills the dark part of a picture: "
                "use more cells, or invert_mask."
                if path
                else "lettering covers no cell. Use more rows."
            )
        return kept

    return keep


def _pixels(fraction: Floats, count: int) -> np.ndarray:
    """Places in the padded mask, from -0.5 to 0.5 across the picture."""
    return np.clip(np.floor((fraction.astype(float) + 0.5) * count).astype(int) + 1, 0, count + 1)

"""Choose a cell size that suits the balls."""

import math

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...fields.isosurface import FARTHEST_CELL
from ...steps import Steps, chunks
from .field import BallField, SmoothField

# Surface area in square cells; each takes about three triangles.
DEFAULT_AREA = 9_000
AREA_FOR_ROUNDNESS, MORE_FOR_EACH_BALL = 60_000, 200
MAX_AUTOMATIC_AREA = 1_000_000
MAX_AREA = 4_000_000
# Time follows the area times the inverse balls that are summed at each point.
MAX_AUTOMATIC_WORK, MAX_WORK = 100_000_000, 300_000_000
SEARCH_AREA = 56  # finding a blob that stands alone costs as much as this many cells
WIDE = 16  # cells in the radius of a blob that hides its balls from the search
# Cells in the radius of the smallest ball.
ROUND, PRESENT = 4, 1.25


def blob_radii(field: BallField) -> Steps[Floats]:
    """For each positive ball, about the radius of the blob that it forms with the others."""
    centres, own = field.centres[field.radii > 0], _thinnest(field)
    if isinstance(field, SmoothField):
        return own
    low, high = own.copy(), np.full(len(own), own.sum())
    for part in chunks(len(own), 100_000 // len(own)):
        apart = np.sqrt(sum((centres[part, k, None] - centres[:, k]) ** 2 for k in range(3)))
        for _ in range(8):
            middle = np.sqrt(low[part] * high[part])
            inside = (own / np.maximum(apart, middle[:, None])).sum(axis=1) > 1
            low[part] = np.where(inside, middle, low[part])
            high[part] = np.where(inside, high[part], middle)
        yield part.stop / len(own)
    return low


def cell_size(chosen: float | None, field: BallField, blobs: Floats, flat: bool) -> float:
    terms = 1 if flat else field.terms
    cell = _cell_size(chosen, field, blobs, flat, terms)
    # The search closes in on each ball that no wide blob covers, whether or not it then shows.
    apart = float(np.maximum(_thinnest(field) / blobs, blobs < WIDE * cell).sum())
    if (excess := terms * SEARCH_AREA * apart / MAX_WORK) > 1:
        raise ShapewrightError(
            f"{len(field.radii):,} inverse balls that stand apart in tight crowds are {excess:.1f} "
            "times the limit on work. Choose smooth falloff."
        )
    return cell


def _cell_size(
    chosen: float | None, field: BallField, blobs: Floats, flat: bool, terms: int
) -> float:
    area = _area(field, blobs) / (4 if flat else 1)
    if chosen is not None:
        if chosen < (finest := math.sqrt(area / min(MAX_AREA, MAX_WORK / terms))):
            raise ShapewrightError(
                f"cell_size {chosen:.3g} would give about {3 * area / chosen**2:,.0f} faces. "
                f"For these balls it must be at least {finest * 1.01:.3g}."
            )
        return chosen
    reach = float(np.abs(field.bounds()).max())
    storable = max(1.25 * reach / FARTHEST_CELL, 2e-7)
    if blobs.max() < PRESENT * storable:
        raise ShapewrightError(
            f"Balls of radius {blobs.max():.3g} m are too small to be stored {reach:.3g} m from "
            "the object's origin."
        )
    # Stored shapes depend on this count, which takes no credit for the far-field sum.
    terms = max(terms, len(field.radii)) if terms > 1 else 1
    finest = max(math.sqrt(area / min(MAX_AUTOMATIC_AREA, MAX_AUTOMATIC_WORK / terms)), storable)
    smallest = float(blobs[blobs >= finest].min(initial=np.inf))  # the rest are past saving
    for_roundness = math.sqrt(area / (AREA_FOR_ROUNDNESS + MORE_FOR_EACH_BALL * len(blobs)))
    wanted = min(math.sqrt(area / DEFAULT_AREA), max(smallest / ROUND, for_roundness))
    cell = max(min(wanted, smallest / PRESENT), finest)
    # In steps, so that the lattice holds still while a ball is moved a little.
    return 2 ** (round(4 * math.log2(cell)) / 4)


def _thinnest(field: BallField) -> Floats:
    """The least radius of each positive ball."""
    return (field.radii * field.metric.thinnest)[field.radii > 0]


def _area(field: BallField, blobs: Floats) -> float:
    """Each ball answers for its part of its blob. Of a crowd of smooth ones, few show."""
    own = field.radii[field.radii > 0]
    areas = (field.radii * field.metric.areas / field.metric.thinnest)[field.radii > 0]
    areas = 4 * math.pi * areas * blobs
    if len(own) > 5000:
        size = np.ceil(np.log2(own))[:, None]
        places = np.hstack([np.floor(field.centres[field.radii > 0] / 2**size), size])
        areas = areas[np.unique(places, axis=0, return_index=True)[1]]
    return float(areas.sum())

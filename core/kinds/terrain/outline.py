"""The shape that a terrain is cut to: what its circle, its curve and its border all enclose."""

from collections.abc import Sequence

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats
from ...errors import ShapewrightError
from ...heightfield.distances import is_inside
from ...io.geodata import read_border
from ...map_grid import WGS84, Box, box_around
from .facts import TerrainFacts
from .location import Location, own_grid
from .settings import TerrainSettings

CIRCLE_SIDES = 256
DETAIL = 2e-5  # of the size: an outline's finer turns are left out


def left_out(terrain: TerrainSettings, facts: TerrainFacts) -> list[Floats]:
    """The contours of all that lies outside, up to a frame that is well clear of the land."""
    grid, library = own_grid(facts), libraries.provided()
    frame = frame_round(grid.box)
    parts = []
    for name, rings in _outlines(terrain, facts):
        inside = library.offset(rings, 0, DETAIL * facts["size"])
        parts += library.offset([frame, *(ring[::-1] for ring in inside)], 0)
        # A tile may well lie outside, but then there is nothing to build.
        if not inside_mask(facts, parts).any():
            if name == terrain.outline_file:
                box = box_around(np.concatenate(read_border(name)))
                raise Location.of(facts).outside(name, box, WGS84)
            raise ShapewrightError(f"{name} encloses none of the land.")
    return library.offset(parts, 0)


def frame_round(box: Box) -> Floats:
    margin = (box[2] - box[0] + box[3] - box[1]) / 8
    west, south, east, north = np.add(box, margin * np.array([-1, -1, 1, 1]))
    return np.array([(west, south), (east, south), (east, north), (west, north)])


def _outlines(terrain: TerrainSettings, facts: TerrainFacts) -> list[tuple[str, list[Floats]]]:
    found = []
    if terrain.outline == "circle":
        cells = np.subtract(facts["grid"], 1) * (terrain.tiles if terrain.tile else 1)
        # Just short of the sides, which it would otherwise only touch.
        radius = (cells * facts["spacing"]).min() / 2 * (1 - 2e-4)
        angles = (np.arange(CIRCLE_SIDES) + 0.5) * (2 * np.pi / CIRCLE_SIDES)
        found.append(("The circle", [radius * np.column_stack([np.cos(angles), np.sin(angles)])]))
    if terrain.outline_points:
        # Whichever way it runs, and each loop of one that crosses itself.
        ring, offset = np.array(terrain.outline_points), libraries.provided().offset
        found.append(("The outline's curve", [*offset([ring], 0), *offset([ring[::-1]], 0)]))
    if path := terrain.outline_file:
        location = Location.of(facts)
        rings = [
            location.from_degrees(ring, "An outline file", terrain.source)
            for ring in read_border(path)
        ]
        found.append((path, [ring for ring in rings if np.isfinite(ring).all()]))
    return found


def inside_mask(facts: TerrainFacts, outside: Sequence[Floats]) -> Bools:
    """For each vertex of the grid."""
    grid = own_grid(facts)
    x, y = (grid.south_west[i] + grid.cell[i] * np.arange(grid.shape[1 - i]) for i in (0, 1))
    inside = np.ones(grid.shape, bool)
    for ring in libraries.provided().offset(outside, 0):
        rows = slice(*np.searchsorted(y, (ring[:, 1].min(), ring[:, 1].max())).tolist())
        inside[rows] ^= is_inside(x, y[rows, None], np.vstack([ring, ring[:1]]))
    return inside


def encloses(terrain: TerrainSettings, facts: TerrainFacts, points: Floats) -> Bools:
    """Whether each of (n, 2 or more) points is on the land, to within a cell."""
    grid = own_grid(facts)
    west, south, east, north = grid.box
    x, y = points[:, :2].T
    is_on = (x >= west) & (x <= east) & (y >= south) & (y <= north)
    if terrain.has_outline:
        column, row = np.rint((points[is_on, :2] - grid.south_west) / grid.cell).astype(np.intp).T
        is_on[is_on] = inside_mask(facts, left_out(terrain, facts))[row, column]
    return is_on

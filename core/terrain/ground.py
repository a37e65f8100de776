"""The top of a terrain's mesh as a grid of heights, whatever has been done to the mesh."""

from dataclasses import dataclass

from ..mesh import Floats, Surface


@dataclass(frozen=True, eq=False)
class Ground:
    """(rows, columns) float32 heights in the object's own space, south row first."""

    heights: Floats
    south_west: tuple[float, float]
    spacing: tuple[float, float]


def ground_of(surface: Surface) -> Ground:
    columns, rows = surface.facts["grid"]
    points = surface.positions()[: columns * rows].reshape(rows, columns, 3)
    west, south = points[0, 0, :2].tolist()
    return Ground(points[..., 2].copy(), (west, south), tuple(surface.facts["spacing"]))

"""What core/ asks of outside libraries. The package's root provides them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .arrays import Floats, Ints
from .map_grid import MapGrid, Patch
from .model import Model
from .pages import Shape

Shell = tuple[Floats, Ints]  # the points and triangles of a closed mesh


@dataclass(frozen=True)
class Georeference:
    grid: MapGrid
    height_unit: float  # the metres in one unit of height, as stated or else as the map's own
    cell: tuple[float, float] | None = None  # in metres, where that is not to come from the map


class VectorShape(NamedTuple):
    contours: list[Floats]  # each (points, 2) metres, Y up; a closed one ends where it starts
    grey: float | None  # of its fill, from 0 to 1, if it has one
    is_even_odd: bool  # its fill rule, or else nonzero


class Raster(Protocol):
    """An open picture or grid. Nothing but its header has been read."""

    shape: tuple[int, int]  # rows, columns
    full_scale: int | None  # the largest sample, where samples are whole numbers
    is_colour: bool
    is_photograph: bool  # set it where colours may be averaged, as coded heights may not
    has_void_value: bool  # whether the file says which samples are missing
    georeference: Georeference | None
    tags: dict[str, str]

    def read(
        self, shape: tuple[int, int], colour: bool, patch: Patch | None = None
    ) -> tuple[Floats, Floats]:
        """(1 or 3 bands, rows, columns) float32 samples, and (rows, columns) opacity from 0 to 1.

        The south row comes first, and a band's scale and offset have been applied.
        """
        ...


class Projections(Protocol):
    """Coordinate reference systems are named as in a `MapGrid`."""

    def from_prj(self, text: str) -> str:
        """Empty if it is not WKT."""
        ...

    def to_prj(self, crs: str) -> str: ...

    def unit(self, crs: str) -> float | None:
        """The metres in one unit of the map; None for an angle."""
        ...

    def degrees(self, crs: str) -> str: ...

    def reprojected(self, points: Floats, crs: str, into: str) -> Floats: ...

    def ground_cell(self, grid: MapGrid) -> tuple[float, float]: ...

    def warped(self, bands: Floats, grid: MapGrid, onto: MapGrid) -> Floats: ...

    def write_geotiff(self, path: str, heights: Floats, grid: MapGrid, unit: float) -> None: ...


class Libraries(Protocol):
    def open_raster(self, path: str, as_stored: bool = False) -> AbstractContextManager[Raster]:
        """`as_stored` takes a TIFF's samples as they lie, sized by its pixel scale alone."""
        ...

    def projections(self) -> Projections: ...

    def write_image(self, path: str, samples: Floats, depth: int) -> None:
        """Write (rows, columns) grey, or RGB or RGBA, bottom row first, with no colour management.

        A `depth` of 8 or 16 gives a PNG, or by its suffix a JPEG, of samples from 0 to 1,
        and 32 an RGB EXR of any.
        """
        ...

    def write_models(self, path: str, models: Sequence[Model]) -> None:
        """As .glb, or .obj with Y up, or .stl with Z up."""
        ...

    def union(
        self, hulls: Sequence[Floats], solids: Sequence[tuple[Floats, Ints]], tolerance: float
    ) -> tuple[Floats, Ints, Ints]:
        """Join the convex hulls of some sets of points, and some closed triangle meshes.

        Gives points, triangles, and the part that each triangle came from, counting hulls first.
        """
        ...

    def combine(
        self, added: Sequence[Shell], removed: Sequence[Shell]
    ) -> tuple[Floats, Ints, Ints]:
        """The union of some solids, less some others.

        Gives points, triangles, and the triangle that each lies in, counting through all in turn.
        """
        ...

    def offset(
        self, contours: Sequence[Floats], distance: float, tolerance: float = 1e-6
    ) -> list[Floats]:
        """The union of (points, 2) contours, grown with mitred corners. A hole runs clockwise."""
        ...

    def extrude(self, contours: Sequence[Floats], bottom: float, top: float) -> Shell: ...

    def triangulate(self, outline: Floats) -> Ints:
        """Triangles between the corners of a simple polygon. Both run anticlockwise."""
        ...

    def text_outlines(self, text: str, font: str) -> list[Floats]:
        """Contours about one unit to the em, from a font file or else Blender's own. Read only."""
        ...

    def svg_shapes(self, path: str) -> list[VectorShape]:
        """At least one, from the back to the front, at the size that they have on the page."""
        ...

    def write_pdf(
        self, path: str, size: tuple[float, float], pages: Iterable[Sequence[Shape]]
    ) -> None: ...


_provided: list[Libraries] = []


def provide(libraries: Libraries) -> None:
    _provided[:] = [libraries]


def provided() -> Libraries:
    return _provided[0]

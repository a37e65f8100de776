"""The outside libraries, behind the interface of core/libraries.py. Each loads on first use."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ..core.arrays import Floats, Ints
from ..core.errors import ShapewrightError
from ..core.libraries import Projections, Raster, Shell, VectorShape
from ..core.model import Model
from ..core.pages import Shape


@contextmanager
def _needing(purpose: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ShapewrightError(
            f"{purpose} needs a library that this install lacks ({error}). Install the zip that "
            "`make dist` builds for this platform, which has its wheels."
        ) from None


@cache
def _find_dlls(package: str) -> None:
    """Blender 4.2 leaves a wheel's DLLs in its .data folder, where Windows does not look."""
    if sys.platform == "win32" and (found := find_spec(package)) and found.origin:
        for folder in Path(found.origin).parent.glob(f"{package}-*.data/platlib"):
            os.add_dll_directory(str(folder))


class Bundled:
    def open_raster(self, path: str, as_stored: bool = False) -> AbstractContextManager[Raster]:
        with _needing(f"Reading {path}"):
            if path.lower().endswith(".exr"):  # which GDAL's wheels cannot read
                from .exr import open_exr

                return open_exr(path)
            from .gdal import open_raster
        return open_raster(path, as_stored)

    def projections(self) -> Projections:
        with _needing("A map projection"):
            from .projections import Proj
        return Proj()

    def write_image(self, path: str, samples: Floats, depth: int) -> None:
        from .blender_images import write

        write(path, samples, depth)

    def write_models(self, path: str, models: Sequence[Model]) -> None:
        from .blender_models import write

        write(path, models)

    def union(
        self, hulls: Sequence[Floats], solids: Sequence[tuple[Floats, Ints]], tolerance: float
    ) -> tuple[Floats, Ints, Ints]:
        with _needing("A solid that crosses itself"):
            _find_dlls("manifold3d")
            from .manifold import union
        return union(hulls, solids, tolerance)

    def combine(
        self, added: Sequence[Shell], removed: Sequence[Shell]
    ) -> tuple[Floats, Ints, Ints]:
        with _needing("Cutting a solid"):
            _find_dlls("manifold3d")
            from .manifold import combine
        return combine(added, removed)

    def offset(
        self, contours: Sequence[Floats], distance: float, tolerance: float = 1e-6
    ) -> list[Floats]:
        with _needing("An outline"):
            _find_dlls("manifold3d")
            from .manifold import offset
        return offset(contours, distance, tolerance)

    def extrude(self, contours: Sequence[Floats], bottom: float, top: float) -> Shell:
        with _needing("Cutting a solid"):
            _find_dlls("manifold3d")
            from .manifold import extrude
        return extrude(contours, bottom, top)

    def triangulate(self, outline: Floats) -> Ints:
        with _needing("A hollow profile"):
            _find_dlls("manifold3d")
            from .manifold import triangles_in
        return triangles_in(outline)

    def text_outlines(self, text: str, font: str) -> list[Floats]:
        from .blender_text import outlines

        return outlines(text, font)

    def svg_shapes(self, path: str) -> list[VectorShape]:
        with _needing(f"Reading {path}"):
            from .svg import shapes
        return shapes(path)

    def write_pdf(
        self, path: str, size: tuple[float, float], pages: Iterable[Sequence[Shape]]
    ) -> None:
        with _needing("A PDF"):
            from .pdf import write
        write(path, size, pages)

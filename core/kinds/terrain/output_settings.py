"""What fits a terrain for a printer or a game engine."""

from __future__ import annotations

from typing import Any

from ...errors import ShapewrightError
from ...settings.base import setting
from ...settings.specs import Flag, Integer, Number, Spec, length
from .ground_settings import GroundSettings

MAX_TEXTURE = 8192
PRINT_SIZED = 2.0  # metres: smaller land is taken to be a print at its true size


def _printing(spec: Spec, help: str, when: Any = None, **more: Any) -> Any:
    return setting(spec, help, section="Printing", when=when, **more)


def _engine(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Adaptive Mesh", when=lambda land: not land.blocks, **more)


def _is_solid(terrain: Any) -> bool:
    return terrain.solid or terrain.blocks


class OutputSettings(GroundSettings):
    map_scale: float | None = _printing(
        Number(50_000, 1, 1e9, slider=(1000, 500_000)),
        "Shrinks the land to one part in so many, as 50000 does for a map at 1:50,000",
        unset="full size",
    )
    flat_water: bool = _printing(
        Flag(False),
        "Make the sea and lakes level, and set them a little lower than their shores",
        when=lambda terrain: not terrain.blocks,
    )
    water_drop: float | None = _printing(
        Number(0.0006, 0, 1e4, "m", (0, 100)),
        "How far below its shore flat water lies",
        unset="0.6 mm in a print, or 0.3% of the size",
        when=lambda terrain: terrain.flat_water and not terrain.blocks,
    )
    track_height: float | None = _printing(
        length(0.001),
        "How far the route stands above a solid",
        unset="1 mm in a print, or 0.4% of the size",
        when=lambda terrain: terrain.track and terrain.solid,
    )
    bed: float | None = _printing(
        length(0.2, slider=0.5),
        "The longest side that the printer takes. A larger STL or 3MF is split, and gets keys",
        unset="never split",
        look=True,
        when=_is_solid,
    )
    key_clearance: float = _printing(
        Number(0.00015, 0, 1e4, "m", (0, 0.0005)),
        "The gap all round a key in its pocket",
        look=True,
        when=_is_solid,
    )

    max_error: float | None = _engine(
        Number(0.5, 0, 1e6, "m", (0, 10)),
        "Use as few triangles as stay within this height of every sample",
        unset="the full grid",
    )
    max_triangles: int | None = _engine(
        Integer(100_000, 16, 100_000_000, slider=(1000, 1_000_000)),
        "A budget for the land's top, which comes before Max Error",
        unset="no limit",
    )
    lods: int = _engine(
        Integer(1, 1, 8),
        "Levels of detail in a GLB or a package. Each has twice the error of the one before",
        label="LODs",
        look=True,
    )
    bake_textures: bool = _engine(
        Flag(True),
        "A glTF holds an adaptive mesh with baked textures, not the mesh and its vertex colours",
        look=True,
    )
    texture_size: int | None = _engine(
        Integer(2048, 16, MAX_TEXTURE, slider=(256, 4096)),
        "Pixels along the longer side of baked textures",
        unset="three to a cell, up to 2,048 or one to a cell",
        look=True,
    )

    @property
    def is_adaptive(self) -> bool:
        return not self.blocks and (self.max_error is not None or self.max_triangles is not None)

    @property
    def has_track(self) -> bool:
        return bool(self.track and self.source)

    @property
    def is_remeshed(self) -> bool:
        """Whether the mesh is something other than the grid."""
        return self.is_adaptive or self.has_outline or (self.has_track and self.solid)

    @property
    def has_horizon(self) -> bool:
        return super().has_horizon and not self.has_outline

    def shaping(self) -> list[str]:
        return super().shaping() + ["sea_level"] * self.flat_water

    def validate(self) -> None:
        super().validate()
        if self.blocks and (self.has_outline or self.drape):
            raise ShapewrightError("Blocks take neither an outline nor a drape.")


def print_detail(given: float | None, size: float, printed: float, fraction: float) -> float:
    """The size of a detail: as given, or one that suits a print, or a fraction of larger land."""
    return given if given is not None else printed if size < PRINT_SIZED else fraction * size

"""What shapes a terrain: guides, erosion, landforms and tiles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...errors import ShapewrightError
from ...settings.base import setting
from ...settings.specs import (
    Choice,
    File,
    Flag,
    Integer,
    Number,
    Option,
    Spec,
    Vector,
    fraction,
    length,
)
from .guides import LANDFORMS, Guide, GuideList, Guides
from .layers import EMPTY, Layer, LayerSpec, Paint, painted
from .place_settings import DEFAULT_BLOCKS, DEFAULT_RESOLUTION, MAX_RESOLUTION, PlaceSettings

DEFAULT_EROSION = 0.5
MAX_BLOCKS, MAX_TILES, MAX_SWEPT_TILES = 1025, 100_000, 256
UNREPEATING = ("talus_angle", "beds", "beaches", "sea_cliffs", "reef", "volcano", "canyon", "dunes")
WIDEST_CRATER = 0.2
BEARING = Number(70, 0, 360, "°")
FALLOFFS = (
    Option(0, "none", "None", "Land runs on past every edge"),
    Option(1, "island", "Island", "Sea all round, with the shore at height 0"),
    Option(2, "coast", "Coast", "Sea to the south, with the shore at height 0"),
)


def _generated(terrain: Any) -> bool:
    return not terrain.source


def _imported(terrain: Any) -> bool:
    return bool(terrain.source)


def _is_sculpted(terrain: Any) -> bool:
    return bool(terrain.sculpt) and terrain.sculpt != EMPTY


def _has_beds(terrain: Any) -> bool:
    return terrain.beds > 0


def _has_dunes(terrain: Any) -> bool:
    return terrain.dunes > 0


def _shape(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Shape", **more)


def _erosion(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Erosion", **more)


def _landform(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Landforms", **more)


class ShapeSettings(PlaceSettings):
    guides: Guides = setting(
        GuideList(),
        "Ridges, valleys, roads, pads and stamps that the land follows",
        section="Guides",
        hand_work=True,
    )
    relief: float = setting(
        fraction(1),
        "How much of the land's own hills is kept. Lower it to let the guides stand out",
        section="Guides",
        hand_work=True,
    )
    sculpt: Layer = setting(
        LayerSpec(), "Sculpting that lies under the erosion", section="Guides", hand_work=True
    )
    sculpt_strength: float = setting(
        fraction(1),
        "Fades the sculpt layer",
        section="Guides",
        hand_work=True,
        when=_is_sculpted,
    )
    sculpt_roughness: float = setting(
        fraction(0.4),
        "Valleys and spurs in what was sculpted, for erosion to work on",
        section="Guides",
        hand_work=True,
        when=_is_sculpted,
    )

    falloff: str = _shape(
        Choice("none", FALLOFFS), "Where land sinks into the sea", when=_generated
    )
    roughness: float = _shape(fraction(0.5), "How strong the fine detail is", when=_generated)
    ridges: float = _shape(fraction(0), "Folds the hills into long crests", when=_generated)
    added_roughness: float = _shape(
        fraction(0), "Crags on the slopes of a coarse source, and finer erosion", when=_imported
    )
    added_valleys: float = _shape(
        fraction(0), "Branching valleys and ridges in a smooth source", when=_imported
    )
    plateau: float = _shape(
        fraction(0), "The fraction of the land that is levelled off, from the top down"
    )
    terraces: int = _shape(Integer(0, 0, 256, slider=(0, 24)), "Steps from the foot to the top")
    wrap: bool = _shape(Flag(False), "Opposite edges match, so the land repeats", when=_generated)
    blocks: bool = _shape(Flag(False), "Build the land from cubes, as one solid")
    solid: bool = _shape(
        Flag(False), "Add a base, for printing", when=lambda terrain: not terrain.blocks
    )
    base_thickness: float | None = _shape(
        length(30),
        "From the lowest land down to the bottom",
        unset="3% of the side",
        when=lambda terrain: terrain.solid or terrain.blocks,
    )

    erosion: float | None = _erosion(
        fraction(DEFAULT_EROSION),
        "How deep rivers cut",
        unset=f"{DEFAULT_EROSION}, or 0 for a source",
    )
    deposition: float = _erosion(fraction(0.5), "How much sediment fills valleys and builds fans")
    base_level: float = _erosion(
        Number(0.5, 0, 0.9),
        "The fraction of the height that rivers run down to. Land below it is left as sea floor",
        when=lambda terrain: not terrain.source and terrain.falloff == "none",
    )
    draft: bool = _erosion(Flag(False), "Erode on a coarse grid only, for quicker edits")
    rain_mask: str = _erosion(File(), "A picture over the world: rain falls where it is white")
    hardness_mask: str = _erosion(File(), "A picture over the world: white never wears")
    rain_paint: Paint = painted("Where more rain falls, or none", section="Erosion")
    hardness_paint: Paint = painted("Where rock never wears, or wears faster", section="Erosion")

    glaciers: float = _landform(
        fraction(0), "How deep ice has cut U-shaped valleys, in eroded land. At the sea, fjords"
    )
    volcano: float = _landform(fraction(0), "How far the land is one cone", when=_generated)
    crater: float = _landform(
        fraction(0.3),
        "How wide the volcano's crater is",
        when=lambda terrain: terrain.volcano > 0 and not terrain.source,
    )
    canyon: float = _landform(
        fraction(0), "How far the land is a plateau that one river has cut through", when=_generated
    )
    talus_angle: float | None = _landform(
        Number(38, 5, 85, "°"), "Steeper rock falls, and piles up as scree", unset="no scree"
    )
    beds: float = _landform(
        fraction(0),
        "How far hard and soft beds of rock wear into cliffs and ledges",
        label="Rock Beds",
    )
    bed_thickness: float | None = _landform(
        length(30), "From one ledge to the next", unset="a sixth of the height", when=_has_beds
    )
    bed_dip: float = _landform(Number(0, 0, 60, "°"), "The tilt of the beds", when=_has_beds)
    bed_direction: float = _landform(
        BEARING, "The bearing, from north, towards which the beds dip", when=_has_beds
    )
    beaches: float = _landform(fraction(0), "How wide beaches and coastal plains are")
    sea_cliffs: float = _landform(
        fraction(0), "How far waves have cut back where the coast is hard"
    )
    reef: float = _landform(
        fraction(0), "How far the land has sunk inside a coral reef. At 1, an atoll is left"
    )
    dunes: float = _landform(fraction(0), "How tall wind-built dunes are")
    dune_spacing: float | None = _landform(
        length(90, slider=1000), "From crest to crest", unset="9% of the size", when=_has_dunes
    )
    dune_direction: float = _landform(
        BEARING, "The bearing, from north, towards which the wind blows", when=_has_dunes
    )

    tiles: int = setting(
        Integer(1, 1, MAX_TILES, slider=(1, 16)), "Tiles along each side", section="Tiles"
    )
    tile: tuple[int, ...] | None = setting(
        Vector((0, 0), "column, row", Integer(0, 0, MAX_TILES - 1)),
        "The one tile to build, counted from 0 in the south-west",
        section="Tiles",
        unset="the whole world",
    )

    @property
    def erosion_used(self) -> float:
        return (0 if self.source else DEFAULT_EROSION) if self.erosion is None else self.erosion

    @property
    def world_cells(self) -> int:
        """Along the longer side, unless a source keeps its own resolution."""
        default = DEFAULT_BLOCKS if self.blocks else DEFAULT_RESOLUTION
        return ((self.resolution or default) - 1) * self.tiles

    @property
    def is_eroded(self) -> bool:
        return self.erosion_used > 0

    @property
    def landforms(self) -> tuple[Guide, ...]:
        return self.guides.acting(*LANDFORMS)

    @property
    def is_directed(self) -> bool:
        """Whether the land is shaped by hand before erosion."""
        return bool(self.landforms or self.relief < 1 or (self.sculpt and self.sculpt_strength))

    @property
    def has_added_detail(self) -> bool:
        return bool(self.added_roughness or self.added_valleys)

    @property
    def earthworks(self) -> tuple[Guide, ...]:
        return self.guides.acting("road", "pad")

    @property
    def valleys(self) -> tuple[Guide, ...]:
        return self.guides.acting("valley")

    @property
    def has_shore(self) -> bool:
        """Whether a falloff puts the shore at height 0."""
        return not self.source and self.falloff != "none"

    @property
    def crater_radius(self) -> float:
        """As a fraction of the size."""
        return WIDEST_CRATER * self.crater if self.volcano and not self.source else 0

    @property
    def lattice_level(self) -> int:
        """Generated land has 2 to this power cells a side before it is resampled."""
        return 0 if self.source else (self.world_cells - 1).bit_length()

    @property
    def source_side(self) -> int | None:
        """The samples wanted along a source's longer side; None for all that it has."""
        return self.world_cells + 1 if self.resolution or self.blocks else None

    def validate(self) -> None:
        super().validate()
        if self.tile and max(self.tile) >= self.tiles:
            raise ShapewrightError(
                f"tile {self.tile} is outside a world of {self.tiles} × {self.tiles} tiles, "
                "which are counted from 0."
            )
        side = self.world_cells + 1
        if self.erosion_used and not self.source and side > MAX_RESOLUTION:
            raise ShapewrightError(
                f"An eroded world is made whole, and this one has {side:,} vertices a side; the "
                f"limit is {MAX_RESOLUTION:,}. Lower tiles or resolution, or set erosion to 0."
            )
        unrepeating = [name for name in UNREPEATING if getattr(self, name)]
        if self.wrap and not self.source and unrepeating:
            raise ShapewrightError(
                f"Land with {unrepeating[0]} cannot wrap: its edges would differ."
            )
        if self.blocks and (self.resolution or 0 if self.tile else side) > MAX_BLOCKS:
            raise ShapewrightError(f"Blocks are limited to a resolution of {MAX_BLOCKS:,}.")

    def face_estimate(self) -> int:
        return 0 if self.source else (self.world_cells // (self.tiles if self.tile else 1)) ** 2

    def every(self, name: str) -> Sequence[Any]:
        if name != "tile":
            return super().every(name)
        if self.tiles > MAX_SWEPT_TILES:
            raise ShapewrightError(f"Name the tiles of a world over {MAX_SWEPT_TILES} a side.")
        return [(column, row) for row in range(self.tiles) for column in range(self.tiles)]

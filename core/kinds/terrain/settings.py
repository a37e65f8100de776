"""Land, generated or read from real elevation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import (
    COORDINATE,
    SEED,
    Choice,
    Colour,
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
from .facts import TerrainFacts
from .guides import LANDFORMS, Guide, GuideList, Guides
from .presets import PRESETS
from .sculpt_layer import SculptLayer, SculptSpec

DEFAULT_RESOLUTION, DEFAULT_BLOCKS = 513, 97
DEFAULT_SIZE = 1000.0
DEFAULT_STEEPNESS = 0.22  # height over size
DEFAULT_EROSION = 0.5
MAX_RESOLUTION, MAX_BLOCKS, MAX_TILES = 8193, 1025, 100_000
MAX_SWEPT_TILES = 256
UNREPEATING = ("talus_angle", "beds", "beaches", "dunes")
BEARING = Number(70, 0, 360, "°")
SOURCE_UNITS = (
    Option(0, "auto", "Automatic", "Tell from the file's corner and slopes"),
    Option(1, "metres", "Metres", "The cell size is in metres"),
    Option(2, "degrees", "Degrees", "The cell size is in degrees of latitude and longitude"),
)
HEIGHT_UNITS = (
    Option(0, "auto", "Automatic", "As the file says; or else in the unit of its map, or metres"),
    Option(1, "metres", "Metres", "The heights are in metres"),
    Option(2, "feet", "Feet", "The heights are in international feet"),
    Option(3, "us_feet", "US Survey Feet", "The heights are in US survey feet"),
)
ENCODINGS = (
    Option(0, "auto", "Automatic", "Tell from the samples"),
    Option(1, "uint8", "8-bit", "A raw file of bytes"),
    Option(2, "uint16", "16-bit", "A raw file of unsigned 16-bit numbers"),
    Option(3, "int16", "Signed 16-bit", "A raw file of signed 16-bit numbers"),
    Option(4, "float32", "32-bit Float", "A raw file of floats"),
    Option(5, "grey", "Grey", "The mean of a picture's red, green and blue"),
    Option(6, "first_band", "First Band", "A picture's red alone"),
    Option(7, "terrain_rgb", "Terrain-RGB", "A web tile in Mapbox's code"),
    Option(8, "terrarium", "Terrarium", "A web tile in Mapzen's code"),
)
RAW_SUFFIXES = (".raw", ".r16", ".r32")
FALLOFFS = (
    Option(0, "none", "None", "Land runs on past every edge"),
    Option(1, "island", "Island", "Sea all round, with the shore at height 0"),
    Option(2, "coast", "Coast", "Sea to the south, with the shore at height 0"),
)


def _from_format_1(values: dict[str, Any]) -> dict[str, Any]:
    """It read every colour picture as grey."""
    is_picture = str(values.get("source", "")).lower().endswith(".png")
    return values | {"source_encoding": "grey"} if is_picture else values


def _generated(terrain: Any) -> bool:
    return not terrain.source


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


def _colour(default: tuple[float, float, float], help: str, label: str) -> Any:
    return setting(Colour(default), help, label=label, section="Colours", look=True)


def _band(spec: Number, help: str) -> Any:
    return setting(spec, help, section="Bands", look=True)


class TerrainSettings(Settings[TerrainFacts]):
    kind = "terrain"
    kind_label = "Terrain"
    icon = "RNDCURVE"
    presets = PRESETS
    migrations = {1: _from_format_1}

    seed: int = setting(SEED, "Each seed gives other land")
    resolution: int | None = setting(
        Integer(DEFAULT_RESOLUTION, 2, MAX_RESOLUTION, slider=(2, 2049)),
        "Vertices along the longer side of each tile",
        unset=f"{DEFAULT_RESOLUTION}, {DEFAULT_BLOCKS} for blocks, or the source's own",
    )
    size: float | None = setting(
        length(DEFAULT_SIZE, slider=20_000),
        "Length of the whole world's longer side",
        unset=f"{DEFAULT_SIZE:,.0f} m, or the source's own",
    )
    height: float | None = setting(
        Number(220, 0, 1e6, "m", (0, 5000)),
        "From the lowest point to the highest",
        unset="22% of the size, or in true proportion for a source in metres",
    )
    sea_level: float | None = setting(
        COORDINATE,
        "Land below this height is coloured as sea",
        unset="midway between the lowest and highest points, or 0 for a source in metres",
        look=True,
    )
    source: str = setting(
        File(),
        "Elevation to read, in place of generating land",
        overrides=("size", "height", "sea_level", "erosion", "plateau", "terraces"),
        described_by=("source_units", "source_columns", "source_encoding", "source_height_units"),
    )
    source_units: str = setting(
        Choice("auto", SOURCE_UNITS),
        "The unit of the cell size, where the file does not state it",
        when=lambda terrain: terrain.source.lower().endswith((".asc", ".xyz", ".tif", ".tiff")),
    )
    source_columns: int | None = setting(
        Integer(DEFAULT_RESOLUTION, 2, MAX_RESOLUTION),
        "Samples in each row of a raw file, which the format does not state",
        unset="told from the samples",
        when=lambda terrain: terrain.source.lower().endswith(RAW_SUFFIXES),
    )
    source_encoding: str = setting(
        Choice("auto", ENCODINGS),
        "How a raw file or a colour picture holds its heights",
        when=lambda terrain: terrain.source.lower().endswith(
            (*RAW_SUFFIXES, ".png", ".tif", ".tiff")
        ),
    )
    source_height_units: str = setting(
        Choice("auto", HEIGHT_UNITS),
        "The unit of the source's heights",
        label="Height Units",
        when=lambda terrain: terrain.source,
    )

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
    )
    sculpt: SculptLayer = setting(
        SculptSpec(), "Sculpting that lies under the erosion", section="Guides", hand_work=True
    )
    sculpt_strength: float = setting(
        fraction(1),
        "Fades the sculpt layer",
        section="Guides",
        hand_work=True,
        when=lambda terrain: terrain.sculpt and terrain.sculpt != "{}",
    )

    falloff: str = _shape(
        Choice("none", FALLOFFS), "Where land sinks into the sea", when=_generated
    )
    roughness: float = _shape(fraction(0.5), "How strong the fine detail is", when=_generated)
    ridges: float = _shape(fraction(0), "Folds the hills into long crests", when=_generated)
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

    shore: float = _band(
        fraction(0.02), "How far sand reaches above the sea, as a fraction of the land"
    )
    rock_line: float = _band(
        fraction(0.55), "Where grass gives way to rock, as a fraction of the land"
    )
    snow_line: float = _band(fraction(0.72), "Where snow begins, as a fraction of the land")
    cliff_angle: float = _band(Number(49, 1, 89, "°"), "Slopes steeper than this are bare rock")
    strata: float = _band(fraction(0.1), "How strongly the rock is layered")

    sea_colour: tuple[float, ...] = _colour((0.008, 0.06, 0.13), "Colour of deep water", "Sea")
    sand_colour: tuple[float, ...] = _colour((0.56, 0.45, 0.26), "Colour of the shore", "Sand")
    grass_colour: tuple[float, ...] = _colour((0.075, 0.145, 0.03), "Colour of low land", "Grass")
    rock_colour: tuple[float, ...] = _colour((0.19, 0.165, 0.14), "Colour of cliffs", "Rock")
    snow_colour: tuple[float, ...] = _colour((0.86, 0.88, 0.92), "Colour of the peaks", "Snow")
    road_colour: tuple[float, ...] = _colour((0.3, 0.25, 0.19), "Colour of roads", "Road")
    detail: float = setting(
        fraction(0.5),
        "Grain that the material adds, finer than the mesh",
        section="Colours",
        look=True,
    )
    specular: float = setting(
        fraction(0.1), "How much the land shines", section="Colours", look=True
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
    def lattice_level(self) -> int:
        """Generated land has 2 to this power cells a side before it is resampled."""
        return 0 if self.source else (self.world_cells - 1).bit_length()

    @property
    def source_side(self) -> int | None:
        """The samples wanted along a source's longer side; None for all that it has."""
        return self.world_cells + 1 if self.resolution or self.blocks else None

    def validate(self) -> None:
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

    @classmethod
    def summary(cls, facts: TerrainFacts) -> list[str]:
        lines = [f"From {facts['lowest']:,.5g} m to {facts['highest']:,.5g} m"]
        if (unit := facts.get("source_height_unit", 1)) != 1:
            lines.append(f"The source's heights were read in units of {unit:.6g} m")
        return lines

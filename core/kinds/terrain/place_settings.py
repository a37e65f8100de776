"""A terrain's size, and the real place that it may be read from."""

from __future__ import annotations

from ...settings.base import Settings, setting
from ...settings.specs import (
    COORDINATE,
    SEED,
    Choice,
    File,
    Integer,
    Number,
    Option,
    length,
)
from .facts import TerrainFacts

DEFAULT_RESOLUTION, DEFAULT_BLOCKS = 513, 97
DEFAULT_SIZE = 1000.0
DEFAULT_STEEPNESS = 0.22  # height over size
MAX_RESOLUTION = 8193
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


class PlaceSettings(Settings[TerrainFacts]):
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

    @classmethod
    def summary(cls, facts: TerrainFacts) -> list[str]:
        lines = [f"From {facts['lowest']:,.5g} m to {facts['highest']:,.5g} m"]
        if (unit := facts.get("source_height_unit", 1)) != 1:
            lines.append(f"The source's heights were read in units of {unit:.6g} m")
        return lines

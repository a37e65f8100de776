"""A terrain's size, and the real place that it may be read from."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Hashable
from typing import Any

from ...errors import ShapewrightError
from ...heightfield.geodesy import position
from ...io.esri import prj_beside
from ...io.files import file_stamp
from ...io.raw import RAW_SUFFIXES
from ...settings.base import Settings, setting
from ...settings.specs import (
    COORDINATE,
    SEED,
    Choice,
    File,
    Integer,
    Number,
    Option,
    Rows,
    Spec,
    Text,
    Vector,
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
    Option(3, "map", "As Stored", "The cell size as the file has it, uncorrected for projection"),
)
CROP_UNITS = (
    Option(0, "degrees", "Degrees", "Longitude and latitude"),
    Option(1, "map", "Map Units", "The source's own coordinates, or a plain picture's pixels"),
)
OUTLINES = (
    Option(0, "box", "Box", "The whole rectangle"),
    Option(1, "circle", "Circle", "The largest circle that fits"),
)
MAX_MOSAIC = 1000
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


class FileNames(Text):
    """Names or patterns, parted by semicolons. Python and recipes may give a list."""

    def check(self, value: Any) -> str:
        if isinstance(value, list | tuple | os.PathLike):
            names = [value] if isinstance(value, os.PathLike) else value
            if all(isinstance(each, str | os.PathLike) for each in names):
                value = "; ".join(map(str, names))
        return super().check(value)

    def describe(self) -> str:
        return "file names or patterns, parted by semicolons"


def _place(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Real Place", **more)


def _has_source(terrain: Any) -> bool:
    return bool(terrain.source)


def _outline(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Outline", when=lambda terrain: not terrain.blocks, **more)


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
    source: str = _place(
        File(),
        "Elevation to read, in place of generating land",
        overrides=(
            *("size", "height", "sea_level", "erosion", "plateau", "terraces", "talus_angle"),
            *("beds", "beaches", "sea_cliffs", "reef", "dunes", "glaciers", "volcano", "crater"),
            *("lakes", "rivers"),
        ),
        described_by=(
            *("source_units", "source_columns", "source_encoding", "source_height_units"),
            *("mosaic", "crop", "crop_units"),
        ),
    )
    mosaic: str = _place(
        FileNames("", 100_000),
        "Neighbouring files that join the source, named from its folder: 'b.tif; c.tif' or '*.hgt'",
        when=_has_source,
    )
    crop: tuple[float, ...] | None = _place(
        Vector((0, 0, 1, 1), "west, south, east, north", Number(0, -1e8, 1e8)),
        "The part of the source to show: west, south, east and north",
        unset="all of it",
        when=_has_source,
    )
    crop_units: str = _place(Choice("degrees", CROP_UNITS), "Those of the crop", when=_has_source)
    exaggeration: float = _place(Number(1, 0.001, 1000, slider=(0.5, 5)), "Multiplies the heights")
    drape: str = _place(
        File(), "A picture to lay on the land: where it belongs if it says, or else over all of it"
    )
    track: str = _place(File(), "A GPX route to lay on the land", when=_has_source)
    track_width: float | None = _place(
        length(20),
        "How wide the route is",
        unset="1.2 mm in a print, or 0.5% of the size",
        when=lambda terrain: terrain.track,
    )
    source_units: str = _place(
        Choice("auto", SOURCE_UNITS),
        "The unit of the cell size, where the file does not state it",
        when=lambda terrain: terrain.source.lower().endswith((".asc", ".xyz", ".tif", ".tiff")),
    )
    source_columns: int | None = _place(
        Integer(DEFAULT_RESOLUTION, 2, MAX_RESOLUTION),
        "Samples in each row of a raw file, which the format does not state",
        unset="told from the samples",
        when=lambda terrain: terrain.source.lower().endswith(RAW_SUFFIXES),
    )
    source_encoding: str = _place(
        Choice("auto", ENCODINGS),
        "How a raw file or a colour picture holds its heights",
        when=lambda terrain: terrain.source.lower().endswith(
            (*RAW_SUFFIXES, ".png", ".tif", ".tiff")
        ),
    )
    source_height_units: str = _place(
        Choice("auto", HEIGHT_UNITS),
        "The unit of the source's heights",
        label="Height Units",
        when=lambda terrain: terrain.source,
    )

    outline: str = _outline(Choice("box", OUTLINES), "The shape that the land is cut to")
    outline_points: tuple[tuple[float, ...], ...] = _outline(
        Rows((), Vector((0, 0), "x, y"), 0, 100_000),
        "A closed curve to cut the land to, in the terrain's space",
        label="Curve",
        scene_input="curve",
        hand_work=True,
    )
    outline_file: str = _outline(
        File(), "A GeoJSON border to cut the land to. It also crops the source", label="Border"
    )

    @property
    def has_outline(self) -> bool:
        return bool(self.outline != "box" or self.outline_points or self.outline_file)

    @property
    def mosaic_files(self) -> tuple[str, ...]:
        """Those beside the source."""
        found, folder = [], os.path.dirname(self.source)
        for name in filter(None, re.split(r"\s*;\s*", self.mosaic.strip() if self.source else "")):
            path = os.path.join(folder, name := os.path.expanduser(name))
            if os.path.exists(path) or not re.search(r"[*?]", name):
                found.append(path)
            elif matches := glob.glob(name, root_dir=folder):
                found += [os.path.join(folder, each) for each in sorted(matches)]
            else:
                raise ShapewrightError(f"mosaic: no file in {folder} matches {name}.")
        if len(found) > MAX_MOSAIC:
            raise ShapewrightError(
                f"mosaic names {len(found):,} files; the limit is {MAX_MOSAIC:,}."
            )
        unique = dict.fromkeys(map(os.path.abspath, found))
        return tuple(path for path in unique if path != self.source)

    @property
    def source_stamps(self) -> Hashable:
        return tuple(map(file_stamp, self._read_with_source()))

    def _read_with_source(self) -> list[str]:
        grids = [
            each for each in (self.source, *self.mosaic_files) if each.lower().endswith(".asc")
        ]
        return [*self.mosaic_files, *filter(None, map(prj_beside, grids))]

    def paths(self) -> list[str]:
        return super().paths() + self._read_with_source()

    def validate(self) -> None:
        super().validate()
        if 0 < len(self.outline_points) < 3:
            raise ShapewrightError("outline_points needs three or more points, or none.")
        if self.crop and self.source:
            west, south, east, north = self.crop
            is_degrees = self.crop_units == "degrees"
            if is_degrees and (max(-south, north) > 90 or max(abs(west), abs(east)) > 360):
                raise ShapewrightError(
                    "crop must be west, south, east, north in degrees. For the source's own "
                    "coordinates, set crop_units to map."
                )
            crosses_180 = is_degrees and west > 90 and east < -90
            if south >= north or (west >= east and not crosses_180):
                raise ShapewrightError(
                    "crop must be west, south, east, north: its west must be less than its east, "
                    "and its south less than its north."
                )

    @classmethod
    def summary(cls, facts: TerrainFacts) -> list[str]:
        per_metre, unit = (1000, "mm") if facts["size"] <= 1 else (1, "m")
        low, high = facts["lowest"] * per_metre, facts["highest"] * per_metre
        places = 0 if high - low >= 100 else 1 if high - low >= 10 else 2
        lines = [f"Heights {low:z,.{places}f} to {high:z,.{places}f} {unit}"]
        if "latitude" in facts and "longitude" in facts:
            lines.append(f"Around {position(facts['latitude'], facts['longitude'], 3)}")
        if "error" in facts:
            lines.append(f"Within {facts['error'] * per_metre:.3g} {unit} of every sample")
        if (stored := facts.get("source_height_unit", 1)) != 1:
            lines.append(f"The source's heights were read in units of {stored:.6g} m")
        return lines

"""Land as the pictures and heightmaps that other programs take, south row first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...arrays import Floats
from ...colour import to_srgb
from ...geometry.attribute_names import COLOUR
from ...heightfield.grids import normals, resampled, steepness
from ...heightfield.heightfield import Heightfield
from ...heightfield.occlusion import ambient_occlusion
from ...io.three_mf import PrintPart
from ...steps import finish
from . import ground, site
from .colours import Palette, paint_roads
from .facts import TerrainFacts
from .finishing import overpainted
from .land import shape_land
from .settings import TerrainSettings
from .stages.flat_water import FIELD as FLAT_WATER
from .stages.flow import flow_over

# A splat map's channels, and the layers of a biome in each. Land with no biome has only these.
SPLAT = {"sand": ("sand", "mud"), "grass": ("grass", "soil"), "rock": ("rock", "scree")}
SPLAT |= {"snow": ("snow",)}
PLAIN_ROUGHNESS = 0.7


@dataclass(frozen=True)
class OwnModel:
    """One of the user's, for the cover. `write` takes a .obj or .glb, and degrees to turn it."""

    name: str
    write: Callable[[str, float], None]


@dataclass(frozen=True, eq=False)
class TerrainMaps:
    """The land with one more cell all round, and the fields and painted colours that it has."""

    terrain: TerrainSettings
    padded: Heightfield
    facts: TerrainFacts
    field: Callable[[str], Floats | None]
    painted: Callable[[], Floats | None] = lambda: None
    printed: Callable[[], PrintPart | None] = lambda: None  # an object's mesh, in metres
    # A species' variants, where the user has chosen them. One with no surface is None.
    own_models: Callable[[str], Sequence[OwnModel | None] | None] = lambda _species: None
    own_layers: tuple[str, ...] = ()  # those that wear a material of the user's
    scale: tuple[float, ...] = (1, 1, 1)
    before_scale: TerrainMaps | None = None

    @staticmethod
    def of(terrain: TerrainSettings) -> TerrainMaps:
        @cache
        def field(name: str) -> Floats | None:
            padded, _ = finish(shape_land(terrain, frozenset({name})))
            return padded.inset(1).fields.get(name)

        return TerrainMaps(terrain, *finish(shape_land(terrain)), field)

    def scaled(self, scale: tuple[float, ...]) -> TerrainMaps:
        """A negative factor mirrors it, and then it is no longer the place that it was."""
        if scale == (1, 1, 1):
            return self
        facts, up, mirrored = self.facts.copy(), scale[2], _mirroring(scale)
        ends = np.multiply(facts["spacing"], np.subtract(facts["grid"], 1)) + facts["south_west"]
        west, south = (np.array([facts["south_west"], ends]) * scale[:2]).min(axis=0).tolist()
        east, north = (np.abs(scale[:2]) * facts["spacing"]).tolist()
        facts["south_west"], facts["spacing"] = (west, south), (east, north)
        facts["lowest"], facts["highest"] = sorted((facts["lowest"] * up, facts["highest"] * up))
        bottom, top = sorted(end * up for end in facts["span"])
        facts["span"], facts["sea_level"] = (bottom, top), facts["sea_level"] * up
        facts["size"] *= abs(scale[0])
        if (place := facts.pop("map", None)) and min(scale) > 0:
            facts["map"] = place = place.copy()
            place["height_scale"] *= up
        heights = self.padded.heights[mirrored] * np.float32(up)
        padded = Heightfield(heights, (west - east, south - north), (east, north))

        def field(name: str) -> Floats | None:
            return None if (grid := self.field(name)) is None else grid[mirrored]

        return replace(
            self, padded=padded, facts=facts, field=field, scale=scale, before_scale=self
        )

    @property
    def unscaled(self) -> TerrainMaps:
        """What the ground looks like, and what grows on it, are decided in the object's space."""
        return self.before_scale or self

    def mirrored(self, grid: Floats) -> Floats:
        """A grid of the `unscaled` land, as it lies on this."""
        return grid[_mirroring(self.scale)]

    @property
    def land(self) -> Heightfield:
        return self.padded.inset(1)

    @cached_property
    def surveyed(self) -> Heightfield:
        """`padded`, with the fields that decide its ground."""
        found = {name: self.field(name) for name in site.FIELDS}
        fields = {name: np.pad(grid, 1) for name, grid in found.items() if grid is not None}
        return replace(self.padded, fields=fields)

    @property
    def lowest(self) -> float:
        return self.facts["lowest"]

    @property
    def relief(self) -> float:
        return self.facts["highest"] - self.lowest

    @property
    def has_sea(self) -> bool:
        return self.facts["sea_level"] > self.facts["span"][0]

    @property
    def tile_size(self) -> tuple[float, float]:
        """East and north."""
        rows, columns = (count - 1 for count in self.land.heights.shape)
        parts = self.tiles_a_side
        return self.land.spacing[0] * columns / parts, self.land.spacing[1] * rows / parts

    @property
    def tiles_a_side(self) -> int:
        """Those that the land holds, which is one if a tile was chosen."""
        return 1 if self.terrain.tile else self.terrain.tiles

    @property
    def tile_shape(self) -> tuple[int, int]:
        rows, columns = ((count - 1) // self.tiles_a_side + 1 for count in self.land.heights.shape)
        return rows, columns

    def tiles(self) -> list[tuple[int, int]]:
        sides = range(self.tiles_a_side)
        return [(column, row) for row in sides for column in sides]

    def tile_of(self, grid: Floats, column: int, row: int) -> Floats:
        rows, columns = self.tile_shape
        return grid[row * (rows - 1) :, column * (columns - 1) :][:rows, :columns]

    def sixteen_bits(self, heights: Floats, full_scale: int = 65535) -> Floats:
        """Whole numbers, with the world's range as `full_scale`. Engines take that to be 65536."""
        steps = heights - np.float32(self.lowest)
        steps *= np.float32(full_scale / (self.relief or 1))
        return np.rint(steps, out=steps).clip(0, 65535, out=steps)

    def _fraction(self, name: str) -> Floats | None:
        return None if (grid := self.field(name)) is None else grid.clip(0, 1)

    def flow(self) -> Floats:
        if (flow := self._fraction("flow")) is not None:
            return flow
        return resampled(finish(flow_over(self.land)), *self.land.heights.shape)

    def normal_map(self) -> Floats:
        """Red is east and green north, as in OpenGL."""
        return normals(self.padded.heights, self.land.spacing) * np.float32(0.5) + np.float32(0.5)

    def slope_map(self) -> Floats:
        """As a fraction of a right angle."""
        return np.arcsin(steepness(self.padded.heights, self.land.spacing)) * np.float32(2 / np.pi)

    @cached_property
    def occlusion(self) -> Floats:
        return ambient_occlusion(self.land)

    def road_map(self) -> Floats:
        road = self._fraction("road")
        return np.zeros_like(self.land.heights) if road is None else road

    def water_map(self) -> Floats:
        """1 under the sea, lakes and rivers."""
        is_wet = self.land.heights < self.facts["sea_level"]
        for name in ("water_depth", FLAT_WATER):
            if (grid := self.field(name)) is not None:
                is_wet |= grid > 0
        return is_wet.astype(np.float32)

    def erosion_map(self, name: str) -> tuple[Floats, float]:
        """`wear` or `deposit` as a fraction of the world's greatest, and that in metres."""
        if (grid := self.field(name)) is None:
            return np.zeros_like(self.land.heights), 0
        most = float(grid.max())
        if self.terrain.tile:
            whole = TerrainMaps.of(self.terrain.replace(tile=None)).field(name)
            most = most if whole is None else float(whole.max())
        return (grid / np.float32(most or 1)).clip(0, 1), most * abs(self.scale[2])

    def colour_map(self) -> Floats:
        """sRGB."""
        return to_srgb(self.colours[..., :3])

    @cached_property
    def colours(self) -> Floats:
        """Linear, as the vertices have them."""
        if self.before_scale:
            return self.mirrored(self.before_scale.colours)
        if (painted := self.painted()) is not None:
            return painted
        terrain, (rows, columns) = self.terrain, self.land.heights.shape
        if terrain.has_biome:
            layers = finish(ground.grid_layers(terrain, self.facts, self.surveyed))
            colours = layers[COLOUR].reshape(rows, columns, 4)
        else:
            colours = paint_roads(terrain, self._looked_up(Palette.colours), self._fraction("road"))
        u, v = np.linspace(0, 1, columns), np.linspace(0, 1, rows)[:, None]
        return overpainted(terrain, self.facts, colours, self.field(FLAT_WATER), u, v)

    @cached_property
    def _ground(self) -> ground.Ground:
        return ground.bake(self.terrain, self.facts, self.surveyed)

    def roughness_map(self) -> Floats:
        if self.terrain.has_biome and not self.terrain.drape:
            return self.mirrored(self.unscaled._ground.roughness)
        return np.full_like(self.land.heights, PLAIN_ROUGHNESS)

    @property
    def layers(self) -> tuple[str, ...]:
        return ground.LAYERS if self.terrain.has_biome else tuple(SPLAT)

    @cached_property
    def weights(self) -> Floats:
        """(rows, columns, layers), adding up to one."""
        own = self.unscaled
        weights = own._ground.weights if self.terrain.has_biome else own._looked_up(Palette.cover)
        return self.mirrored(weights)

    def splat_weights(self) -> Floats:
        shares = [[name in each for each in SPLAT.values()] for name in self.layers]
        return self.weights @ np.array(shares, np.float32)

    def _looked_up(self, table: Callable[..., Floats]) -> Floats:
        land, flow = self.land, self._fraction("flow")
        palette = Palette(self.terrain, self.facts, flow is not None)
        return table(palette, land.heights, steepness(self.padded.heights, land.spacing), flow)


def _mirroring(scale: tuple[float, ...]) -> Any:
    return np.s_[:: -1 if scale[1] < 0 else 1, :: -1 if scale[0] < 0 else 1]


def in_eight_bits(weights: Floats) -> Floats:
    """Weights along the last axis, rounded so that they add up to exactly 255 in a file."""
    rounded, total, done = np.empty_like(weights), np.float32(0), np.float32(0)
    for layer in range(weights.shape[-1]):
        total = total + weights[..., layer] * np.float32(255)
        rounded[..., layer] = (running := np.rint(total)) - done
        done = running
    return rounded * np.float32(1 / 255)

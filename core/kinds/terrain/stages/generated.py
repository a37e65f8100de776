"""Generated land before erosion, in units of its height: diamond-square, ridged and sunk at sea.

Each value depends on its place alone, so any window of any level can be made by itself.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....arrays import Floats, smoothstep
from ....hashing import noise
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps, chunks, finish
from ..diamond_square import diamond_square, noise_strength
from ..settings import TerrainSettings
from .stage import WorldStage

# Land is scaled by its range at this level, so that resolution cannot change its scale.
RANGE_LEVEL = 8
RANGE_POINTS = range(2**RANGE_LEVEL + 1)
MARGIN = 4  # points, for the slopes at the edge
KEPT_POINTS = range(-MARGIN, len(RANGE_POINTS) + MARGIN)
SEA_DEPTH = 0.16  # that the sea floor levels off towards
SHORE_ROUGHNESS = 0.9
FLOOR_WIDTH, WALL_WIDTH = 0.04, 0.22  # of a canyon, on either side, in half sizes


def _range_of(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())


@dataclass(frozen=True)
class _Generator:
    seed: int
    roughness: float
    ridges: float
    falloff: str
    wrap: bool
    volcano: float
    crater: float
    canyon: float

    def at(self, level: int, rows: range, columns: range) -> Steps[Floats]:
        """At RANGE_LEVEL the values run from 0 to 1; with a falloff, 0 is the shore."""
        field = self._sampled(level, rows, columns)
        if field is None:
            field = yield from self._ridged(level, rows, columns)
        low, high = self._field_range
        field = field - np.float32(low)
        field *= np.float32(1 / (high - low))
        y, x = (np.array(places) / 2 ** (level - 1) - 1 for places in (rows, columns))
        if self.volcano:
            field = self._with_cone(field, x, y[:, None])
        if self.canyon:
            field = self._with_canyon(field, x, y[:, None])
        if self.falloff == "none":
            return field
        bays = yield from diamond_square(
            self.seed + 2**31, SHORE_ROUGHNESS, level, columns, rows, self.wrap
        )
        for band in chunks(len(rows), 60_000 // len(columns)):
            field[band] = self._sunk(field[band], bays[band], x, y[band, None])
            yield 0.0
        return field

    @cached_property
    def extremes(self) -> tuple[float, float]:
        if self.falloff == "none" and not (self.volcano or self.canyon):
            return 0, 1
        return _range_of(finish(self.at(RANGE_LEVEL, RANGE_POINTS, RANGE_POINTS)))

    def unseen_detail(self) -> float:
        """How far the levels finer than RANGE_LEVEL may carry land past its `extremes`."""
        low, high = self._field_range
        levels = range(RANGE_LEVEL + 1, 32)
        roughness = self.roughness if self.falloff == "none" else max(self.roughness, 0.7)
        return 3 * sum(noise_strength(roughness, level) for level in levels) / (high - low)

    def _ridged(self, level: int, rows: range, columns: range) -> Steps[Floats]:
        field = yield from diamond_square(
            self.seed, self.roughness, level, columns, rows, self.wrap
        )
        if self.ridges:
            # Folding the field down at one height leaves a crest along that contour.
            field = field - np.maximum(field, 0) * np.float32(2 * self.ridges)
        return field

    @cached_property
    def _kept(self) -> Floats:
        return finish(self._ridged(RANGE_LEVEL, KEPT_POINTS, KEPT_POINTS))

    def _sampled(self, level: int, rows: range, columns: range) -> Floats | None:
        """A level holds every point of the coarser ones, which thus need no work of their own."""
        if level > RANGE_LEVEL:
            return None
        step = 2 ** (RANGE_LEVEL - level)
        ends = [(each[0] * step, each[-1] * step) for each in (rows, columns)]
        if any(end not in KEPT_POINTS for pair in ends for end in pair):
            return None
        return self._kept[tuple(slice(a + MARGIN, b + MARGIN + 1, step) for a, b in ends)]

    @cached_property
    def _field_range(self) -> tuple[float, float]:
        return _range_of(self._kept[MARGIN:-MARGIN, MARGIN:-MARGIN])

    def _with_cone(self, field: Floats, x: Floats, y: Floats) -> Floats:
        """A stratovolcano's flanks steepen up to the rim of its crater."""
        out = np.sqrt(np.float32(x * x) + np.float32(y * y))
        out = np.maximum(out, np.float32(2.8 * self.crater) - np.float32(0.4) * out)
        slope = np.maximum(1 - out * (np.float32(0.8) + np.float32(0.3) * field), 0)
        cone = slope * slope * (slope + 1) * np.float32(0.45) + field * np.float32(0.1)
        return field + (cone - field) * np.float32(self.volcano)

    def _with_canyon(self, field: Floats, x: Floats, y: Floats) -> Floats:
        """Incised meanders that fall from west to east through a plateau, with side canyons."""
        first, second, third = np.pi * noise(self.seed, 61, np.arange(3))
        phase = 5.2 * x + first + 0.8 * np.sin(2.1 * x + second)
        course = 0.15 * np.sin(phase) + 0.16 * np.sin(1.7 * x + third)
        across = np.abs(y - course) / np.hypot(1, 0.7 * np.cos(phase))
        spurs = value_noise(self.seed + 61, x, y, 0.2, 4)
        forks = np.abs(value_noise(self.seed + 62, 1.6 * x, 0.6 * y, 0.55, 2) + 0.12 * spurs)
        rise = smoothstep((across * (1 + 0.45 * spurs) - FLOOR_WIDTH) / WALL_WIDTH)
        rise *= smoothstep(0.3 + 2.6 * forks + 0.9 * across) ** 1.5
        floor = 0.03 * (1 - x) + 0.1 * np.minimum(across, FLOOR_WIDTH) + 0.01 * field
        cut = floor + (0.65 + 0.35 * field - floor) * rise
        return field + (cut - field).astype(np.float32) * np.float32(self.canyon)

    def _sunk(self, field: Floats, bays: Floats, x: Floats, y: Floats) -> Floats:
        """`x` and `y` run from -1 to 1 across the land."""
        if self.wrap:
            x, y = ((places + 1) % 2 - 1 for places in (x, y))
        if self.falloff == "island":
            out = np.sqrt(np.float32(x * x) + np.float32(y * y))
        else:
            out = np.float32(np.abs(y) if self.wrap else np.maximum(0.4 - 0.6 * y, 0))
        # The bays fade towards the middle and the edge, which are thus always land and sea.
        sway = bays * np.float32(0.75) + (np.float32(0.5) - field) * np.float32(1.2)
        out = out + sway * np.maximum(out * (1 - out), 0)
        inland = 1 - out * np.float32(1 / 0.8)
        shelf = inland * np.float32(2.2)
        shelf = shelf / np.sqrt(1 + shelf * shelf)
        swell = np.float32(0.55) + np.float32(0.45) * np.minimum(inland, 1)
        land = shelf * (np.float32(0.1) + np.maximum(field, 0) * swell)
        sea = inland / (1 - np.minimum(inland, 0) * np.float32(0.35 / SEA_DEPTH)) * np.float32(0.35)
        return np.where(inland > 0, land, sea)


def run(terrain: TerrainSettings, _nothing: HeightSource) -> Steps[HeightSource]:
    land = _Generator(
        terrain.seed,
        terrain.roughness,
        terrain.ridges,
        terrain.falloff,
        terrain.wrap,
        terrain.volcano,
        terrain.crater_radius,
        terrain.canyon,
    )
    (low, high), unseen = land.extremes, land.unseen_detail()

    def read(window: Window) -> Steps[Heightfield]:
        """A lattice that is not a power of two is resampled from the next one up."""
        cells = window.cells[0]
        level = (cells - 1).bit_length()
        own = 2**level
        rows, columns = (
            each if own == cells else range(each[0] * own // cells, each[-1] * own // cells + 2)
            for each in (window.rows, window.columns)
        )
        heights = yield from land.at(level, rows, columns)
        if own != cells:
            heights = window.sampled(heights, (own, own), (rows.start, columns.start))
        if not terrain.is_eroded:  # tiles promise this range
            heights.clip(low - unseen, high + unseen, out=heights)
        return window.placed((1, 1), heights)

    yield 0.0
    return HeightSource(read, (low, high), unseen=unseen)


STAGE = WorldStage(
    run,
    settings=(
        "seed",
        "roughness",
        "ridges",
        "falloff",
        "wrap",
        "volcano",
        "crater_radius",
        "canyon",
        "is_eroded",
    ),
    when=lambda terrain: not terrain.source,
)

"""Tilted beds of hard and soft rock, which wear into cliffs, ledges and slopes of scree.

Where erosion keeps pace everywhere, each bed stands at a slope of its own, so the land is first
taken to that steady state. Streams then cut the soft beds quickly and the hard ones hardly at all,
and the soft ones slump.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ....arrays import Floats, smoothstep
from ....hashing import noise
from ....heightfield.grids import blurred, dilated, gradient_size
from ....heightfield.heightfield import Heightfield
from ....heightfield.processes import stream_power
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps, chunks
from ..settings import TerrainSettings
from .stage import WorldStage

DEFAULT_BEDS = 6  # in the height
MAX_BEDS = 1000  # after so many, the same ones come round again
MAX_CELLS, RETREAT_CELLS = 512, 256
CLIFF = 3.5  # the rise over run of a hard bed
STEPS, RATE = 2, 0.1


class _Beds:
    """Each is soft below and hard on top. A place counts them, with a fraction for the way up."""

    def __init__(self, terrain: TerrainSettings, thickness: float, size: float) -> None:
        self.seed, self.thickness, self.size = terrain.seed, thickness, size
        dip, bearing = math.tan(math.radians(terrain.bed_dip)), math.radians(terrain.bed_direction)
        self.tilt = dip * math.sin(bearing), dip * math.cos(bearing)
        self.numbers = np.arange(MAX_BEDS + 1)
        shift = noise(self.seed, 501, self.numbers % MAX_BEDS) * (self.numbers % MAX_BEDS > 0)
        self.floors = self.numbers + 0.35 * shift

    @cached_property
    def hard(self) -> Floats:
        """The part of each bed that is."""
        return (0.47 + 0.22 * noise(self.seed, 502, self.numbers)).astype(np.float32)

    def places(self, land: Heightfield) -> tuple[Floats, Floats, Floats]:
        """The way up its bed, and that bed's hard part and its thickness."""
        x, y = land.x, land.y
        place = (land.heights + x * self.tilt[0] + y * self.tilt[1]) / self.thickness
        place += 0.12 * value_noise(self.seed + 1, x, y, self.size / 4, 2)
        place = np.interp(place % MAX_BEDS, self.floors, self.numbers)
        bed = place.astype(np.intp)
        thickness = (np.diff(self.floors) * self.thickness).astype(np.float32)
        bed, up = bed % MAX_BEDS, (place - bed).astype(np.float32)
        return up, self.hard[bed], thickness[bed]


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    (low, high), size = source.span, max(source.extent)
    thickness = terrain.bed_thickness or (source.extremes[1] - source.extremes[0]) / DEFAULT_BEDS
    if not thickness:
        return source
    beds = _Beds(terrain, thickness, size)
    bounds = low - source.unseen, high + source.unseen

    def exposed(land: Heightfield) -> Floats:
        part = np.full_like(land.heights, terrain.beds)
        if "deposit" in land.fields:  # sediment buries the ledges
            part *= 1 - smoothstep(land.fields["deposit"] / (0.3 * thickness))
        if terrain.has_shore:  # and the shore stays where it is
            part *= smoothstep(land.heights / (0.5 * thickness))
        return part

    def steady(land: Heightfield, slope: Floats) -> Floats:
        joints = value_noise(terrain.seed + 4, land.x, land.y, size / 45, 4)
        up, hard, thick = beds.places(land)
        # A ledge, then scree that steepens up to the foot of the cliff, then a bare top.
        in_a_metre = slope / thick  # the way up a bed, for each metre on the map
        foot = 0.72 + (joints * in_a_metre * np.float32(0.006 * size)).clip(-0.08, 0.08)
        face = (in_a_metre * hard * thick * np.float32(1 / CLIFF)).clip(1e-4, 0.18)
        scree = np.minimum(up / foot, 1)
        worn = (1 - hard) * scree * (0.1 + 0.9 * scree) + 0.04 * hard * up
        worn += 0.96 * hard * smoothstep((up - foot) / face)
        return (land.heights + (worn - up) * thick * exposed(land)).clip(*bounds)

    overview = Window.over(source.extent, RETREAT_CELLS)
    coarse = yield from source.read(overview.wanting(["deposit"]))
    slopes = blurred(blurred(gradient_size(coarse.heights) / np.float32(coarse.spacing[0])), 2)
    retreated = source
    if terrain.is_eroded:
        retreated = source.plus(_retreat(coarse.heights) * exposed(coarse))

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from retreated.read(window.wanting(("deposit",)))
        heights, slope = np.empty_like(land.heights), window.sampled(slopes, overview.cells, (0, 0))
        for band in chunks(len(heights), 100_000 // heights.shape[1]):
            heights[band] = steady(land.within((band, slice(0, None))), slope[band])
            yield 1.0
        return land.changed(heights)

    world = replace(retreated, read=read)
    if not terrain.is_eroded:
        return world
    land = yield from read(Window.over(source.extent, min(max(source.cells), MAX_CELLS)))
    up, hard, _ = beds.places(land)
    soft = 1 - 0.92 * smoothstep((up - 1 + hard) * 8 + 0.5) * smoothstep((1.02 - up) * 50)
    worn = yield from _differential_erosion(terrain, land, soft * exposed(land))
    return world.plus(worn.clip(*bounds) - land.heights)


def _retreat(heights: Floats) -> Floats:
    """Cliffs retreat along a broad front, which takes pinnacles and thin spurs with it."""
    opened = blurred(dilated(-dilated(-heights, 1), 1))
    return blurred(opened) - heights


def _differential_erosion(
    terrain: TerrainSettings, land: Heightfield, soft: Floats
) -> Steps[Floats]:
    heights, rain = land.heights, np.ones_like(land.heights)
    rates, aspect = (
        soft * np.float32(2 * RATE * terrain.erosion_used),
        land.spacing[1] / land.spacing[0],
    )
    y, x = (np.arange(count) for count in heights.shape)
    grain = noise(terrain.seed, 503, y[:, None], x) * np.float32(0.3)
    heights = heights + np.minimum(gradient_size(heights), land.spacing[0]) * grain * soft
    for step in range(STEPS):
        heights, *_ = yield from stream_power(
            heights, rates, rain, aspect, terrain.seed + step, None, None
        )
    return heights + (blurred(heights) - heights) * soft * np.float32(0.3)


STAGE = WorldStage(
    run,
    settings=(
        *("beds", "bed_thickness", "bed_dip", "bed_direction"),
        *("seed", "has_shore", "is_eroded", "erosion_used"),
    ),
    when=lambda terrain: terrain.beds,
    cached=True,
    cached_reads=True,
)

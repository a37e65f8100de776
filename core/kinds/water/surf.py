"""The surf formula, for shaders, Geometry Nodes and numpy alike.

As the water shoals, the sum of deep-water waves hands over to one train whose crests follow the
swell's travel time. It grows by Green's law and leans forward until its height is 0.78 of the depth
(McCowan). Then it breaks, dwindles to a bore, and runs up the beach as swash.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...fields.formula import NUMPY, Maths, Value
from ...heightfield.grids import sampled
from .depths import DepthMap
from .jonswap import GRAVITY
from .wave_time import turned

BREAKER_INDEX = 0.78
RUN_UP = 0.24  # of the waves' height
MAX_LEAN = 0.7  # the most by which a breaker's face is compressed, so that it never folds
HIGHEST = 1.6  # of the waves' height: no crest is higher
# Three slow waves of height and timing make the sets, and have each crest peel along its length.
SET_WAVES = 4.3
SETS_EAST, SETS_NORTH = (3.1, -6.3, 14.9), (2.6, 5.2, -8.3)  # radians a deep-water wavelength
SET_HEIGHTS, SET_DELAYS = (0.22, 0.15, 0.07), (0.07, 0.035, 0.012)


class Swell(NamedTuple):
    height: Value  # in the open
    frequency: Value
    cell: Value  # of the mesh, which can show no face narrower than a few


class Shore(NamedTuple):
    """What the maps hold at a place of rest."""

    depth: Value  # negative over land
    approach: Value  # the travel time's slope east and north, and the travel time
    exposure: Value


class Surf(NamedTuple):
    offset: Value
    slope: Value
    compression: Value  # xx, yy and xy, as for a Gerstner wave
    damping: Value  # the fraction of the deep-water waves that is lost
    age: Value  # periods since the crest passed; negative on its face
    front: Value  # periods from the foot of the face to the crest
    breaking: Value  # the height over that at which it breaks
    drift: Value  # how far the swash has carried the foam
    run_up: Value  # the height that the swash reaches


def surf(m: Maths, rest: Value, shore: Shore, swell: Swell, fraction: Value, period: Value) -> Surf:
    length = GRAVITY / math.tau / (swell.frequency * swell.frequency)
    phase, gradient, size = _phase(m, rest / length, shore, swell, fraction, period, length)
    pace = m.max(m.length(gradient), 1e-6)  # periods in a metre
    depth, height = m.max(shore.depth, 1e-6), swell.height * shore.exposure * size

    shoaled = height * m.power(m.multiply_add(depth / length, 8 * math.pi, 0.15), -0.25)
    breaking = shoaled / (depth * BREAKER_INDEX)
    steep, spent = m.smoothstep(0.25, 1.0, breaking), m.smoothstep(1.0, 1.9, breaking)
    ashore, near = m.smoothstep(3.0, 12.0, breaking), m.smoothstep(0.28, 0.07, depth / length)
    run_up = height * RUN_UP
    bore = m.multiply_add(m.multiply_add(spent, -0.38, BREAKER_INDEX), depth, run_up)
    tall = m.min(shoaled, bore) * near

    front = m.dot(m.vector(steep, spent, ashore), (-0.33, -0.04, 0.12)) + 0.47
    front = m.clamp(swell.cell * pace * 4.0, front, 0.5)
    peaked = m.dot(m.vector(steep, spent, ashore), (2.0, -1.4, -0.6)) + 1.0
    shape, rate = _profile(m, phase, front, peaked)
    root = m.sqrt(peaked)
    mean = m.multiply_add(ashore, -0.4, 0.5) / root

    # The crest is thrown ahead of its foot, the way that the wave goes.
    lean = m.min(tall * steep, front * (MAX_LEAN / 1.6) / (root * pace)) * (1.0 - ashore)
    onward = gradient / -pace
    east, north, _ = m.parts(onward)
    kept = m.multiply_add(near, -0.7, 1.0) * m.smoothstep(0.0, swell.height * 1.5 + 1e-4, depth)
    return Surf(
        offset=m.multiply_add(onward, lean * shape, m.vector(0.0, 0.0, tall * (shape - mean))),
        slope=gradient * (tall * rate),
        compression=m.vector(east, north, east)
        * m.vector(east, north, north)
        * (lean * rate * pace),
        damping=1.0 - kept * shore.exposure,
        age=phase - front,
        front=front,
        breaking=breaking,
        drift=onward * (shape * height * spent * 1.3),
        run_up=run_up,
    )


def _phase(
    m: Maths,
    place: Value,
    shore: Shore,
    swell: Swell,
    fraction: Value,
    period: Value,
    length: Value,
) -> tuple[Value, Value, Value]:
    """From 0 at the foot of a wave to 1 at the next; its gradient; and the wave's relative size."""
    x, y, _ = m.parts(place)
    delay = m.parts(shore.approach)[2] * swell.frequency
    sets = (turned(m, swell.frequency / SET_WAVES, fraction, period) - delay / SET_WAVES) * math.tau
    column = m.vector
    angles = m.multiply_add(column(*SETS_EAST), x, column(1.0, 1.0, 2.0) * sets)
    angles = m.multiply_add(column(*SETS_NORTH), y, angles)
    sines, wobble = m.sin(angles), m.dot(m.cos(angles), SET_DELAYS)
    east, north = (m.dot(sines, np.multiply(SET_DELAYS, each)) for each in (SETS_EAST, SETS_NORTH))
    slowness = shore.approach * column(-1.0, -1.0, 0.0)
    return (
        m.fract(turned(m, swell.frequency, fraction, period) - delay + wobble),
        slowness * swell.frequency - m.vector(east, north, 0.0) / length,
        m.dot(sines, SET_HEIGHTS) + 1.0,
    )


def _profile(m: Maths, phase: Value, front: Value, peaked: Value) -> tuple[Value, Value]:
    """A wave from 0 to 1, which rises during `front` and then falls, and its derivative."""
    is_rising = m.less(phase, front)
    rate = math.pi / (front + is_rising - 1.0)
    angle = (phase + is_rising - 1.0) * rate
    wave = m.max(m.multiply_add(m.cos(angle), -0.5, 0.5), 1e-6)
    shape = m.power(wave, peaked)
    return shape, shape / wave * peaked * m.sin(angle) * rate * 0.5


@dataclass(frozen=True, eq=False)
class Coast:
    """The maps, read as a linear Image Texture reads them, and the swell that meets them."""

    bed: DepthMap
    approach: Floats  # (4, rows, columns)
    swell: Swell

    def surf(self, rest: Floats, fraction: float, period: float) -> Surf:
        """At (2, n) places of rest."""
        share = (rest - self.bed.south_west[:, None]) / self.bed.extent[:, None]
        (depth,) = _read(self.bed.depths[None], share)
        *approach, exposure = _read(self.approach, share)
        shore = Shore(depth.astype(float), np.array(approach, float), exposure)
        swell = self.swell._replace(frequency=np.float32(self.swell.frequency))
        times = np.float32(fraction), np.float32(period)
        return surf(NUMPY, NUMPY.vector(rest[0], rest[1], 0.0), shore, swell, *times)


def _read(grids: Floats, share: Floats) -> list[Floats]:
    side = grids.shape[-1]
    columns, rows = (share * side - 0.5).clip(0, side - 1).astype(np.float32)
    return [sampled(grid, rows, columns) for grid in grids]

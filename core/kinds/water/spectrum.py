"""From settings to the single waves whose sum is the sea.

Lengths and directions are spread evenly and then jittered, so that no two waves keep step. Crests
fold where the sideways motion compresses the surface to nothing; it is scaled so that it cannot,
even if every crest should meet.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...hashing import noise
from . import jonswap
from .jonswap import GRAVITY, SeaState
from .settings import WaterSettings, WaveTrain

MAX_COMPRESSION = 0.92
MAX_SWAY = 2.0  # a particle's sideways travel over its vertical travel, at full steepness
GOLDEN = (math.sqrt(5) - 1) / 2
# Octaves on either side of the length that was set.
TIDE_OCTAVES, WAVE_OCTAVES = (-1.0, 0.7), (-2.6, 0.9)


@dataclass(frozen=True, eq=False)
class Waves:
    """Each array has a last axis of one entry for each wave."""

    numbers: Floats  # (2, waves): radians for each metre east and north
    phases: Floats
    amplitudes: Floats  # metres up and down
    sways: Floats  # metres to and fro

    @property
    def wavenumbers(self) -> Floats:
        return np.hypot(*self.numbers)

    def vectors(self) -> tuple[Floats, Floats]:
        """The `k_phase` and `motion` of the formula, each (3, waves) float32 as nodes hold them."""
        hertz = np.sqrt(GRAVITY * self.wavenumbers) / math.tau  # as on deep water
        return (
            np.array([*self.numbers, self.phases], np.float32),
            np.array([self.sways / self.wavenumbers, self.amplitudes, hertz], np.float32),
        )

    def max_compression(self) -> float:
        """The most that the surface can shrink in any direction, as a fraction of its length."""
        together = (self.numbers * self.sways / self.wavenumbers) @ self.numbers.T
        return float(np.linalg.eigvalsh(together)[-1])

    def unfolded(self) -> Waves:
        excess = max(self.max_compression() / MAX_COMPRESSION, 1)
        return replace(self, sways=self.sways / excess)

    def rms_compression(self) -> float:
        """The standard deviation of the fraction of its area that the surface loses."""
        return math.hypot(*self.sways * self.wavenumbers) / math.sqrt(2)

    def low_passed(self, radius: float) -> Waves:
        """As a hull of this size responds to them: it spans the short ones, which cancel out."""
        fraction = np.exp(-((self.wavenumbers * radius) ** 2) / 8)
        return replace(self, amplitudes=self.amplitudes * fraction, sways=self.sways * fraction)


def long_count(components: int) -> int:
    """How many of the waves, from the first, are tides."""
    return max(components // 4, 1)


def spectrum(water: WaterSettings) -> Waves:
    if state := water.sea_state:
        return _wind_waves(water, state)
    tides = long_count(water.components)
    trains = [
        _train(water, water.tides, ord("t"), tides, TIDE_OCTAVES, fan=0.5),
        _train(water, water.small_waves, ord("w"), water.components - tides, WAVE_OCTAVES, fan=1),
    ]
    columns = zip(*(vars(train).values() for train in trains), strict=True)
    return Waves(*(np.concatenate(column, axis=-1) for column in columns)).unfolded()


def _train(
    water: WaterSettings,
    train: WaveTrain,
    stream: int,
    count: int,
    octaves: tuple[float, float],
    fan: float,
) -> Waves:
    height, length, steepness, direction = train
    order = np.arange(count)
    jitter, stray, phase = noise(water.seed, stream, np.arange(3)[:, None], order).astype(float)
    octave = np.interp((order + 0.5 + 0.4 * jitter) / count, (0, 1), octaves)
    aside = _scattered(stray)
    if count == 1:
        octave, aside = np.zeros(1), np.zeros(1)
    width = math.pi * water.spread ** (1 / fan)
    heading = math.radians(direction) + width * aside * (0.5 + 0.5 * aside**2)

    # Shorter waves are all about as steep as each other; longer ones tail off.
    weights = 2 ** -np.abs(0.9 * octave)
    return _waves(length * 2**octave, heading, math.pi * phase, weights, height, steepness)


def _wind_waves(water: WaterSettings, state: SeaState) -> Waves:
    order = np.arange(water.components)
    jitter, stray, phase = noise(water.seed, ord("j"), np.arange(3)[:, None], order).astype(float)
    frequencies, energies = jonswap.bands(0.5 + 0.4 * jitter)
    aside = jonswap.headings(frequencies, 0.98 * _scattered(stray))
    aside -= aside @ energies  # so that the sea as a whole runs with the wind
    heading = math.radians(water.wind_direction) + 2 * water.spread * aside
    lengths, height = state.peak_length / frequencies**2, state.significant_height
    return _waves(lengths, heading, math.pi * phase, np.sqrt(energies), height, water.choppiness)


def _scattered(stray: Floats) -> Floats:
    """From -1 to 1. Steps of the golden ratio keep waves of like length far apart in direction."""
    return 2 * ((np.arange(len(stray)) * GOLDEN + 0.1 * stray) % 1) - 1


def _waves(
    lengths: Floats,
    heading: Floats,
    phases: Floats,
    weights: Floats,
    height: float,
    steepness: float,
) -> Waves:
    numbers = math.tau / lengths * np.array([np.cos(heading), np.sin(heading)])
    # The height is the oceanographer's significant height: four standard deviations.
    amplitudes = weights * (height / 4 * math.sqrt(2) / math.hypot(*weights))
    sharpest = Waves(numbers, phases, amplitudes, MAX_SWAY * amplitudes).unfolded()
    return replace(sharpest, sways=sharpest.sways * steepness)

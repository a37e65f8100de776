"""The sea that a wind raises: the JONSWAP spectrum (Hasselmann et al., 1973).

Its height and period grow with the fetch until the sea is fully developed. Frequencies here are
multiples of the peak's.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats

GRAVITY = 9.80665
PEAK_ENHANCEMENT = 3.3
FULLY_DEVELOPED = 23_123  # the dimensionless fetch at which g·Hs/U² reaches 0.2433
MIN_WIND_SPEED = 0.5  # m/s: a lighter wind keeps this one's lengths, and only lowers its waves
LOWEST, HIGHEST = 0.65, 6.0  # these hold over 99% of the energy


@dataclass(frozen=True)
class SeaState:
    significant_height: float  # metres
    peak_period: float  # seconds

    @staticmethod
    def raised_by(wind_speed: float, fetch: float) -> "SeaState":
        speed = max(wind_speed, MIN_WIND_SPEED)
        reach = min(GRAVITY * fetch / speed**2, FULLY_DEVELOPED)
        height = 0.0016 * math.sqrt(reach) * wind_speed**2 / GRAVITY
        return SeaState(height, math.tau / 22 * reach ** (1 / 3) * speed / GRAVITY)

    @staticmethod
    def height_expression(speed: str, fetch: float) -> str:
        """The same height, for a driver."""
        limited, developed = math.sqrt(fetch / GRAVITY), math.sqrt(FULLY_DEVELOPED) / GRAVITY
        return f"0.0016 * {speed} * min({limited:.7g}, {developed:.7g} * {speed})"

    @property
    def peak_length(self) -> float:
        return GRAVITY * self.peak_period**2 / math.tau


def density(frequencies: Floats) -> Floats:
    """The spectrum's shape, to no scale."""
    widths = np.where(frequencies < 1, 0.07, 0.09)
    peak = PEAK_ENHANCEMENT ** np.exp(-(((frequencies - 1) / widths) ** 2) / 2)
    return frequencies**-5 * np.exp(-1.25 * frequencies**-4) * peak


def bands(within: Floats) -> tuple[Floats, Floats]:
    """A frequency for each band, `within` it from 0 to 1, and the band's fraction of the energy.

    Bands of equal energy would leave no short waves, and bands of equal ratio so few at the peak
    that they would make a pattern. These are half-way between the two.
    """
    frequencies = np.geomspace(LOWEST, HIGHEST, 2000)
    energy = np.cumsum(density(frequencies) * frequencies)
    energy = (energy - energy[0]) / np.ptp(energy)
    rank = (energy + np.linspace(0, 1, len(energy))) / 2
    edges = np.linspace(0, 1, len(within) + 1)
    chosen = np.interp(edges[:-1] + within / len(within), rank, frequencies)
    return chosen, np.diff(np.interp(edges, rank, energy))


def headings(frequencies: Floats, quantiles: Floats) -> Floats:
    """Radians off the wind, for quantiles from -1 to 1 of the sech² spreading of Donelan et al."""
    ratio = frequencies.clip(0.56, 1.6)
    sharpness = np.where(ratio < 0.95, 2.61 * ratio**1.3, 2.28 * ratio**-1.3)
    return np.arctanh(quantiles * np.tanh(sharpness * math.pi)) / sharpness

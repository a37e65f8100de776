"""The game's sounds, as mono samples from -1 to 1 at `rate` a second."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...hashing import noise
from .game import Event

LOOP = 8  # seconds
# Hertz, and swells in one loop. Each fits the loop a whole number of times, so it has no seam.
DRONE = ((55, 1), (82.5, 2), (110, 1), (110.375, 3), (165, 2), (247, 1), (329.625, 3))


def ambience(rate: int) -> Floats:
    """The engine's drone, which is played higher and louder with speed."""
    # It is all low notes, so few samples are worked out and the rest lie between them.
    time = np.linspace(0, LOOP, LOOP * 6000 + 1)
    chord = np.zeros(len(time))
    for index, (hertz, swells) in enumerate(DRONE):
        swell = 0.6 + 0.4 * np.sin(2 * np.pi * swells * time / LOOP + 2 * index)
        chord += np.sin(2 * np.pi * hertz * time) * swell / (2 + index)
    return _scaled(np.interp(np.arange(LOOP * rate) / rate, time, chord), 0.16)


def effect(event: Event, rate: int) -> Floats:
    match event:
        case Event.COIN:
            return _scaled(_chimes((988, 1319), 0.07, 0.45, rate), 0.35)
        case Event.OPENED:
            return _scaled(_chimes((330, 440, 554, 659, 880), 0.11, 1.1, rate), 0.35)
        case Event.WON:
            return _scaled(_chimes((440, 554, 659, 880, 659, 880, 1109, 1319), 0.17, 2, rate), 0.45)
        case Event.BOOST:
            return _scaled(_whoosh(1.1, rate), 0.3)
        case Event.WARNING:
            return _scaled(_chimes((740, 523, 740), 0.09, 0.16, rate), 0.25)
        case Event.BUMP:
            return _scaled(_thud(90, 0.2, 0.15, rate), 0.3)
        case Event.HIT:
            return _scaled(_thud(140, 0.6, 1, rate), 0.6)
        case Event.WRECKED:
            return _scaled(_thud(70, 2, 1.5, rate), 0.4)


def _fading(seconds: float, rate: int) -> tuple[Floats, Floats]:
    """Times, and a loudness that starts and ends at zero so that nothing clicks."""
    time = np.linspace(0, seconds, round(seconds * rate))
    return time, np.minimum(time / 0.004, 1) * (1 - time / seconds) ** 4


def _chimes(notes: Sequence[float], gap: float, seconds: float, rate: int) -> Floats:
    time, loudness = _fading(seconds, rate)
    stride = round(gap * rate)
    samples = np.zeros(len(time) + stride * (len(notes) - 1))
    for index, hertz in enumerate(notes):
        phase = (2 * np.pi * hertz * time).astype(np.float32)
        tone = np.sin(phase) + 0.3 * loudness * np.sin(2 * phase)
        samples[index * stride :][: len(time)] += tone * loudness
    return samples


def _thud(hertz: float, seconds: float, grit: float, rate: int) -> Floats:
    time, loudness = _fading(seconds, rate)
    falling = np.sin(2 * np.pi * hertz * time * (1 - 0.35 * time / seconds))
    knots = np.arange(round(seconds * 1800) + 1)
    return (falling + grit * np.interp(time * 1800, knots, noise(7, knots))) * loudness


def _whoosh(seconds: float, rate: int) -> Floats:
    """Noise that rises in pitch."""
    time = np.linspace(0, 1, round(seconds * rate))
    knots = np.arange(4001)
    rush = np.interp(500 * time + 3500 * time**2, knots, noise(5, knots))
    return rush * np.sqrt(time) * (1 - time) ** 2


def _scaled(samples: Floats, peak: float) -> Floats:
    return (samples * (peak / np.abs(samples).max())).astype(np.float32)

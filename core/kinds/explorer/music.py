"""The music: eight bars of pad, bass, arpeggio and drums, which loop without a seam."""

from functools import cache

import numpy as np

from ...arrays import Floats
from ...hashing import noise

RATE = 22050  # samples a second; it has no higher notes
SIXTEENTH = 2900  # samples, which makes 114 beats a minute
# A bar's bass note and its chord, in semitones above the key's A minor.
BARS = (
    *((0, (0, 3, 7, 10)), (0, (0, 3, 7, 14)), (-4, (0, 3, 7, 8)), (-4, (0, 3, 8, 12))),
    *((3, (3, 7, 10, 14)), (3, (3, 7, 10, 15)), (-2, (2, 5, 10, 12)), (-5, (2, 7, 10, 14))),
)
ARPEGGIO = (0, 2, 1, 3, 2, 1, 3, 2, 0, 2, 1, 3, 1, 2, 3, 2)
BASS = (0, 3, 6, 8, 11, 14)  # the sixteenths on which it plays
ECHO = 3 * SIXTEENTH


def music(rate: int, key: int = 0) -> Floats:
    """Mono samples from -1 to 1. `key` transposes it, in semitones."""
    lead, rest = np.zeros((2, len(BARS) * 16 * SIXTEENTH), np.float32)
    note = cache(_note)
    kick, hat = _drums()
    for bar, (bass, chord) in enumerate(BARS):
        start = bar * 16
        for pitch in chord:
            _add(rest, start, note(key + pitch + 12, 22, 0.5, 0.3), 0.11)
        for beat in BASS:
            _add(rest, start + beat, note(key + bass - 12, 3, 0.006, 1.6), 0.42)
        for beat, index in enumerate(ARPEGGIO):
            level = 0.2 if beat % 4 == 0 else 0.12
            _add(lead, start + beat, note(key + chord[index] + 24, 2, 0.004, 1.1), level)
        for beat in range(0, 16, 4):
            _add(rest, start + beat, kick, 0.5)
            _add(rest, start + beat + 2, hat, 0.07)
    mix = rest + lead + 0.45 * np.roll(lead, ECHO) + 0.2 * np.roll(lead, 2 * ECHO)
    places = np.arange(len(mix) * rate // RATE) * (RATE / rate)
    samples = np.interp(places, np.arange(len(mix) + 1), np.append(mix, mix[0]))
    return (samples * (0.3 / np.abs(samples).max())).astype(np.float32)


def _add(track: Floats, sixteenth: int, samples: Floats, level: float) -> None:
    """What runs past the end sounds at the start."""
    start = sixteenth * SIXTEENTH
    fitting = min(len(samples), len(track) - start)
    track[start : start + fitting] += level * samples[:fitting]
    track[: len(samples) - fitting] += level * samples[fitting:]


def _note(semitones: int, sixteenths: int, attack: float, brightness: float) -> Floats:
    """Frequency modulation that dies away with the note, as a plucked string's overtones do."""
    time = np.arange(sixteenths * SIXTEENTH, dtype=np.float32) / RATE
    phase = time * np.float32(2 * np.pi * 110 * 2 ** (semitones / 12))
    loudness = np.minimum(time / attack, 1) * (1 - time / time[-1]) ** 1.5
    return np.sin(phase + brightness * loudness * np.sin(phase)) * loudness


def _drums() -> tuple[Floats, Floats]:
    time = np.arange(2 * SIXTEENTH) / RATE
    fade = np.minimum(time / 0.002, 1) * (1 - time / time[-1]) ** 3
    kick = np.sin(2 * np.pi * (48 * time + 2.6 * (1 - np.exp(-35 * time)))) * fade
    return kick, np.diff(noise(3, np.arange(len(time) + 1))) * fade * np.exp(-45 * time)

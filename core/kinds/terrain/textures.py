"""The ground's detail, as pictures that tile.

Red and green hold the slope along each axis, so that the material needs no Bump node, which would
work everything out three times. Blue scales the layer's colour, and alpha is the height.
"""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, smoothstep
from ...hashing import noise
from ...heightfield.tileable import fractal_noise, voronoi, warped

MAX_SLOPE = 2  # what 0 and 1 stand for, either way
DIP = (0.031, 0.017)  # of the beds, east and north: level ones look ruled
SLOPE_GAIN = 4 * MAX_SLOPE  # of a picture's channels, at a `detail` of 1
Relief = tuple[Floats, Floats]  # heights in widths of the picture, and tones about 1


def _each(seed: int, numbers: np.ndarray) -> Floats:
    """A random value from -1 to 1 for each cell."""
    return noise(seed, np.arange(numbers.max() + 1)).take(numbers)


def _mottle() -> Relief:
    heights = fractal_noise(1, 512, 7, 1.45)
    return heights * 0.0012, 1 + 0.2 * fractal_noise(2, 512, 6, 1.25)


def _crag() -> Relief:
    """Blocks within blocks, each with its own tilt, parted by joints that open and close."""
    size, rough = 512, fractal_noise(3, 512, 5, 1.9)
    heights, tone = rough * 0.004, 1 + 0.13 * fractal_noise(4, size, 7, 1.05)
    opening = smoothstep(rough.T * 0.6 + 0.35)
    for seed, (columns, rows) in enumerate(((4, 2), (8, 8), (32, 16))):
        cells = voronoi(seed, size, columns, rows)
        tilt = _each(1, cells.number) * cells.x + 1.2 * _each(2, cells.number) * cells.y
        bevel = smoothstep(cells.edge * (size / columns / 5))
        joint = (1 - bevel) * np.roll(opening, 170 * seed, 0)
        heights += (tilt * 0.34 + 0.1 * _each(3, cells.number)) / columns - joint * 0.002
        tone *= (1 + 0.11 * _each(4, cells.number)) * (1 - joint * (0.6 - 0.17 * seed))
    shifts = fractal_noise(5, size, 6, 1.9) * 3
    return warped(heights, shifts, shifts.T), warped(tone, shifts, shifts.T)


def _beds() -> Relief:
    """Beds of uneven thickness and hardness, each cut across by its own joints."""
    size, places = 512, np.arange(512)
    starts_bed = noise(6, places) > np.where(np.sin(places * (6 * np.pi / size)) > 0.2, 0.72, 0.93)
    bed = (np.cumsum(starts_bed) % starts_bed.sum())[:, None]
    thickness = np.bincount(bed.ravel())[bed]
    starts_block = noise(7, bed, places) > 1 - 2 / (2.2 * thickness + 14)
    block = bed * size + np.cumsum(starts_block, 1) % np.maximum(starts_block.sum(1)[:, None], 1)
    parting = (starts_bed[:, None] * smoothstep(fractal_noise(8, size, 5, 1.5) + 0.9)).astype("f4")
    joint = np.maximum(parting, starts_block * np.float32(0.6))
    heights = 0.008 * noise(8, bed) + 0.004 * _each(9, block) - 0.002 * joint
    heights = (heights + np.roll(heights, 1, 0) + np.roll(heights, 1, 1)) / 3
    overhang = (np.roll(heights, -3, 0) - heights).clip(0, 0.006) * 70  # it shades what is below
    tone = (1 + 0.16 * noise(10, bed) + 0.09 * _each(11, block)) * (1 - 0.45 * joint - overhang)
    tone *= 1 + 0.1 * fractal_noise(12, size, 14, 1.3, stretch=0.15)  # streaks left by rain
    shifts = fractal_noise(13, size, 3, 1.9)
    return warped(heights, shifts * 2.2, shifts.T * 3), warped(tone, shifts * 2.2, shifts.T * 3)


def _stones(seed: int, size: int, counts: dict[int, float], bed: Relief) -> Relief:
    """Angular stones on a bed: for so many cells across, the share of them that hold one."""
    heights, tone = bed
    for count, share in counts.items():
        cells = voronoi(seed + count, size, count, count)
        chance, lean, shade = (_each(seed + each, cells.number) for each in range(3))
        inside = np.minimum(cells.edge - 0.05, 0.62 - np.sqrt(cells.x**2 + cells.y**2))
        inside = np.where(chance < 2 * share - 1, inside, np.float32(-1))
        dome = np.sqrt(inside.clip(0, 0.3)) * (0.55 + 0.5 * (lean * cells.x + shade * cells.y))
        is_stone = inside > 0
        tone = tone * (1 - 0.55 * smoothstep(inside * 7 + 1))
        tone = np.where(is_stone, (1.12 + 0.36 * shade) * (0.7 + inside.clip(0, 0.1) * 3), tone)
        heights = np.where(is_stone, np.maximum(dome / count, heights * 0.5), heights)
    return heights, tone


def _scree() -> Relief:
    grit = fractal_noise(14, 512, 30, 1.0)
    heights, tone = _stones(
        20, 512, {64: 0.9, 32: 0.55, 16: 0.3, 8: 0.14}, (0 * grit, 0.8 + 0 * grit)
    )
    return heights + grit * 0.00025, tone * (1 + 0.09 * grit)


def _soil() -> Relief:
    bed = fractal_noise(15, 256, 7, 1.5) * 0.0022, 1 + 0.2 * fractal_noise(16, 256, 8, 0.8)
    heights, tone = _stones(30, 256, {64: 0.2, 32: 0.05}, (0 * bed[0], bed[1]))
    return heights + bed[0], tone


def _grass() -> Relief:
    tufts = fractal_noise(17, 256, 12, 1.2)
    blades = fractal_noise(18, 256, 70, 1, stretch=3)
    swirl = fractal_noise(19, 256, 9, 2.5) * 5
    blades = np.maximum(warped(blades, swirl, swirl.T), warped(blades.T, swirl.T, swirl)) - 0.55
    return tufts * 0.002 + blades * 0.0009, 1 + 0.16 * tufts + 0.26 * blades


def _sand() -> Relief:
    """Wind ripples, which fork, and fade in places."""
    phase = np.arange(256, dtype=np.float32)[:, None] * (2 * np.pi * 19 / 256)
    phase = phase + 2.6 * fractal_noise(21, 256, 4, 2.6)
    ripples = np.sin(phase + 0.5 * np.sin(phase)) * smoothstep(
        fractal_noise(22, 256, 3, 2) / 3 + 0.6
    )
    grains = fractal_noise(23, 256, 40, 0.3)
    return ripples * 0.0017 + grains * 0.00012, 1 + 0.045 * grains + 0.03 * ripples


def _mud() -> Relief:
    lumps = fractal_noise(24, 256, 5, 1.9)
    cracks = warped(1 - smoothstep(voronoi(25, 256, 8, 8).edge * 11), lumps * 2, lumps.T * 2)
    cracks *= smoothstep(lumps + 0.3)
    return lumps * 0.004 - cracks * 0.003, (1 + 0.12 * lumps) * (1 - 0.5 * cracks)


def _snow() -> Relief:
    """Sastrugi: drifts that the wind has cut."""
    drifts = fractal_noise(26, 256, 6, 2.1, stretch=2.2)
    return (drifts - 0.7 * np.abs(drifts)) * 0.0022, 1 + 0.012 * drifts


RELIEFS: dict[str, Callable[[], Relief]] = {
    "mottle": _mottle,
    "rock": _crag,
    "beds": _beds,
    "scree": _scree,
    "soil": _soil,
    "grass": _grass,
    "sand": _sand,
    "mud": _mud,
    "snow": _snow,
}


def texture(name: str) -> Floats:
    """(size, size, 4), from 0 to 1. Each channel's mean is about a half."""
    heights, tone = RELIEFS[name]()
    gain = len(heights) / (4 * MAX_SLOPE)
    slopes = [(np.roll(heights, -1, axis) - np.roll(heights, 1, axis)) * gain for axis in (1, 0)]
    level = (heights - heights.mean()) * (0.17 / heights.std())
    channels = np.stack([*slopes, tone * (0.5 / tone.mean()) - 0.5, level], -1, dtype=np.float32)
    return (channels + 0.5).clip(0, 1)

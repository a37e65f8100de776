"""What a cut throws off: chips and noise."""

import numpy as np

from ...arrays import Floats
from ...hashing import noise
from .materials import WorkMaterial

LIFE = 0.8  # seconds
GRAVITY = 2.6  # sizes of the piece a second squared: chips that fell truly would be gone unseen


class Chips:
    """Each flies by a formula of its age. X runs out along the knife, and Z up the axis."""

    def __init__(self, work_material: WorkMaterial, size: float) -> None:
        self.work_material, self.size = work_material, size
        self._owed, self._thrown = 0.0, 0
        self._chips = np.empty((0, 9))  # age, the x and z of its start, and six random numbers

    def advance(self, seconds: float, effort: float, height: float, radius: float) -> None:
        """Age the chips, and throw new ones from the tip. `effort` is from 0 to 1."""
        self._chips[:, 0] += seconds
        self._chips = self._chips[self._chips[:, 0] < LIFE]
        self._owed += self.work_material.chips_per_second * effort * seconds
        if count := int(self._owed):
            starts = np.linspace((0, radius, height), (seconds, radius, height), count, False)
            chance = noise(np.arange(6), self._thrown + np.arange(count)[:, None])
            self._chips = np.concatenate([self._chips, np.hstack([starts, chance])])
            self._owed, self._thrown = self._owed - count, self._thrown + count

    def triangles(self) -> tuple[Floats, Floats]:
        """(chips × 6, 3) corners, and a colour for each."""
        work_material = self.work_material
        age, x, z, out, aside, up, whirl, bulk, shade = self._chips.T
        # In the knife's plane, a point is the complex number x + iz.
        launch = work_material.chip_speed * (0.55 + 0.35 * out) * np.exp(1j * (0.55 + 0.6 * up))
        centres = x + 1j * z + self.size * (launch - 0.5j * GRAVITY * age) * age
        angles = (
            whirl * (9 + 16 * age)
            if work_material.tumbles
            else np.angle(launch - 1j * GRAVITY * age)
        )
        long, wide = work_material.chip_size
        outline = np.array([long, 1j * wide, -long, -long, -1j * wide, long]) * self.size / 2
        flat = centres[:, None] + ((1 + 0.5 * bulk) * np.exp(1j * angles))[:, None] * outline
        depth = np.repeat(0.3 * self.size * work_material.chip_speed * aside * age, 6)
        light, dark = np.array(work_material.chip_colours)
        tints = light + (dark - light) * (0.5 + 0.5 * shade[:, None])
        colours = np.column_stack([tints, np.clip(3 * (1 - age / LIFE), 0, 1)])
        return np.stack([flat.real.ravel(), depth, flat.imag.ravel()], 1), np.repeat(colours, 6, 0)


def rasp(rate: int) -> Floats:
    """One second of a knife on a spinning piece. Made from whole frequencies, it loops cleanly."""
    hertz = np.arange(1, rate // 2 + 1)
    bands = ((210, 0.3, 1.0), (760, 0.25, 0.55), (2300, 0.55, 0.2))  # middle, width, strength
    loudness = sum(
        strength * np.exp(-((np.log(hertz / middle) / width) ** 2))
        for middle, width, strength in bands
    )
    hiss = np.fft.irfft(np.append(0, loudness * np.exp(1j * np.pi * noise(hertz))), rate)
    turns = 2 * np.pi * np.arange(rate) / rate
    chatter = 1 + 0.35 * np.sin(47 * turns) + 0.2 * np.sin(6 * turns)
    samples = hiss * chatter
    return (samples / np.abs(samples).max()).astype(np.float32)

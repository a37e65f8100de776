"""Land beyond the edge, made of the land itself, so that it has the same forms at no new erosion.

Next to the edge it is a mirror image, which is warped more and more. Further out come turned and
enlarged copies. Sea stays sea, and each river that leaves goes on down a valley of its own.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Complexes, Floats, smoothstep
from ..steps import Steps, chunks
from .grids import blurred, resampled, sampled
from .heightfield import Heightfield
from .tileable import noise_at

# Of each copy: how far out it takes over, in sizes; its enlargement and turn; its height.
COPIES = (
    (0.45, 1.6 * np.exp(0.9j), 1.15),
    (2.0, 3.6 * np.exp(2.3j), 1.9),
    (6.5, 10.0 * np.exp(4.1j), 3.6),
)
ROUNDING = 0.012  # of the size: how far the slope at the edge carries on
SMOOTH = 2.6  # the falloff of the noise that warps
MAX_OUTFLOWS = 12


class Beyond(NamedTuple):
    heights: Floats
    like_heights: Floats  # with each copy at the height of the original, to colour it by
    gradient: Complexes  # east + i north, as steep as the original
    flow: Floats


class Outflow(NamedTuple):
    """A river from where it crosses the edge."""

    place: complex
    heading: complex
    level: float
    width: float
    length: float

    def aside(self, along: Floats) -> Floats:
        """How far to the left it has wound."""
        phase = along * (2 * np.pi / (11 * self.width)) + abs(self.place)
        swing = 1.5 * np.sin(phase + np.sin(0.37 * phase)) + 5 * np.sin(phase * 0.13)
        return self.width * swing * smoothstep(along / (10 * self.width))


def outflows(land: Heightfield, sea_level: float) -> list[Outflow]:
    """The widest stretches of water along the edges."""
    if "water_depth" not in land.fields:
        return []
    places, found = land.x + 1j * land.y, []
    edges = {-1j: np.s_[0], 1j: np.s_[-1], -1 + 0j: np.s_[:, 0], 1 + 0j: np.s_[:, -1]}
    for heading, edge in edges.items():
        depth, line = land.fields["water_depth"][edge], places[edge]
        ends = np.flatnonzero(np.diff(depth > 0, prepend=False, append=False)).reshape(-1, 2)
        for first, last in ends.tolist():
            level = float((land.heights[edge] + depth)[first:last].mean())
            width = (last - first) * abs(line[1] - line[0])
            if level > sea_level:
                length = min(130 * width, 1.5 * abs(line[-1] - line[0]))
                found.append(Outflow(line[first:last].mean(), heading, level, width, length))
    return sorted(found, key=lambda each: -each.width)[:MAX_OUTFLOWS]


class Surroundings:
    """Of land whose centre is the origin."""

    def __init__(self, land: Heightfield, sea_level: float, seed: int) -> None:
        self.land, self.sea_level, self.seed = land, sea_level, seed
        self.half = complex(-land.south_west[0], -land.south_west[1])
        self.size = 2 * max(self.half.real, self.half.imag)
        self.foot = max(float(land.heights.min()), sea_level)
        north, east = np.gradient(land.heights, *land.spacing[::-1])
        flow = land.fields.get("flow", np.zeros_like(east))
        self.grids = np.ascontiguousarray(land.heights), east, north, np.ascontiguousarray(flow)
        is_sea = np.less_equal(resampled(land.heights, 33, 33), sea_level)
        self.seas = blurred(blurred(is_sea.astype(np.float32)))
        self.outflows = outflows(land, sea_level)

    def at(self, places: Complexes, outside: Floats, cells: Floats) -> Steps[Beyond]:
        """`outside` is each place's distance from the edge, and `cells` the mesh's spacing."""
        parts = []
        for part in chunks(len(places), 30_000):
            away = (outside[part] / self.size).astype(np.float32)
            parts.append(self._at(places[part].astype(np.complex64), away, cells[part]))
            yield part.stop / len(places)
        return Beyond(*map(np.concatenate, zip(*parts, strict=True)))

    def _at(self, places: Complexes, away: Floats, cells: Floats) -> Beyond:
        # Noise over shrunken places, so that its waves grow with the distance.
        shrunk = np.divide(places, self.size * (1 + 0.8 * away) ** 0.8)
        sway = self._noise(shrunk, 0.9, 0) + 1j * self._noise(shrunk, 0.9, 1)
        warped = places + sway * (self.size * np.minimum(0.22 * away, 0.06 + 0.02 * away))
        values = self._mirrored(warped, 1)
        rim = self._on(self.grids[0], places)
        values[0] += 2 * (rim - values[0]) * np.exp(-away / ROUNDING)
        gain, ragged = np.ones_like(away), away * np.exp(0.3 * self._noise(shrunk, 1.3, 2))
        for start, enlarged, height in COPIES:
            weight = smoothstep((ragged / start - 0.75) / 0.5)
            some = np.flatnonzero(weight)
            copy = self._mirrored(warped[some] / np.complex64(enlarged) + self.half, enlarged)
            values[:, some] += (copy - values[:, some]) * weight[some]
            gain += (height - gain) * weight
        heights, east, north, flow = values
        if self.seas.any():
            heights = self._with_sea(heights, places + 2 * (warped - places), away)
        heights = self._with_valleys(heights, places, away * self.size, cells, gain)
        raised = heights + np.maximum(heights - self.foot, 0) * (gain - 1)
        return Beyond(
            raised.astype(np.float32), heights.astype(np.float32), east + 1j * north, flow
        )

    def _noise(self, places: Complexes, waves: float, stream: int) -> Floats:
        return noise_at(self.seed, places.real, places.imag, 1 / waves, stream, SMOOTH)

    def _on(self, grid: Floats, places: Complexes) -> Floats:
        """From a grid over the land; past the edge, the edge's value."""
        rows = (places.imag / self.half.imag + 1).clip(0, 2) * ((len(grid) - 1) / 2)
        columns = (places.real / self.half.real + 1).clip(0, 2) * ((grid.shape[1] - 1) / 2)
        return sampled(grid, rows, columns)

    def _mirrored(self, places: Complexes, turn: complex) -> Floats:
        """(4, n): the height, the gradient and the flow of land that is mirrored in each edge."""
        x, y = (
            (along + half) % (4 * half) - 2 * half
            for along, half in ((places.real, self.half.real), (places.imag, self.half.imag))
        )
        folded = self.half - (np.abs(x) + 1j * np.abs(y))
        heights, east, north, flow = (self._on(grid, folded) for grid in self.grids)
        gradient = (east * np.sign(x) + 1j * north * np.sign(y)) * (-turn / abs(turn))
        return np.stack([heights, gradient.real, gradient.imag, flow]).astype(np.float32)

    def _with_sea(self, heights: Floats, places: Complexes, away: Floats) -> Floats:
        sea = smoothstep(self._on(self.seas, places))
        dry = np.abs(heights - self.sea_level) + 0.02 * np.ptp(self.land.heights)
        floor = float(self.land.heights.min()) - self.sea_level
        settled = self.sea_level + dry * np.square(1 - sea) + floor * sea * sea
        return heights + (settled - heights) * smoothstep(away / 0.3)

    def _with_valleys(
        self, heights: Floats, places: Complexes, outside: Floats, cells: Floats, gain: Floats
    ) -> Floats:
        beds, weights, strongest = np.zeros((3, len(heights)))
        for river in self.outflows:
            local = (places - river.place) / river.heading
            some = np.flatnonzero(
                (local.real > 0)
                & (local.real < river.length)
                & (np.abs(local.imag) < 40 * river.width)
            )
            along = local.real[some]
            across = np.abs(local.imag[some] - river.aside(along))
            floor = np.maximum(0.5 * river.width, 0.9 * cells[some])
            sides = np.minimum(2 * river.width + 0.6 * along, 22 * river.width)
            valley = 1 - smoothstep((across - floor) / sides)
            valley *= smoothstep((1 - along / river.length) * 3)
            valley *= smoothstep(outside[some] / river.width)
            bed = river.level + 0.05 * river.width * (across / floor - 1).clip(-1, 0.6)
            bed = self.foot + (bed - self.foot) / np.where(bed > self.foot, gain[some], 1)
            weight = valley / (1 + across / floor) ** 6  # where valleys overlap, the nearest wins
            beds[some] += bed * weight
            weights[some] += weight
            strongest[some] = np.maximum(strongest[some], valley)
        return heights + (beds / np.maximum(weights, 1e-300) - heights) * strongest

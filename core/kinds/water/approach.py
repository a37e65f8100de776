"""How a swell approaches the land: when it arrives at each place, and how much of it does.

Its travel time solves the eikonal equation, by fast sweeping. Crests are that time's contours, so
they bunch up and turn towards the shore as the water shoals. Exposure is the share of the waves'
directions from which a place is open to the sea.
"""

import math
from typing import Any

import numpy as np

from ...arrays import AnyArray, Bools, Floats, smoothstep
from ...heightfield.distances import distance_transform
from ...heightfield.grids import blurred, sampled
from .depths import DepthMap
from .jonswap import GRAVITY

SIDE = 256
MAX_ROUNDS = 6  # of sweeps; each takes the waves round one more bend
NEVER = 1e9  # seconds
BORE_DEPTH = 1 / 120  # in deep-water wavelengths: a bore is itself this deep, so it never stops
DIRECTIONS = 24
STRAY = 0.25  # the share of the energy that comes from all round
INLAND = 0.35  # in deep-water wavelengths: how far the swash may run over flat land
BORDER = 0.12  # of the map: where shelter fades, so that the sea outside it meets no edge


def celerity(depths: Floats, period: float) -> Floats:
    """Fenton and McKee's solution of the dispersion relation, good to 2%."""
    deep = GRAVITY * period / math.tau
    return deep * np.tanh((math.tau / (deep * period) * depths) ** 0.75) ** (2 / 3)


def approach_map(bed: DepthMap, heading: float, period: float) -> Floats:
    """(SIDE, SIDE, 4) over the bed's box: the travel time's slope east and north, the travel time
    and the exposure. `heading` is in degrees."""
    length, spacing = GRAVITY * period**2 / math.tau, bed.extent / SIDE
    depths, is_water = _coarse(bed.depths)
    slowness = 1 / celerity(depths.clip(BORE_DEPTH * length, length), period)
    way = np.array([math.cos(math.radians(heading)), math.sin(math.radians(heading))])
    times = _travel_times(np.where(is_water, slowness, NEVER), spacing, way * slowness[0, 0])

    is_reached = times < NEVER / 1e4
    inland, nearest = distance_transform(is_reached, (spacing[0], spacing[1]))
    times = blurred(times.take(nearest) + inland * slowness.max())
    north, east = np.gradient(times, spacing[1], spacing[0])
    beyond = np.maximum(inland - 1.5 * spacing.max(), 0) / (INLAND * length)
    exposure = _exposure(is_water, spacing, way).take(nearest) * np.exp(-(beyond**2))
    exposure[is_water & ~is_reached] = 0
    edge = np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1]) / (BORDER * SIDE)
    shelter = (1 - blurred(exposure)) * smoothstep(np.minimum(edge, edge[:, None]).clip(0, 1))
    return np.stack([east, north, times, 1 - shelter], axis=-1).astype(np.float32)


def _coarse(depths: Floats) -> tuple[Floats, Bools]:
    """A cell with any land in it is land, so that a narrow spit still stops the waves."""
    lines = ((np.arange(2 * SIDE) + 0.5) * len(depths) / (2 * SIDE) - 0.5).astype(np.float32)
    lines = lines.clip(0, len(depths) - 1)
    fine = sampled(depths, lines[:, None], lines)
    quarters = np.array([fine[row::2, column::2] for row in (0, 1) for column in (0, 1)])
    is_water = quarters.min(axis=0) > 0
    is_water[[0, -1]] = is_water[:, [0, -1]] = True
    return quarters.mean(axis=0).astype(float), is_water


def _turned(grid: AnyArray, axis: int, is_forward: bool) -> Any:
    """A view whose rows follow each other east (axis 0) or north, or else the other way."""
    return (grid if axis else grid.T)[:: 1 if is_forward else -1]


def _travel_times(slowness: Floats, spacing: Floats, offshore: Floats) -> Floats:
    """From a plane wave, whose slowness is `offshore`, on the sides by which it enters."""
    lines = np.arange(SIDE) - SIDE / 2
    plane = lines * spacing[0] * offshore[0] + lines[:, None] * spacing[1] * offshore[1]
    padded = np.full((SIDE + 2, SIDE + 2), NEVER)
    times = padded[1:-1, 1:-1]
    axes = np.argsort(-np.abs(offshore)).tolist()
    onward = [(axis, bool(offshore[axis] >= 0)) for axis in axes]
    for way in onward:
        _turned(times, *way)[0] = _turned(plane, *way)[0]
    for _ in range(MAX_ROUNDS):
        before = times.copy()
        for axis, is_forward in (*onward, *((axis, not way) for axis, way in onward[::-1])):
            known, slow = (_turned(each, axis, is_forward) for each in (padded, slowness))
            _sweep(known, slow, float(spacing[axis]), float(spacing[1 - axis]))
        if (before - times).max() < 0.2:
            break
    return times


def _sweep(padded: Floats, slowness: Floats, along: float, across: float) -> None:
    """Each cell takes the earliest arrival from the three before it, and from between them."""
    # A step is half in the cell before, which counts for little if it is land.
    slowness = (slowness + np.minimum(np.roll(slowness, 1, axis=0), 1.5 * slowness)) / 2
    diagonal = math.hypot(along, across)
    squared, widest = (slowness * along) ** 2, slowness * (across * along / diagonal)
    slanting = slowness * diagonal
    for row in range(1, SIDE):
        last, own = padded[row], padded[row + 1, 1:-1]
        ahead, aside = last[1:-1], np.minimum(last[:-2], last[2:])
        lead = np.minimum(np.maximum(ahead - aside, 0) * (along / across), widest[row])
        between = ahead + np.sqrt(squared[row] - lead * lead)
        np.minimum(own, np.minimum(between, aside + slanting[row]), out=own)


def _exposure(is_water: Bools, spacing: Floats, way: Floats) -> Floats:
    """The waves' height, as a fraction of that in the open."""
    angles = (np.arange(DIRECTIONS) + 0.5) * math.tau / DIRECTIONS
    ways = np.array([np.cos(angles), np.sin(angles)])
    shares = np.maximum(way @ ways, 0) ** 4
    shares = (STRAY / DIRECTIONS + (1 - STRAY) * shares / shares.sum()).astype(np.float32)
    steps, energy = ways / spacing[:, None], np.zeros(is_water.shape, np.float32)
    for axis, is_forward in np.ndindex(2, 2):
        chosen = (np.abs(steps).argmax(axis=0) == axis) & ((steps[axis] > 0) == is_forward)
        drift = (steps[1 - axis, chosen] / np.abs(steps[axis, chosen]))[:, None]
        # Interpolation blurs each shadow as it lengthens, much as diffraction does.
        left, right = (np.maximum(each, 0).astype(np.float32) for each in (drift, -drift))
        kept, rays = 1 - left - right, np.ones((len(drift), SIDE + 2), np.float32)
        views = (_turned(each, axis, bool(is_forward)) for each in (is_water, energy))
        own = shares[chosen]
        for is_open, gathered in zip(*views, strict=True):
            rays[:, 1:-1] = (
                rays[:, :-2] * left + rays[:, 1:-1] * kept + rays[:, 2:] * right
            ) * is_open
            gathered += own @ rays[:, 1:-1]
    # A straight beach that faces the waves is closed to half of the stray ones, and counts as open.
    return np.minimum(energy / (1 - STRAY * 0.7), 1) ** 0.6

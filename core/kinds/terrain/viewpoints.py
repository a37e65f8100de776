"""Good places to stand on a terrain, found by trying many and scoring what each one sees."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, ramp
from ...hashing import noise
from ...heightfield.grids import blurred, dilated, rises, sampled
from ...heightfield.heightfield import Heightfield
from .cover import SPECIES, Placements, survey
from .facts import TerrainFacts
from .settings import TerrainSettings

EYE_HEIGHT = 1.7
CANDIDATES, BEARINGS, SAMPLES = 200, 24, 40
TREE_HEIGHT = 13
HALF_VIEW = 2  # bearings on either side that a picture takes in
FALLS = 30, 200  # metres away, between which a stream shows well
OPEN_WATER = 50  # metres across, from which water counts as a lake or a bay
SURF_DEPTH, SWASH = 2.5, (0.4, 2.5)  # metres below the sea, and above it
NAMES = ("shore", "beach", "valley", "forest_edge", "summit")
CLEARANCE = np.array([4.5, 6, 3, 2.6, 2.2, 5])  # metres at a scale of 1, by species
HEIGHTS = np.array([15, 13, 11, 2, 1, 2])


class Viewpoint(NamedTuple):
    eye: tuple[float, float, float]
    bearing: float  # radians, clockwise from north
    pitch: float


class _Panoramas(NamedTuple):
    """(candidates, bearings), each the mean over a picture's width."""

    skyline: Floats  # its angle above the level
    peaks: Floats  # how well it stands: tall, and still within the picture
    walls: Floats  # how much of the view is ground too near and high to fit
    depth: Floats  # how far away that is, from 0 at the feet to 1 at the world's width
    layers: Floats  # how much of the middle and far ground shows
    water: Floats  # the angle that water fills
    woods: Floats  # how thick the trees are, from 12 to 35 m away
    vista: Floats  # how far one sees past the trees, in the most open direction
    stream: Floats  # how much of the ground from 10 to 80 m away is water in sight
    rivers: Floats  # how much white water shows ahead, in the middle distance
    sunlit: Floats  # the share of the land in view that is out of the shade
    notch: Floats  # how far the skyline on both sides stands above that ahead
    footing: Floats  # how much of the ground from 6 to 12 m away is dry, and in the sun
    foreground: Floats  # the steepest that the ground rises or falls, from 6 to 25 m away
    blocked: Floats  # by plants and rocks in the foreground
    inland: Floats  # how far the terrain itself runs, as a share of its width
    surf: Floats  # how much of the ground from 10 to 80 m away is shallow sea in sight
    offing: Floats  # how much of the skyline is the sea's


def viewpoints(
    terrain: TerrainSettings,
    facts: TerrainFacts,
    padded: Heightfield,
    cover: Placements,
    sun: tuple[float, float],
) -> dict[str, Viewpoint]:
    """Those of `NAMES` that the land offers: dry, level and in the open.

    `sun` is its bearing and its elevation.
    """
    land = padded.inset(1)
    maps = survey(terrain, facts, padded, ["is_free", "trees", "grass", "snow_altitude"])
    depth = np.maximum(facts["sea_level"] - land.heights, land.fields.get("water_depth", -1))
    is_water = (depth > 0).astype(np.float32)
    foam = land.fields.get("foam", 0 * land.heights) * is_water
    surface = land.changed(land.heights + depth.clip(0))
    crowns = surface.heights + TREE_HEIGHT * maps["trees"]
    is_lit = (_shadow_heights(land.changed(crowns), *sun) - crowns < 1).astype(np.float32)
    narrow = math.ceil(OPEN_WATER / 2 / min(land.spacing))
    water = 0.2 * is_water + 0.8 * dilated(-dilated(-is_water, narrow), narrow)
    marks = {"water": water, "trees": maps["trees"], "foam": blurred(foam, 2), "lit": is_lit}
    above_sea = land.heights - facts["sea_level"]
    surface = surface.changed(surface.heights, above_sea=above_sea, **marks)
    steepness = np.hypot(*rises(padded.heights, land.spacing))
    can_stand = (maps["is_free"] > 0) & (blurred(steepness) < 0.45) & (maps["trees"] < 0.1)
    can_stand &= maps["snow_altitude"] < max(
        terrain.snow_line, np.quantile(maps["snow_altitude"], 0.3)
    )
    rim = max(min(can_stand.shape) // 14, 1)
    can_stand[:rim] = can_stand[-rim:] = can_stand[:, :rim] = can_stand[:, -rim:] = False
    reach = max(round(9 / min(land.spacing)), 1)
    heights = land.heights[can_stand] if can_stand.any() else land.heights
    low, high = np.quantile(heights, [0.3, 0.97])
    places = {
        "shore": dilated(water, 2 * reach) == water.max(),
        "beach": (above_sea > SWASH[0])
        & (above_sea < SWASH[1])
        & (dilated(-above_sea, 3 * reach) > 0),
        "valley": land.heights <= low,
        "forest_edge": (blurred(maps["trees"], 2 * reach) > 0.2)
        & (maps["grass"] >= terrain.grass / 2),
        "summit": land.heights >= high,
    }
    bearings, sun_bearing = np.arange(BEARINGS) * (2 * np.pi / BEARINGS), sun[0]
    # Half of those tried on a shore are near a stream's last fall.
    near_falls = dilated(foam, math.ceil(FALLS[1] / 2 / min(land.spacing))) > 0.5
    # Light from the side shows relief, and light from behind the camera shows colour.
    lit = 1 + 0.25 * np.sin(bearings - sun_bearing) ** 2 - 0.3 * np.cos(bearings - sun_bearing)
    found = {}
    for name, is_near in places.items():
        is_fit = can_stand & is_near
        groups = [is_fit & near_falls, is_fit & ~near_falls] if name == "shore" else [is_fit]
        eyes = np.concatenate([_candidates(terrain.seed, land, each) for each in groups])
        if not len(eyes):
            continue
        seen, is_clear = _look_round(eyes, surface, cover, facts["size"])
        # Trees shade their own edge, unless the sun is behind the camera.
        light = lit * (1.2 - np.cos(bearings - sun_bearing)) ** 2 if name == "forest_edge" else lit
        score = _score(name, seen) * (0.1 + seen.sunlit) ** 2 * light * is_clear[:, None]
        best, turn = np.unravel_index(score.argmax(), score.shape)
        if score[best, turn] > 0:
            pitch = np.clip(seen.skyline[best, turn] - 0.17, -0.12, 0.16)
            pitch = {"forest_edge": 0.08, "beach": -0.08}.get(name, pitch)
            x, y, z = eyes[best].tolist()
            found[name] = Viewpoint((x, y, z), float(bearings[turn]), float(pitch))
    return found


def _shadow_heights(land: Heightfield, bearing: float, elevation: float) -> Floats:
    """The height up to which each place is in shade, by looking twice as far at each step."""
    tops, away = land.heights.copy(), max(land.spacing)
    while away < np.ptp(land.x):
        north, east = (
            round(away * part / step)
            for part, step in zip(
                (math.cos(bearing), math.sin(bearing)), land.spacing[::-1], strict=True
            )
        )
        rows, columns = (
            np.arange(n) + shift for n, shift in zip(tops.shape, (north, east), strict=True)
        )
        sunwards = tops.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
        np.maximum(tops, sunwards - np.float32(away * math.tan(max(elevation, 0.1))), out=tops)
        away *= 2
    return tops


def _candidates(seed: int, land: Heightfield, is_fit: Bools) -> Floats:
    fit = np.flatnonzero(is_fit)
    fit = fit[np.argsort(noise(seed, fit), kind="stable")[:CANDIDATES]]
    rows, columns = np.divmod(fit, is_fit.shape[1])
    return np.stack([land.x[columns], land.y[rows, 0], land.heights[rows, columns] + EYE_HEIGHT], 1)


def _look_round(
    eyes: Floats, surface: Heightfield, cover: Placements, size: float
) -> tuple[_Panoramas, Bools]:
    """March along rays from each eye, in steps that lengthen."""
    distances = np.geomspace(3, max(size, 6), SAMPLES)
    rays = 1j * np.exp(-2j * np.pi * np.arange(BEARINGS) / BEARINGS)
    feet = eyes[:, 0] + 1j * eyes[:, 1]
    places = feet[:, None, None] + rays[:, None] * distances
    inside = places.real.clip(*surface.x[[0, -1]]) + 1j * places.imag.clip(*surface.y[[0, -1], 0])
    rows, columns = (
        ((along - surface.south_west[axis]) / surface.spacing[axis]).astype(np.float32)
        for axis, along in ((1, inside.imag), (0, inside.real))
    )
    heights = sampled(surface.heights, rows, columns)
    nearest = np.rint(rows).astype(np.intp) * len(surface.x) + np.rint(columns).astype(np.intp)
    wet, wooded, foam, lit, above_sea = (
        surface.fields[name].take(nearest)
        for name in ("water", "trees", "foam", "lit", "above_sea")
    )
    angles = np.arctan((heights - eyes[:, 2, None, None]) / distances)
    skyline = np.maximum.accumulate(angles, axis=-1)
    fills = np.diff(skyline, axis=-1, prepend=skyline[..., :1])
    screened = np.arctan((heights + TREE_HEIGHT * wooded - eyes[:, 2, None, None]) / distances)
    is_seen = screened >= np.maximum.accumulate(screened, axis=-1)

    blocked, is_clear = np.zeros(places.shape[:2]), np.ones(len(eyes), bool)
    spots = cover.positions[:, 0] + 1j * cover.positions[:, 1]
    order = np.argsort(spots.real)
    spots, species, scale = spots[order], cover.species[order], cover.scale[order]
    ends = np.searchsorted(spots.real, feet.real[:, None] + [-40, 40])
    for index, (start, stop) in enumerate(ends):
        near = start + np.flatnonzero(np.abs(spots.imag[start:stop] - feet[index].imag) < 40)
        offsets, kinds = spots[near] - feet[index], species[near]
        away = np.abs(offsets)
        is_clear[index] = (away > CLEARANCE[kinds] * scale[near]).all()
        filled = HEIGHTS[kinds] * CLEARANCE[kinds] * scale[near] ** 2 / (away**2 + 1)
        filled *= np.where(kinds >= SPECIES.index("boulders"), 0.3, 1)
        turns = np.rint((np.pi / 2 - np.angle(offsets)) * BEARINGS / (2 * np.pi)).astype(int)
        blocked[index] = np.bincount(turns % BEARINGS, 9 * filled**1.5, BEARINGS)

    is_ahead = (distances > 6) & (distances < 25)
    is_underfoot = (distances > 6) & (distances < 12)
    is_middle = (distances > 10) & (distances < 80)
    is_shallow = (above_sea < 0) & (above_sea > -SURF_DEPTH)
    top = skyline[..., -1]
    vista = ramp(np.log(distances[screened.argmax(axis=-1)]), 5, 1.2)
    sides = np.minimum(np.roll(top, HALF_VIEW, 1), np.roll(top, -HALF_VIEW, 1))
    falls = (foam * is_seen * (distances > FALLS[0]) * (distances < FALLS[1])).sum(axis=-1)
    views = (
        skyline[..., -1],
        ramp(skyline[..., -1], 0.15, 0.12) * (1 - ramp(skyline[..., -1], 0.48, 0.12)),
        ramp(skyline[..., -1], 0.6, 0.15),
        screened.argmax(axis=-1) / (SAMPLES - 1),
        is_seen[..., SAMPLES // 2 :].mean(axis=-1),
        (fills * wet * is_seen)[..., 4:].sum(axis=-1) + 0.3 * (wet * is_seen).mean(axis=-1),
        (wooded * ((distances > 12) & (distances < 35))).sum(axis=-1),
        vista,
        ((wet > 0) * is_seen * is_middle).sum(axis=-1) / max(is_middle.sum(), 1),
        falls,
        (fills * lit)[..., 4:].sum(axis=-1) / (fills[..., 4:].sum(axis=-1) + 1e-3),
        top,
        ((wet == 0) * (0.3 + 0.7 * lit) * is_underfoot).sum(axis=-1) / max(is_underfoot.sum(), 1),
        (np.abs(angles + np.arctan(EYE_HEIGHT / distances)) * is_ahead).max(axis=-1),
        blocked,
        (distances * (places == inside)).max(axis=-1) / distances[-1],
        (is_shallow * is_seen * is_middle).sum(axis=-1) / max(is_middle.sum(), 1),
        (above_sea[..., -1] < 0) & (top < 0),
    )
    shifts = range(-HALF_VIEW, HALF_VIEW + 1)
    means = (np.mean([np.roll(each, shift, 1) for shift in shifts], axis=0) for each in views)
    ahead = np.maximum(falls, 0.6 * np.maximum(np.roll(falls, 1, 1), np.roll(falls, -1, 1)))
    return _Panoramas(*means)._replace(notch=sides - top, rivers=ahead), is_clear


def _score(name: str, seen: _Panoramas) -> Floats:
    peaks = (seen.peaks**2 + 0.01) * (1 - seen.walls) ** 8 + 1e-6
    grandeur = peaks * seen.depth**2 * (0.15 + seen.layers) / (1 + seen.blocked) ** 2
    if name == "shore":
        return (
            grandeur
            * np.minimum(seen.water, 0.2) ** 2
            * (0.3 + seen.footing)
            * (1 + np.minimum(30 * seen.rivers, 9))
        )
    if name == "beach":  # best with a headland at one side
        outlook = seen.offing**2 * (1.1 - seen.offing)
        return (0.01 + seen.surf) ** 2 * outlook * (0.2 + seen.footing) / (1 + seen.blocked) ** 2
    if name == "forest_edge":
        is_level = 1.01 - ramp(seen.foreground, 0.2, 0.12)
        return (
            seen.woods
            * (0.02 + np.minimum(seen.vista, 0.4)) ** 2
            * (0.01 + seen.footing) ** 3
            * (1 - 0.9 * ramp(seen.skyline, 0.3, 0.2))
            * is_level
            / (2 + seen.blocked)
        )
    if name == "valley":
        walled = 0.02 + ramp(seen.notch, 0.16, 0.24)
        watered = 0.05 + np.minimum(seen.stream, 0.4)
        return (
            grandeur * walled * watered * (0.1 + seen.footing) * np.minimum(seen.inland, 0.5) ** 2
        )
    # The edge falls away most, but nothing grows beyond it.
    return (0.02 + seen.layers) * seen.depth * seen.inland**2 / (1 + seen.blocked) ** 2

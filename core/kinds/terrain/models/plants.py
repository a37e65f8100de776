"""Conifers, broadleaves, palms, shrubs and grass. Each gives its models from finest to coarsest."""

import numpy as np

from ....arrays import Floats
from ....geometry.mesh import Mesh
from ....geometry.vectors import lengths, normalized
from ..biomes import GREEN
from .growth import UP, Dice, Part, Stems, across, buds, joined, leaves, wood

LEAF = np.array(GREEN, np.float32)
BARK, OAK_BARK, PALE_BARK = (0.075, 0.052, 0.036), (0.1, 0.083, 0.06), (0.15, 0.13, 0.1)
STRAW = np.array([0.36, 0.29, 0.11], np.float32)
FLOWERS = np.array([(0.85, 0.85, 0.75), (0.85, 0.6, 0.02), (0.3, 0.14, 0.6)], np.float32)


def _trunk(dice: Dice, height: float, lean: float) -> Stems:
    """It starts below the ground, so that no slope uncovers its foot."""
    sway = dice.vectors(2) * np.float32([lean, lean, 0]) * height
    return Stems(UP[None] * -0.6, UP * (height + 0.6) + sway[:1], sway[1:] - sway[:1])


def conifer(dice: Dice, variant: int) -> list[Mesh]:
    """Spruces, from full and skirted to slender and bare below."""
    height, spread, bare, tint = [
        (15, 3.0, 0.1, (1.3, 1.35, 1.35)),
        (17, 2.5, 0.2, (1.45, 1.4, 1.1)),
        (16, 2.7, 0.3, (2, 1.75, 1.1)),
    ][variant % 3]
    trunk = _trunk(dice, height, 0.015)
    whorls = buds(dice, trunk, 150, bare, (112, 62), disorder=0.12)
    profile = (1.03 - whorls.along) ** 0.85 * (0.65 + 4 * whorls.along).clip(0, 1)
    boughs = whorls.grown(spread * profile * dice(150, 0.6, 1.15) + 0.1, 0.2)
    forks = buds(dice, boughs, boughs.length * 8 + 3, 0.15, (60, 28), is_flat=True)
    size = (boughs.length[forks.parent] * 0.27 + 0.12) * (1.15 - forks.along * 0.8)
    twigs = forks.grown(size * dice(len(size), 0.6, 1.2), dice(len(size), -0.7, -0.05))
    tips = buds(dice, twigs, twigs.length * 19 + 2, 0, (48, 18), is_flat=True, disorder=0.35)
    sprigs = tips.grown(dice(len(tips.start), 0.16, 0.3), -0.2)
    outer = forks.along[tips.parent, None]
    bough_tone = dice(150, 0.8, 1.2)[forks.parent[tips.parent], None]
    colour = LEAF * (np.float32([0.68, 0.62, 0.95]) + outer**2 * np.float32([0.75, 0.5, 0.2]))
    needles = leaves(dice, sprigs, 0.24, colour * np.float32(tint) * bough_tone, 0.8, outward=0.8)
    limbs = wood(boughs, boughs.length * 0.011 + 0.004, BARK, 4, 3)
    return [
        joined([wood(trunk, 0.2, BARK, 12, 9, 0.03), limbs, needles.thinned(dice, 20_000)]),
        joined([wood(trunk, 0.2, BARK, 4, 5, 0.03), needles.thinned(dice, 2400)]),
        joined([wood(trunk, 0.2, BARK, 2, 3, 0.03), needles.thinned(dice, 320)]),
    ]


def broadleaf(dice: Dice, variant: int) -> list[Mesh]:
    """A spreading oak, a tall beech and a slender birch."""
    height, spread, bare, girth, bark, tint = [
        (7.5, 5, 0.27, 0.34, OAK_BARK, (1.15, 0.95, 0.85)),
        (10, 4.4, 0.22, 0.27, PALE_BARK, (1.4, 1.15, 0.8)),
        (11, 2.9, 0.25, 0.15, (0.42, 0.4, 0.35), (1.85, 1.35, 1)),
    ][variant % 3]
    trunk = _trunk(dice, height, 0.07)
    forks = buds(dice, trunk, 24, bare, (72, 30))
    # The lowest limbs arch over and hang, and the highest reach up.
    size = spread * (1 - 0.45 * forks.along**5) * dice(24, 0.7, 1.2)
    limbs = forks.grown(size, 0.4 * np.sqrt(forks.along) - 0.4)
    limbs = limbs._replace(bend=limbs.bend + dice.vectors(24) * 0.6)
    forks = buds(dice, limbs, 8, 0.35, (65, 25), disorder=0.3)
    count, limb_tone = len(forks.start), dice(24, 0.85, 1.15)[forks.parent]
    branches = forks.grown(spread * 0.32 * dice(count, 0.55, 1.2), dice(count, -0.4, 0.2))
    shoots = buds(dice, branches, 8, 0.25, (65, 25), is_flat=True, disorder=0.45)
    twigs = shoots.grown(dice(len(shoots.start), 0.35, 0.8), -0.25)
    tips = buds(dice, twigs, 14, 0.1, (70, 35), is_flat=True, disorder=0.5)
    blades = tips.grown(dice(len(tips.start), 0.15, 0.24), -0.35)
    tone = (limb_tone * dice(count, 0.85, 1.15))[shoots.parent[tips.parent], None]
    foliage = leaves(dice, blades, 0.7, LEAF * np.float32(tint) * tone, 0.7, outward=1)
    radii = limbs.length * girth * 0.075
    near = [wood(trunk, girth, bark, 12, 10), wood(limbs, radii, bark, 6, 5)]
    near.append(wood(branches, 0.02, BARK, 3, 3))
    middle = [wood(trunk, girth, bark, 5, 5), wood(limbs, radii, bark, 3, 3)]
    return [
        joined([*near, foliage.thinned(dice, 20_000)]),
        joined([*middle, foliage.thinned(dice, 2400, 0.5)]),
        joined([wood(trunk, girth, bark, 2, 3), foliage.thinned(dice, 320, 0.5)]),
    ]


def palm(dice: Dice, variant: int) -> list[Mesh]:
    """Coconut palms, which lean and then turn upwards."""
    height, lean = [(10, 2.2), (13, 1.0), (8, 3.6)][variant % 3]
    reach, bend = np.float32([[2 * lean, 0, height * 0.8]]), np.float32([[-lean, 0, height * 0.2]])
    trunk = Stems(UP[None] * -0.5, reach, bend)
    crown = buds(dice, trunk, 26, 0.975, (112, 8), disorder=0.12)
    fronds = crown.grown(dice(26, 3.6, 4.6), dice(26, -0.55, -0.35))
    pinnae = buds(dice, fronds, 90, 0.12, (72, 25), is_flat=True, disorder=0.07)
    size = 0.25 + 0.75 * np.sin(np.pi * (0.12 + 0.84 * pinnae.along))
    age = (1 - crown.along[pinnae.parent, None]) ** 7
    colour = LEAF * np.float32([1.05, 0.9, 0.7]) * (1 - age) + STRAW * 0.55 * age
    foliage = leaves(dice, pinnae.grown(size, dice(len(size), -0.75, -0.35)), 0.1, colour, 0.3)
    stalks = wood(fronds, 0.03, (0.16, 0.18, 0.04), 7, 3)
    return [
        joined([wood(trunk, 0.19, PALE_BARK, 40, 9, 0.6), stalks, foliage.thinned(dice, 3000)]),
        joined([wood(trunk, 0.19, PALE_BARK, 6, 5, 0.6), foliage.thinned(dice, 900, 0.1)]),
        joined([wood(trunk, 0.19, PALE_BARK, 4, 3, 0.6), foliage.thinned(dice, 200, 0.25)]),
    ]


def shrub(dice: Dice, variant: int) -> list[Mesh]:
    height, splay, tint = [(1.3, 80, (1.15, 1, 1)), (1.9, 58, (1.6, 1.25, 0.9))][variant % 2]
    stock = Stems(UP[None] * -0.15, UP[None] * 0.2, UP[None] * 0)
    stems = buds(dice, stock, 18, 0, (splay, 8)).grown(dice(18, 0.55, 1.1) * height, 0.05)
    forks = buds(dice, stems, 12, 0.25, (65, 25), disorder=0.4)
    twigs = forks.grown(dice(len(forks.start), 0.15, 0.4) * height, -0.1)
    tips = buds(dice, twigs, 18, 0.15, (70, 35), disorder=0.5)
    blades = tips.grown(dice(len(tips.start), 0.08, 0.14), -0.2)
    outer = (lengths(blades.start) / height).clip(0.4, 1.15)[:, None]
    foliage = leaves(dice, blades, 0.6, LEAF * np.float32(tint) * outer, 0.8, outward=0.9)
    frame = [wood(stems, 0.014, BARK, 3, 3), wood(twigs, 0.005, BARK, 2, 3)]
    return [
        joined([*frame, foliage.thinned(dice, 4000)]),
        joined([foliage.thinned(dice, 400, 0.5)]),
        joined([foliage.thinned(dice, 50, 0.5)]),
    ]


def grass(dice: Dice, variant: int) -> list[Mesh]:
    """Patches 0.7 m across, of tufts: short turf, taller grass, grass in seed and in flower."""
    height, heads = [(0.2, 0), (0.33, 0), (0.3, 12), (0.24, 7)][variant % 4]
    models = []
    for count, width, rings in ((260, 0.0045, 4), (170, 0.0065, 3)):
        tufts = dice.vectors(14) * np.float32([0.27, 0.27, 0])
        tuft = np.arange(count) % len(tufts)
        splay = dice.vectors(count) * np.float32([1, 1, 0])
        size = (height * dice(len(tufts), 0.6, 1.35)[tuft] * dice(count, 0.5, 1.2))[:, None]
        droop = (splay * 0.75 - UP * 0.4) * dice(count, 0.1, 1)[:, None]
        start = tufts[tuft] + splay * 0.06 - UP * 0.04
        blades = Stems(start, (UP * 1.25 + splay * 0.35) * size, droop * size)
        colour = LEAF * dice(count, 1.05, 1.7)[:, None]
        is_dead = dice(count) > 0.84
        dead = _ribbons(blades.chosen(is_dead), width, STRAW[None] * 0.8, rings)
        dead.colours[:, 3] = 0  # it keeps its own colour
        parts = [_ribbons(blades.chosen(~is_dead), width, colour[~is_dead], rings), dead]
        if heads:
            parts += _heads(dice, start[:heads], height, is_flower=variant % 4 == 3)
        models.append(joined(parts))
    return models


def _heads(dice: Dice, feet: Floats, height: float, is_flower: bool) -> list[Part]:
    count = len(feet)
    reach = (UP + dice.vectors(count) * 0.16) * height * dice(count, 1.3, 1.9)[:, None]
    stalks = Stems(feet, reach, dice.vectors(count) * np.float32([0.07, 0.07, 0]))
    first, angles, size = (0.995, (80, 80), 0.022) if is_flower else (0.8, (24, 8), 0.03)
    florets = buds(dice, stalks, 7, first, angles)
    colour = FLOWERS[florets.parent % 5 // 2] if is_flower else STRAW
    petals = leaves(
        dice, florets.grown(np.full(7 * count, size)), 0.8 if is_flower else 0.25, colour
    )
    heads = petals.thinned(dice, 7 * count)
    heads.colours[:, 3] = 0  # they keep their own colours
    return [_ribbons(stalks, 0.0015, LEAF[None] * 1.4, 3), heads]


def _ribbons(blades: Stems, half_width: float, colour: Floats, rings: int) -> Part:
    t = np.linspace(0, 1, rings, dtype=np.float32)[:, None, None]
    side = across(normalized(blades.bend)) * (half_width * (1.05 - t * t))
    points = np.stack([blades.at(t) - side, blades.at(t) + side])
    left, right = np.arange(points[..., 0].size).reshape(points.shape[:-1])
    quads = np.stack([left[:-1], right[:-1], right[1:], left[1:]], axis=-1)
    colours = np.ones((*points.shape[:-1], 4), np.float32)
    colours[..., :3] = colour * (0.6 + t * np.float32([0.8, 0.65, 0.5]))
    return Part(points.reshape(-1, 3), quads.reshape(-1, 4), colours.reshape(-1, 4))

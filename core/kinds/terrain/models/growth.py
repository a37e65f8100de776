"""Plants as branches that bear branches, after Weber and Penn, a whole generation at a time.

A plant's coarser models keep a random share of its leaves, enlarged to the same total area: the
stochastic simplification of Cook, Halstead, Planck and Ryu.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....arrays import Floats, Ints, ragged_ranges
from ....geometry.attribute_names import COLOUR
from ....geometry.mesh import Attribute, Mesh
from ....geometry.primitives import joined_indices
from ....geometry.topology import Faces
from ....geometry.vectors import cross, dot, lengths, normalized
from ....hashing import noise

UP = np.array([0, 0, 1], np.float32)
GOLDEN_ANGLE = 2.39996
GROVE_TREES, GROVE_RADIUS = 5, 5  # metres


class Dice:
    """Each throw gives new random numbers."""

    def __init__(self, *seeds: int) -> None:
        self.seeds, self.throws = seeds, 0

    def __call__(self, count: int, low: float = -1, high: float = 1) -> Floats:
        self.throws += 1
        values = noise(*self.seeds, self.throws, np.arange(count))
        return values * ((high - low) / 2) + (high + low) / 2

    def vectors(self, count: int) -> Floats:
        return self(3 * count).reshape(count, 3)


class Stems(NamedTuple):
    """Parabolas: start + reach·t + bend·t², for t from 0 to 1. Each is (n, 3)."""

    start: Floats
    reach: Floats
    bend: Floats

    def at(self, t: Floats) -> Floats:
        return self.start + (self.reach + self.bend * t) * t

    def heading(self, t: Floats) -> Floats:
        return normalized(self.reach + 2 * self.bend * t)

    def chosen(self, which: Any) -> Stems:
        return Stems(*(each[which] for each in self))

    @property
    def length(self) -> Floats:
        return lengths(self.reach + self.bend)


class Buds(NamedTuple):
    """Where the next generation starts, and which way it grows."""

    start: Floats
    direction: Floats
    along: Floats  # how far along its parent, from 0 to 1
    parent: Ints

    def grown(self, length: Floats, curl: Any = 0.0) -> Stems:
        """`curl` bends the tip upwards, by so many lengths."""
        return Stems(self.start, self.direction * length[:, None], UP * (length * curl)[:, None])


def buds(
    dice: Dice,
    stems: Stems,
    counts: Any,
    first: float,
    angles: tuple[float, float],
    is_flat: bool = False,
    disorder: float = 0.2,
) -> Buds:
    """From `first` along each stem to its tip, at angles to it that go from one to the other.

    They spiral round it or, if flat, lie to its left and right.
    """
    counts = np.maximum(np.broadcast_to(counts, len(stems.start)), 1).astype(int)
    parent, place = ragged_ranges(counts)
    along = ((place + dice(len(place), 0.1, 1)) / counts[parent]).astype(np.float32)
    t = (first + (1 - first) * along)[:, None]
    own = stems.chosen(parent)
    heading = own.heading(t)
    side = across(heading)
    spin = place * np.pi if is_flat else place * GOLDEN_ANGLE + parent * 1.7
    spin = (spin + dice(len(place)) * disorder * 2).astype(np.float32)[:, None]
    outwards = side * np.cos(spin) + cross(heading, side) * np.sin(spin)
    angle = np.radians(angles[0] + (angles[1] - angles[0]) * along) + dice(len(place)) * disorder
    direction = heading * np.cos(angle)[:, None] + outwards * np.sin(angle)[:, None]
    return Buds(own.at(t), direction, along, parent)


def across(heading: Floats) -> Floats:
    """Level, and at right angles to each heading."""
    return normalized(cross(heading, np.broadcast_to(np.float32([0.01, 0.02, 1]), heading.shape)))


class Part(NamedTuple):
    positions: Floats
    quads: Ints
    colours: Floats  # RGB, and 1 for foliage or 0 for wood


def wood(stems: Stems, radii: Any, colour: Any, rings: int, sides: int, tip: float = 0.15) -> Part:
    """Open tubes that taper to a fraction of their radius."""
    t = np.linspace(0, 1, rings, dtype=np.float32)[:, None, None] ** 1.4
    heading = stems.heading(np.full(1, 0.3, np.float32))
    side = across(heading)
    spin = (np.arange(sides, dtype=np.float32) * (2 * np.pi / sides))[:, None, None, None]
    outwards = side * np.cos(spin) + cross(heading, side) * np.sin(spin)
    taper = 1 + (tip - 1) * t + 0.45 * np.exp(-40 * t)
    points = stems.at(t) + outwards * taper * np.reshape(radii, (-1, 1))
    here = np.arange(points[..., 0].size).reshape(points.shape[:-1])
    round_ = np.roll(here, -1, axis=0)
    quads = np.stack([here[:, :-1], round_[:, :-1], round_[:, 1:], here[:, 1:]], axis=-1)
    shade = 1 + 0.3 * noise(3, here.ravel())[:, None]
    return Part(points.reshape(-1, 3), quads.reshape(-1, 4), shade * np.float32([*colour, 0]))


class Leaves(NamedTuple):
    """Kites, from `start` along `reach`, and `side` to either side. Each is (n, 3)."""

    start: Floats
    reach: Floats
    side: Floats
    colour: Floats

    def thinned(self, dice: Dice, count: int, stretch: float = 0.4) -> Part:
        """At most so many. `stretch` is the share of the enlargement that goes to their length."""
        order = np.argsort(dice(len(self.start)), kind="stable")[:count]
        start, reach, side, colour = (each[order] for each in self)
        gain = len(self.start) / len(order)
        middle, reach, side = start + reach / 2, reach * gain**stretch, side * gain ** (1 - stretch)
        widest = middle - reach * 0.1
        points = np.stack([middle - reach / 2, widest + side, middle + reach / 2, widest - side], 1)
        colours = np.ones((len(order), 4, 4), np.float32)
        colours[..., :3] = colour[:, None] * np.float32([0.8, 1, 1.2, 1])[:, None]
        quads = np.arange(4 * len(order)).reshape(-1, 4)
        return Part(points.reshape(-1, 3), quads, colours.reshape(-1, 4))


def leaves(
    dice: Dice,
    grown: Stems,
    width: float,
    colour: Floats,
    disorder: float = 0.6,
    outward: float = 0,
) -> Leaves:
    """One along each stem, roughly facing the sky. The width is a fraction of the length.

    With `outward` they also turn from the axis, so that the sides of a crown catch the sun.
    """
    count, reach = len(grown.start), grown.reach + grown.bend
    facing = UP + dice.vectors(count) * disorder
    if outward:
        facing = normalized(facing + normalized(grown.start * (1 - UP)) * outward)
        reach = reach - facing * (0.8 * dot(reach, facing))[:, None]
        reach = normalized(reach) * grown.length[:, None]
    side = normalized(cross(reach, facing))
    tone = dice(count, 0.8, 1.2)[:, None] * (1 + dice(count)[:, None] * np.float32([0.15, 0, 0]))
    return Leaves(grown.start, reach, side * (grown.length * width / 2)[:, None], colour * tone)


def grove(tree: Mesh, dice: Dice) -> Mesh:
    """Several copies of a coarse tree, each with a share of its leaves, as one model."""
    quads, colours = tree.topology.corner_verts().reshape(-1, 4), tree.layers[COLOUR].values()
    is_leaf, parts = colours[quads[:, 0], 3] > 0, []
    for number, scale in enumerate(dice(GROVE_TREES, 0.72, 1.18)):
        kept = ~is_leaf | (np.arange(len(quads)) % 4 == number % 4)
        points = tree.positions[quads[kept]]
        points += (points - points.mean(axis=1, keepdims=True)) * is_leaf[kept, None, None] * 0.8
        turn = np.exp(1j * GOLDEN_ANGLE * number)
        flat = (points[..., 0] + 1j * points[..., 1]) * scale
        flat = (flat + GROVE_RADIUS * np.sqrt(number / (GROVE_TREES - 1))) * turn
        points = np.stack([flat.real, flat.imag, points[..., 2] * scale], axis=-1).reshape(-1, 3)
        shade = np.float32([*dice(1, 0.75, 1.25).repeat(3), 1])
        own = np.arange(len(points)).reshape(-1, 4)
        parts.append(Part(points, own, colours[quads[kept].ravel()] * shade))
    return joined(parts)


def joined(parts: Sequence[Part]) -> Mesh:
    positions = [part.positions for part in parts]
    quads = np.concatenate(joined_indices(positions, [part.quads for part in parts]))
    colours = np.concatenate([part.colours for part in parts]).clip(0, 1).astype(np.float32)
    layers = {COLOUR: Attribute.of("POINT", colours)}
    return Mesh(np.concatenate(positions).astype(np.float32), Faces(quads), layers)

"""The ship and what it meets. Each lies about its own origin, facing along Y."""

import numpy as np

from ...geometry import quaternion
from ...geometry.primitives import sphere_rings
from ...hashing import noise
from .game import COIN_RADIUS
from .level import PORTAL_RADIUS
from .parts import Part, Rgb, block, joined, lofted, rod, turned
from .settings import EYE_HEIGHT
from .steering import STICK_BASES, STICK_LENGTH

HULL, TRIM = (0.75, 0.78, 0.8), (0.9, 0.2, 0.03)
DARK, STEEL, ROCK = (0.03, 0.04, 0.055), (0.2, 0.24, 0.3), (0.15, 0.13, 0.14)
GOLD, VIOLET, GREEN = (1.0, 0.62, 0.03), (0.4, 0.12, 0.9), (0.1, 1.0, 0.3)
STICK_COLOURS = ((0.03, 0.55, 1.0), (1.0, 0.3, 0.03))
ROCK_SHAPES = 6
# The middle of the dashboard's screen, which stands upright, and its width and height.
SCREEN, SCREEN_SIZE = (0.0, 0.74, -0.455), (0.56, 0.19)
# Overhead, since an arrow at eye level that points ahead would be seen end on.
ARROW_PLACE = (0.0, 0.85, 0.5)
Y_TO_Z = quaternion.to_matrix(quaternion.from_rotvec(np.pi / 2, 0, 0))


def hull() -> Part:
    floor = -EYE_HEIGHT
    tub = [(y, -0.5, 0.5, floor - 0.06, floor) for y in (-0.95, 0.9)]
    nose = [(0.8, -0.62, 0.62, floor, -0.46), (1.2, -0.42, 0.42, -0.9, -0.45)]
    tip = (1.66, -0.1, 0.1, -0.66, -0.56)
    bulkhead = [(y, -0.6, 0.6, floor + 0.01, -0.47) for y in (0.77, 0.81)]
    seat = [(-0.62, -0.27, 0.27, floor + 0.01, -0.74), (0.12, -0.24, 0.24, floor + 0.01, -0.72)]
    tail = [(-1.35, -0.25, 0.25, -0.8, -0.45), (-0.6, -0.6, 0.6, floor + 0.02, -0.1)]
    middle = ((tub, DARK), ([*nose, tip], HULL), (bulkhead, DARK), (seat, STEEL), (tail, HULL))
    sides = joined([_right_side(floor), _right_frame()]).with_mirror_image()
    return joined([*(block(*each) for each in middle), _dashboard(), sides])


def _dashboard() -> Part:
    (_, y, z), rim = SCREEN, 0.018
    side, half = (size / 2 + rim for size in SCREEN_SIZE)
    front = y + 0.004, -side, side, z - half, z + half
    return block([front, (0.95, -0.8 * side, 0.8 * side, z - half, z + half - 0.07)], STEEL)


def _right_side(floor: float) -> Part:
    x, _, z = base = STICK_BASES[1]
    wall = [(-0.65, 0.5, 0.66, floor - 0.03, -0.4), (0.85, 0.5, 0.64, floor - 0.03, -0.45)]
    console = [(y, x - 0.08, 0.52, floor + 0.03, z - 0.03) for y in (0.1, 0.79)]
    wing = [(-0.85, 0.6, 1.4, -0.72, -0.68), (-0.5, 0.6, 1.36, -0.75, -0.66)]
    wing_root = (0.5, 0.6, 0.68, -0.72, -0.68)
    engine = turned([(0.13, -1.3), (0.2, -1.1), (0.2, -0.5), (0.1, -0.3)], 10, STEEL)
    socket = turned([(0.062, -0.04), (0.062, -0.015), (0.03, 0.012)], 16, STEEL)
    blocks = block(wall, HULL), block(console, DARK), block([*wing, wing_root], TRIM)
    return joined([*blocks, engine.placed((0.8, 0, -0.55)), socket.placed(base, Y_TO_Z)])


def _right_frame() -> Part:
    return joined(
        [
            rod((0.57, 0.8, -0.46), (0.66, 0.42, 0.3), 0.016, STEEL),
            rod((0.662, 0.425, 0.29), (0.34, 0.12, 0.56), 0.0155, STEEL),
            rod((0.345, 0.125, 0.56), (0.4, -0.7, -0.15), 0.015, STEEL),
            rod((0.575, -0.6, -0.4), (0.565, 0.82, -0.45), 0.02, TRIM),
            rod((0.58, 0.8, -0.455), (0.29, 0.8, -0.45), 0.019, TRIM),
        ]
    )


def stick(colour: Rgb) -> Part:
    """It stands on the origin."""
    handle = [(0.012, -0.06), (0.026, -0.052), (0.019, -0.04), (0.025, 0.02), (0.03, 0.04)]
    grip = turned([*handle, (0.02, 0.058), (0, 0.062)], 12, colour).placed((0, STICK_LENGTH, 0))
    shaft = rod((0, 0, 0), (0, STICK_LENGTH, 0), 0.009, HULL, 8)
    return joined([shaft, grip]).placed((0, 0, 0), Y_TO_Z)


def arrow() -> Part:
    head = [(0.01, -0.1, 0.1, -0.016, 0.016), (0.18, -0.003, 0.003, -0.003, 0.003)]
    shaft = [(-0.15, -0.03, 0.03, -0.008, 0.008), (0.02, -0.036, 0.036, -0.008, 0.008)]
    fin = [(0.005, -0.006, 0.006, -0.05, 0.05), (0.175, -0.002, 0.002, -0.004, 0.004)]
    return joined(block(each, GREEN) for each in (head, shaft, fin))


def coin() -> Part:
    half = [(0, 0.17), (0.3, 0.09), (0.76, 0.06), (0.82, 0.13), (0.96, 0.13), (1, 0.07)]
    profile = [(radius, -y) for radius, y in half] + half[::-1]
    return turned([(radius * COIN_RADIUS, y * COIN_RADIUS) for radius, y in profile], 20, GOLD)


def rock(shape: int) -> Part:
    """Its radius is about 1."""
    body = lofted(sphere_rings(6, 9, stagger=0.5) * (1, 1, -1), ROCK, [(0, 0, 1), (0, 0, -1)])
    bumps = noise(shape, np.arange(len(body.positions)))[:, None]
    shades = 1 + bumps * (0.5, 0.5, 0.5, 0)
    return Part(body.positions * (0.97 + 0.16 * bumps), body.triangles, body.colours * shades)


def mark() -> Part:
    """A ring that fits round a rock."""
    return turned([(1.2, 0), (1.36, -0.01), (1.36, 0.01)], 24, TRIM, loop=True)


def gate() -> Part:
    """The portal's frame."""
    inner = PORTAL_RADIUS
    section = [
        (inner, -0.3),
        (inner + 0.8, -0.6),
        (inner + 1.1, 0),
        (inner + 0.8, 0.6),
        (inner, 0.3),
    ]
    stud = turned([(0, -1.2), (0.8, -0.6), (0.8, 0.6), (0, 1.2)], 4, VIOLET)
    studs = [
        stud.placed(((inner + 0.9) * np.cos(angle), 0, (inner + 0.9) * np.sin(angle)))
        for angle in np.arange(8) * np.pi / 4
    ]
    return joined([turned(section, 32, STEEL, loop=True), *studs])

"""The formulas against scalar code that follows their published definitions."""

import cmath
import itertools
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shapewright as sw

POINTS = np.random.default_rng(0).uniform(-1, 1, (600, 3))


def bulb_orbit(point, power, levels, julia, limit):
    """The last radius, its derivative and the number of steps taken."""
    z, slope = point, 1.0
    for level in range(levels):
        if (radius := math.hypot(*z)) >= limit:
            return radius, slope, level
        slope = power * radius ** (power - 1) * slope + (julia is None)
        polar = power * math.acos(z[2] / radius)
        flat = cmath.rect(math.sin(polar), power * cmath.phase(complex(z[0], z[1])))
        z = radius**power * np.array([flat.real, flat.imag, math.cos(polar)])
        z = z + (point if julia is None else julia)
    return math.hypot(*z), slope, levels


@pytest.mark.parametrize("julia", [None, (0.25, -0.5, 0.5)])
@pytest.mark.parametrize("power", [2, 3.5, 8, 16])
def test_the_mandelbulb_is_what_does_not_escape(power, julia):
    bulb = sw.Fractal(formula="mandelbulb", power=power, julia=julia, levels=4, size=2)
    ball = float(np.ravel(bulb.shape.constants["Radius"])[0])
    # Nothing outside the ball comes back.
    assert ball**power - (math.hypot(*julia) if julia else ball) >= ball - 1e-9
    found = bulb.distance(POINTS)
    for point, distance in zip(POINTS, found, strict=True):
        radius, slope, steps = bulb_orbit(point * ball, power, 4, julia, 2 * ball)
        assert (distance < 0) == (radius < ball)
        if distance > 0:
            estimate = radius * math.log(radius / ball ** (power ** (steps - 4))) / slope / 2 / ball
            assert distance == pytest.approx(max(min(estimate, 0.5), math.hypot(*point) - 1))
    assert 0 < (found < 0).mean() < 0.5


def hamilton(p, q):
    return np.array(
        [p[0] * q[0] - p[1:] @ q[1:], *(p[0] * q[1:] + q[0] * p[1:] + np.cross(p[1:], q[1:]))]
    )


def test_the_quaternion_julia_set_is_what_does_not_escape():
    julia = sw.Fractal(
        formula="quaternion_julia", julia=(-0.5, 0.5, 0.25), slice=0.25, levels=5, size=2
    )
    ball = float(np.ravel(julia.shape.constants["Radius"])[0])
    stays = []
    for point in POINTS[:300]:
        q = np.array([*point * ball, 0.25])
        for _ in range(5):
            q = hamilton(q, q) + np.array([-0.5, 0.5, 0.25, 0])
        stays.append(math.hypot(*q) < ball)
    assert sum(stays) > 10
    np.testing.assert_array_equal(julia.distance(POINTS[:300]) < 0, stays)


@pytest.mark.parametrize("formula", ["mandelbulb", "quaternion_julia"])
def test_the_julia_set_of_zero_is_a_ball(formula):
    ball, radii = (
        sw.Fractal(formula=formula, julia=(0, 0, 0), size=2),
        np.linalg.norm(POINTS, axis=1),
    )
    found = ball.distance(POINTS)
    np.testing.assert_allclose(found[radii > 1], radii[radii > 1] - 1)
    assert (found[radii < 1] < 0).all()
    assert np.isfinite(ball.distance([(0, 0, 0), (0, 0, 0.5), (1e7, 0, 0)])).all()


@pytest.mark.parametrize("growth", [-1.75, 2])
def test_the_mandelboxs_julia_set_is_what_does_not_escape(growth):
    box = sw.Fractal(formula="mandelbox", growth=growth, julia=(1, 0.5, -2), levels=4, size=2)
    half, skin = (float(np.ravel(box.shape.constants[name])[0]) for name in ("Half", "Skin"))
    for point in POINTS * 0.99:
        z = point * half
        for _ in range(4):
            z = np.array([math.copysign(2, part) - part if abs(part) > 1 else part for part in z])
            z = growth * z / min(max(z @ z, 0.25), 1) + (1, 0.5, -2)
        assert (box.distance(point) < -skin) == (np.abs(z).max() < half)


def test_the_apollonian_gasket_follows_its_definition():
    gasket, expected = sw.Fractal(formula="apollonian", inversion=1.25, levels=5, size=2), []
    for z in POINTS * 3:
        scale = 1
        for _ in range(5):
            z = np.array([math.remainder(part, 2) for part in z])
            z, scale = z * 1.25 / (z @ z), scale * 1.25 / (z @ z)
        expected.append(0.3 * (abs(z[2]) - 0.02) / scale)
    np.testing.assert_allclose(gasket.distance(POINTS * 3), expected, atol=1e-9)


def test_the_plain_kaleidoscope_is_six_copies_of_itself():
    flake = sw.Fractal(formula="kaleidoscope", growth=2, levels=3, size=2)
    ways = np.vstack([np.eye(3), -np.eye(3)])
    centres = np.array([a / 2 + b / 4 + c / 8 for a, b, c in itertools.product(ways, repeat=3)])
    expected = np.linalg.norm(POINTS[:, None] - centres, axis=2).min(axis=1) - 1 / 8
    np.testing.assert_allclose(flake.distance(POINTS), expected, atol=1e-9)


def test_the_kaleidoscope_turns_and_folds_as_asked():
    angles, normal, offset = (10, -25, 40), np.array([-1, 2, 2]) / 3, np.array([0.8, 0.6, 0])
    fractal = sw.Fractal(
        formula="kaleidoscope", levels=3, size=2, angles=angles, plane=(-1, 2, 2), offset=(4, 3, 0)
    )
    z = POINTS
    for _ in range(3):
        z = np.sort(np.abs(z))[:, ::-1]
        z = z - 2 * np.outer((z @ normal).clip(max=0), normal)
        z = Rotation.from_euler("xyz", angles, degrees=True).apply(2.5 * z - 1.5 * offset)
    np.testing.assert_allclose(
        fractal.distance(POINTS), (np.linalg.norm(z, axis=1) - 1) / 2.5**3, atol=1e-9
    )

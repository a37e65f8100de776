import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapewright.core.geometry.clearance import may_touch_itself
from shapewright.core.geometry.frames import frames
from shapewright.core.geometry.intersections import crosses_itself
from shapewright.core.geometry.sweep import distances_along, tube_mesh
from shapewright.core.steps import finish


def helix(pitch, turns):
    angles = np.linspace(0, turns * 2 * np.pi, turns * 80)
    return np.stack([np.cos(angles), np.sin(angles), pitch * angles / (2 * np.pi)], axis=1)


def touches(path, radius, is_loop=False):
    return may_touch_itself(path, np.full(len(path), radius), is_loop)


@pytest.mark.parametrize("turns", [2, 30])
def test_a_spring_touches_itself_when_its_pitch_is_under_its_thickness(turns):
    assert touches(helix(0.199, turns), 0.1)
    assert not touches(helix(0.21, turns), 0.1)


def test_a_ring_is_clear_until_its_hole_closes():
    ring = helix(0, 1)
    ring[-1] = ring[0]
    assert not touches(ring, 0.8, is_loop=True)
    assert touches(ring, 1.01, is_loop=True)
    assert touches(ring, 0.1)  # its two caps meet


@given(st.integers(0, 2**32), st.integers(8, 120), st.floats(0.01, 0.3), st.floats(0, 0.95))
def test_a_tube_that_is_cleared_has_no_crossing(seed, samples, radius, bulge):
    random = np.random.default_rng(seed)
    waves = np.sin(np.linspace(0, 4, samples)[:, None] * [1, 2, 3, 5] + random.uniform(0, 7, 4))
    path = waves[:, :3] @ (random.normal(size=(3, 3)) * [1, 1, random.uniform(0, 0.5)])
    radii, along = radius * (1 + bulge * waves[:, 3]), distances_along(path)
    frame = frames(path, along, folds=False)
    axes = np.stack([frame.across, frame.up], axis=1) * radii[:, None, None]
    circle = np.exp(2j * np.pi * np.arange(8) / 8).view(float).reshape(-1, 2)
    mesh = tube_mesh(path[:, None] + circle @ axes, along, path[[0, -1]], {})
    crosses = finish(crosses_itself(mesh.positions, mesh.triangles()))
    assert may_touch_itself(path, radii, False) or not crosses

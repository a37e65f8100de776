import re

import numpy as np
import pytest

import shapewright as sw
from shapewright.core.kinds.metaballs.laser import laser_svg


def areas(metaballs):
    """In mm², negative for a hole."""
    (path,) = re.findall(r' d="(.*?)"', laser_svg(metaballs))
    loops = [np.array(re.findall(r"[\d.]+", each), float) for each in path.split("Z")[:-1]]
    corners = [(each[::2], each[1::2]) for each in loops]
    return sorted((y @ np.roll(x, -1) - x @ np.roll(y, -1)) / 2 for x, y in corners)


@pytest.mark.parametrize("more", [{}, {"thickness": 0.003}, {"outline": "radial"}])
def test_a_lone_ball_is_cut_half_a_kerf_outside_its_circle(more):
    ball = sw.Metaballs(balls=[(0, 0, 0, 0.02)], flat=True, kerf="1mm", **more)
    radius = 1000 * float(ball.mesh().positions[:, 0].max())
    assert areas(ball) == pytest.approx([np.pi * (radius + 0.5) ** 2], rel=0.004)


def test_a_ring_of_balls_has_a_hole_and_a_solid_is_refused():
    balls = [(4 * np.cos(angle), 4 * np.sin(angle), 0, 1) for angle in np.arange(16) * np.pi / 8]
    ring = sw.Metaballs(balls=balls, flat=True, falloff="smooth", kerf=0)
    hole, outside = areas(ring)
    corners = ring.mesh().positions[ring.mesh().triangles()].astype(float) * 1000
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2
    assert hole < 0
    assert hole + outside == pytest.approx(faces.sum(), rel=1e-4)
    with pytest.raises(sw.ShapewrightError, match="flat"):
        laser_svg(ring.replace(flat=False))

import numpy as np
import pytest
import trimesh
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial.transform import Rotation

import shapewright as sw
from shapewright.core.clock import Clock
from shapewright.core.collision.ground import GroundCollider
from shapewright.core.collision.obstacles import Fence, FieldCollider, SeaCollider
from shapewright.core.collision.sphere_cast import Space
from shapewright.core.heightfield.heightfield import Heightfield
from shapewright.core.tools.controls import Controls
from shapewright.core.tools.flight import Flight
from shapewright.core.tools.flyer import Flyer, Pose

HERE = np.eye(4)


def placed(angles, scale, location):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("xyz", angles).as_matrix() * scale
    matrix[:3, 3] = location
    return matrix


def over(heights, radius, cell=1.0, matrix=HERE):
    ground = Heightfield(np.asarray(heights, np.float32), (0, 0), (cell, cell))
    return Space(
        radius, [GroundCollider(ground, matrix, radius)], Fence([(ground, matrix)], radius)
    )


def flyer_in(space, position=(0, 0, 0), speed=10, **settings):
    return Flyer(Flight(**settings), space, Pose(np.array(position, float), 0, 0), speed)


def test_ten_thousand_sprints_stay_over_ground_and_waves():
    random = np.random.default_rng(0)
    x, y = np.meshgrid(*[np.arange(101) * 2.0] * 2)
    heights = 14 * np.sin(x / 17) * np.cos(y / 23) + random.uniform(-1, 1, x.shape)
    matrix = placed((0.05, 0, 0.7), (1.2, 0.8, 1.5), (30, -50, -5))
    space, water = over(heights, 1, 2, matrix), sw.Water.preset("storm", components=8)
    sea, wave_time = water.surface(), water.wave_time(Clock())
    space.obstacles.append(SeaCollider(sea, 1e4, HERE))
    flyer = flyer_in(space, glide=0)
    flyer.move_scene = lambda frame: sea.at(*wave_time.at(frame, 24))

    ends, over_waves = [], []
    for count in range(10_000):
        flyer.pose = Pose(flyer.pose.position, random.uniform(0, 7), random.uniform(-1.5, 0.5))
        flyer.speed = 10 ** random.uniform(0, 1) if count % 100 else 1000
        flyer.tick(
            Controls({"forward", "sprint"}), random.uniform(0, 0.05) if count % 1000 else 0.5
        )
        ends.append(end := flyer.pose.position)
        over_waves.append(end[2] - sea.rises(end[:2, None], 0.02)[0] if end[2] < 3 else 3)

    local = trimesh.transform_points(ends, np.linalg.inv(matrix))
    # This refuses any point outside the terrain.
    over_ground = local[:, 2] - RegularGridInterpolator((x[0], x[0]), heights.T)(local[:, :2])
    assert min(over_waves) > 0.7
    assert over_ground.min() > 0.6
    # Hundreds of them must have met each, for that to mean anything.
    assert np.sum(over_ground < 1.5) > 500
    assert np.sum(np.less(over_waves, 1.5)) > 500


@pytest.mark.parametrize("radius", [0.2, 0.9, 3])
def test_the_whole_sphere_clears_either_triangulation(radius):
    random = np.random.default_rng(1)
    heights = random.uniform(0, 3, (13, 12))
    matrix = placed((0.2, -0.1, 2), (1, 1.7, 0.8), (5, 6, 7))
    x, y = np.meshgrid(np.arange(12), np.arange(13))
    vertices = trimesh.transform_points(np.stack([x, y, heights], axis=-1).reshape(-1, 3), matrix)
    first = (12 * y + x)[:-1, :-1].reshape(-1, 1, 1)
    faces = first + np.array([(0, 1, 13), (0, 13, 12), (0, 1, 12), (1, 13, 12)])
    surface = trimesh.Trimesh(vertices, faces.reshape(-1, 3), process=False)

    space, ends = over(heights, radius, matrix=matrix), [vertices[70]]
    for step in random.normal((0, 0, -2), 3, (100, 3)):
        ends.append(space.slide(ends[-1], step))
    distances = trimesh.proximity.closest_point_naive(surface, ends[1:])[1]
    assert radius * 0.9999 < distances.min() < radius * 1.3


@pytest.mark.parametrize("cell", [0.02, 1])
@pytest.mark.parametrize("distance", [30, 3e3, 3e9])
def test_no_speed_passes_a_thin_wall(cell, distance):
    heights = np.zeros((round(8 / cell), round(24 / cell)))
    heights[:, round(12 / cell) + 1] = 1e5
    end = over(heights, 0.5, cell).slide(np.array([2.0, 4, 5]), np.array([distance, 0, 0]))
    assert 10 < end[0] < 12 + cell
    assert end[2] < 6


def test_it_slides_along_a_slope_and_a_valley():
    x = np.tile(np.arange(60.0), (60, 1))
    normal = np.array([-0.5, 0, 1]) / np.hypot(0.5, 1)
    start, step = (20, 20, 10) + normal * 0.501, np.array([0.3, 0.2, -0.1])
    end = over(x / 2, 0.5).slide(start, step)
    np.testing.assert_allclose(end, start + step - normal * (step @ normal), atol=2e-3)

    valley, place = over(np.abs(x - 30) * 2, 0.5), np.array([29.0, 5, 6])
    for _ in range(100):
        place = valley.slide(place, np.array([0, 0.3, -0.3]))
    assert place[1] > 5 + 0.8 * 30
    assert place[2] == pytest.approx(0.5 * np.hypot(1, 2), abs=0.3)


def test_a_start_underground_or_outside_is_put_right():
    flyer = flyer_in(over(np.full((9, 9), 50), 0.5), (-100, 4, -300))
    np.testing.assert_allclose(flyer.pose.position, (0.5, 4, 50.5), atol=0.01)


def test_a_field_is_swept_and_slid_along():
    def shell(points):
        return np.abs(np.linalg.norm(points, axis=1) - 5) - 0.001

    space = Space(0.1, [FieldCollider(shell, placed((1, 2, 3), 2, (100, 0, 0)))])
    ends = [np.array([100.0, 0, 0])]
    for step in np.random.default_rng(2).normal(0, 40, (100, 3)):
        ends.append(space.slide(ends[-1], step))
    assert 9.8 < np.linalg.norm(np.subtract(ends, (100, 0, 0)), axis=1).max() <= 9.9

    place = np.array([80.0, 1, 0])
    for _ in range(300):
        place = space.slide(place, np.array([0.3, 0, 0]))
        assert np.linalg.norm(place - (100, 0, 0)) >= 10.1
    assert place[0] > 110


def test_a_field_with_no_way_out_does_not_hold_the_camera():
    space = Space(1, [FieldCollider(lambda points: -np.ones(len(points)), HERE)])
    assert space.slide(np.zeros(3), np.array([1.0, 2, 3])).tolist() == [1, 2, 3]


@pytest.mark.parametrize("ticks", [1, 7, 300])
def test_the_frame_rate_changes_nothing(ticks):
    flyer = flyer_in(Space(1), glide=0.25)
    for _ in range(ticks):
        flyer.tick(Controls({"forward", "right", "sprint"}), 2 / ticks)
    distance = 12 * 10 * (2 - 0.25 * (1 - np.exp(-8)))
    np.testing.assert_allclose(flyer.pose.position, np.array([1, 1, 0]) * distance / np.sqrt(2))
    assert flyer.frame == pytest.approx(49)


def test_the_mouse_turns_the_way_that_forward_goes():
    flyer = flyer_in(Space(1), glide=0, sensitivity=1)
    flyer.tick(Controls(motion=(90, 30)), 0.2)
    flyer.tick(Controls({"forward"}), 1)
    looking = Rotation.from_euler("xyz", flyer.pose.rotation).apply((0, 0, -10))
    np.testing.assert_allclose([flyer.pose.position, looking], [(75**0.5, 0, 5)] * 2, atol=1e-9)
    flyer.tick(Controls(motion=(0, 5000)), 0)
    assert 1.5 < flyer.pose.pitch < np.pi / 2


def test_a_recording_has_every_frame_however_long_the_ticks():
    flyer = flyer_in(Space(1), glide=0, speed=24)
    flyer.is_recording = True
    for seconds in (0.01, 0.7, 0.013, 0.3):
        flyer.tick(Controls({"forward"}), seconds)
    assert list(flyer.track) == list(range(2, 26))
    np.testing.assert_allclose([pose.position[1] for pose in flyer.track.values()], range(1, 25))

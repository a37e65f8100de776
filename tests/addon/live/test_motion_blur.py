import os

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live import attributes
from shapewright.core.geometry.moments import Moment, Moments
from shapewright.core.kinds.bezier import velocity as curve_velocity
from shapewright.core.kinds.metaballs import field
from shapewright.core.kinds.metaballs.balls import balls_of
from shapewright.core.kinds.metaballs.velocity import velocities

BALL = sw.Metaballs(balls=[(0, 0, 0, 0.5)], falloff="smooth", cell_size=0.1)
ROD = sw.Bezier(points=[(0, -1, 0), (0, 1, 0)], radius=0.5, samples=4)


def sliding(settings):
    """A metre a frame along X, through the origin on frame 2."""
    obj = sw.add(settings)
    for handle in obj.children:
        handle.driver_add("location", 0).driver.expression = "frame - 2"
    bpy.context.scene.frame_end = 3
    bpy.context.scene.frame_set(2)
    return obj


def shown_velocities(obj):
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return attributes.read(shown.data, "velocity")


def width_in_render():
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=(0, 0, 5))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 4
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 32, False
    scene.cycles.filter_width, scene.render.film_transparent = 0.01, True
    scene.render.resolution_x, scene.render.resolution_y = 80, 5
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = True, 1
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(os.path.abspath("blur.png"))
    alpha = np.reshape(bpy.data.images.load(os.path.abspath("blur.png")).pixels[:], (5, 80, 4))[
        2, :, 3
    ]
    return (alpha > 0).sum() / 20


@pytest.mark.parametrize("settings", [BALL, ROD])
@pytest.mark.parametrize("is_baked", [False, True])
def test_cycles_blurs_it_over_the_distance_that_it_moves(settings, is_baked):
    obj = sliding(settings)
    if is_baked:
        bpy.ops.shapewright.bake_handles()
        sw.unregister()
    assert width_in_render() == pytest.approx(2, abs=0.16)
    assert "velocity" not in obj.data.attributes
    assert bpy.context.scene.frame_current == 2
    if not is_baked:
        bpy.context.scene.frame_set(3)
        assert attributes.positions(obj.data)[:, 0].max() == pytest.approx(1.5, abs=0.01)


@pytest.mark.parametrize("name", ["a.abc", "a.usdc"])
def test_files_carry_the_velocities(name):
    sw.export(sliding(BALL), name)
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.wm.alembic_import if name == "a.abc" else bpy.ops.wm.usd_import)(filepath=name)
    bpy.context.scene.frame_set(2)
    (read,) = (each for each in bpy.data.objects if each.type == "MESH")
    assert np.abs(shown_velocities(read) - (24, 0, 0)).max() < 1e-3


def test_particles_keep_their_velocities_while_others_die():
    bpy.ops.mesh.primitive_plane_add(size=20)
    emitter, scene = bpy.context.object, bpy.context.scene
    emitter.modifiers.new("Spray", "PARTICLE_SYSTEM")
    spray = emitter.particle_systems[0].settings
    spray.count, spray.frame_start, spray.frame_end, spray.lifetime = 8, 1, 9, 4
    spray.normal_factor, spray.effector_weights.gravity, spray.particle_size = 3, 0, 0.2
    scene.frame_end, spray.timestep = 8, 1 / scene.render.fps
    for frame in (1, 2):
        scene.frame_set(frame)
    obj = sw.add(BALL)
    bpy.ops.shapewright.balls_from_mesh(source=emitter.name, parts="points")
    bpy.ops.shapewright.bake_handles()
    scene.frame_set(7)
    assert np.abs(shown_velocities(obj) - (0, 0, 3)).max() < 0.01


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("falloff", ["smooth", "inverse"])
def test_velocities_carry_the_surface_onto_the_next(seed, falloff):
    rng = np.random.default_rng(seed)
    balls = np.column_stack([rng.uniform(0.7, 2, (4, 3)), [0.6, 0.5, 0.4, -0.2]])
    rates, spin = rng.normal(size=(4, 4)) * (1, 1, 1, 0.2), rng.normal(size=3) * 60

    def at(time):
        shapes = [{"shape": "ellipsoid", "size": (1.5, 1, 0.7), "rotation": 20 + spin * time}]
        return sw.Metaballs(
            balls=balls + rates * time, shapes=shapes, falloff=falloff, mirror="x", cell_size=0.1
        )

    def levels(time, points):
        kind = field.SmoothField if falloff == "smooth" else field.InverseField
        return kind(balls_of(at(time))).sample(*points.T[:, None].astype(float))

    step, points = 0.004, at(0).mesh().positions
    moves = velocities(points, Moments(*(Moment(at(k * step)) for k in (-1, 0, 1))))
    left_behind, carried = (
        np.abs(levels(step, each) - levels(0, points)).mean() for each in (points, points + moves)
    )
    assert carried < 0.06 * left_behind


@pytest.mark.parametrize("form", ["tube", "ribbon", "line"])
def test_a_curves_velocities_are_those_of_its_vertices(form):
    def at(time):
        points = [(0, 0, 0), (1, 2, time), (3, 0, 1), (4, time, 0)]
        return sw.Bezier(points=points, form=form, twist=90 * time, taper=0.5, samples=40)

    before, now, after = (at(time).mesh().positions for time in (0.9, 1, 1.1))
    found = curve_velocity.velocities(now, Moments(*(Moment(at(time)) for time in (0.9, 1, 1.1))))
    assert found == pytest.approx((after - before) / 2, abs=1e-4)

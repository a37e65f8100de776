"""What the fast render and the viewport draw, against numpy and against Cycles."""

import os

import bpy
import gpu
import numpy as np
import pytest
from fractal_support import (
    HEIGHT,
    SKEWED,
    VIEWS,
    WIDTH,
    added,
    assert_same_points,
    camera_matrices,
    glowing,
    numpy_hits,
    rendered,
    set_up_scene,
    unprojected,
)

import shapewright as sw
from shapewright.addon.kinds.fractal import engine as fast
from shapewright.addon.kinds.fractal import frame, render_scene, viewport
from shapewright.addon.nodes.tree import Tree
from shapewright.addon.ui.raymarch import gpu_raymarch


def test_a_mirror_shows_another_fractal_where_it_would_stand():
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("World")
    flat = sw.Fractal(formula="menger", levels=0, size=20, glow=0, steps=8, colour=(1, 1, 1))
    mirror = sw.add(flat.replace(reflection=1), location=(0, 0, -10))
    ball = sw.add(sw.Fractal(formula="mandelbulb", levels=1, size=1, steps=8, colour=(1, 0, 0),
                             fine_colour=(1, 0, 0), glow=0), location=(0, 0, 0.6))  # fmt: skip
    set_up_scene((2.5, -3.5, 2), engine=fast.NAME)

    def red():
        picture = rendered()
        return picture[..., 0] > 4 * picture[..., 1] + 1e-4

    both = red()
    sw.update(mirror, reflection=0)
    above = red()
    mirror.hide_render, ball.location.z, ball.scale.z = True, -0.6, -1
    below = red()
    assert (below & ~above).sum() > 40
    assert (both != (above | below)).sum() <= 12


def test_a_halo_shines_round_the_outline_and_fades():
    obj = added(sw.Fractal(formula="menger", levels=0, size=1, glow=0, glow_colour=(0, 0, 1)))
    set_up_scene((2.5, -3.5, 2), engine=fast.NAME)
    plain = rendered()
    sw.update(obj, halo=1)
    shine = (rendered() - plain)[HEIGHT // 2, :, 2]
    solid = np.flatnonzero(plain[HEIGHT // 2, :, 3])
    assert not shine[solid].any()
    assert shine[solid[-1] + 1] > 0.2 > 0.01 > shine[-1]
    assert (np.diff(shine[solid[-1] + 1 :]) <= 0).all()


def test_the_fast_render_mixes_with_a_mesh_and_follows_keyframes(monkeypatch):
    monkeypatch.setattr(fast, "TILE", 24)
    obj = added(sw.Fractal(formula="menger", levels=1, size=2, steps=16, glow=0))
    obj.matrix_world = SKEWED
    obj.keyframe_insert('["fractal_colour"]', frame=1)
    obj["fractal_colour"][:] = obj["fractal_fine_colour"][:] = (0, 1, 0)
    obj.keyframe_insert('["fractal_colour"]', frame=2)
    bpy.ops.mesh.primitive_cube_add(size=1.1, location=(0.2, -0.9, 0.1))
    bpy.context.object.data.materials.append(glowing((1, 0, 0, 1)))
    bpy.context.object.active_material.diffuse_color = (1, 0, 0, 1)
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("World")
    for kind in ("PERSP", "ORTHO"):
        set_up_scene((2.5, -3.5, 2), kind, fast.NAME)
        scene.camera.data.dof.use_dof, scene.camera.data.dof.focus_object = True, obj
        scene.frame_start = scene.frame_end = 2
        scene.render.filepath = os.path.abspath(kind)
        bpy.ops.render.render(animation=True)
    assert frame.NO_SCREEN not in scene
    sw.update(obj, output="mesh")
    for kind in ("PERSP", "ORTHO"):
        set_up_scene((2.5, -3.5, 2), kind)
        meshed = rendered()
        marched = np.reshape(bpy.data.images.load(f"{kind}0002.exr").pixels[:], meshed.shape)
        assert (meshed[..., 0] > 0.99).sum() > 100
        assert ((marched[..., 0] > 1e-3) != (meshed[..., 0] > 0.99)).sum() <= 12
        assert (np.abs(marched - meshed)[..., 3] > 0.5).sum() <= 30


@pytest.mark.parametrize("lamp", ["SUN", "POINT", "SPOT", "AREA"])
def test_the_fast_render_lights_and_shades_a_floor_as_cycles_does(lamp):
    bpy.ops.mesh.primitive_plane_add(size=20)
    matte = glowing((0, 0, 0, 1))
    tree = Tree(matte.node_tree)
    diffuse = tree.node("ShaderNodeBsdfDiffuse", {"Color": (0.5, 0.5, 0.5, 1)})["BSDF"]
    tree.node("ShaderNodeOutputMaterial", {"Surface": diffuse})
    bpy.context.object.data.materials.append(matte)
    bpy.ops.object.light_add(type=lamp, location=(0, 0, 6))
    light = bpy.context.object.data
    light.energy = 3 if lamp == "SUN" else 500
    obj = sw.add(sw.Fractal(formula="menger", levels=1, size=0.4, steps=8), location=(0, 0, 3.5))
    set_up_scene((2.5, -3.5, 2), engine=fast.NAME)
    marched = rendered()[..., 0]
    sw.update(obj, output="mesh")
    bpy.context.scene.render.engine, bpy.context.scene.cycles.samples = "CYCLES", 8
    traced = rendered()[..., 0]
    assert np.median(marched / np.maximum(traced, 1e-6)) == pytest.approx(1, abs=0.05)
    assert marched[12:18, 15:21].min() < 0.4 * np.median(marched)


@pytest.mark.parametrize("lamp", ["SUN", "POINT"])
def test_a_mesh_shades_a_fractal_in_the_fast_render_where_it_does_in_cycles(lamp):
    slab = sw.Fractal(formula="menger", levels=0, size=20, glow=0, steps=8)
    obj = sw.add(slab, location=(0, 0, -10))
    bpy.ops.mesh.primitive_torus_add(location=(0, 0, 2), major_radius=0.5, rotation=(0.3, 0, 0))
    ring = bpy.context.object
    ring.visible_camera = False
    bpy.ops.object.light_add(type=lamp, location=(0, 0, 6))
    light = bpy.context.object.data
    light.energy = 3 if lamp == "SUN" else 500
    setattr(light, "angle" if lamp == "SUN" else "shadow_soft_size", 0)
    set_up_scene((2.5, -3.5, 2), engine=fast.NAME)

    def is_dark():
        return rendered()[..., 0] < 0.02

    marched = is_dark()
    light.use_shadow = False
    assert not is_dark()[:20].any()
    light.use_shadow, ring.visible_shadow = True, False
    assert not is_dark()[:20].any()
    sw.update(obj, output="mesh")
    bpy.context.scene.render.engine, ring.visible_shadow = "CYCLES", True
    bpy.context.scene.cycles.max_bounces = 0
    traced = is_dark()
    assert traced[:20].sum() > 50
    assert (marched != traced)[:20].sum() < 0.1 * traced[:20].sum()


def test_a_mirror_shows_a_mesh_where_it_would_stand():
    bpy.context.scene.world = bpy.data.worlds.new("World")
    flat = sw.Fractal(formula="menger", levels=0, size=20, glow=0, steps=8, colour=(1, 1, 1))
    mirror = sw.add(flat.replace(reflection=1), location=(0, 0, -10))
    bpy.ops.mesh.primitive_cone_add(radius1=0.5, depth=1, location=(0, 0, 0.6))
    cone = bpy.context.object
    cone.data.materials.append(glowing((1, 0, 0, 1)))
    cone.active_material.diffuse_color, cone.visible_camera = (1, 0, 0, 1), False
    set_up_scene((2.5, -3.5, 2), engine=fast.NAME)
    pictures = [rendered()]
    mirror.hide_render, cone.visible_camera, cone.location.z, cone.scale.z = True, True, -0.6, -1
    pictures.append(rendered())
    reflected, below = (each[..., 0] > 4 * each[..., 1] + 1e-4 for each in pictures)
    assert below.sum() > 40
    assert (reflected != below).sum() <= 6


@pytest.fixture
def graphics():
    if bpy.app.version >= (5, 0):
        gpu.init()
    else:  # it has a graphics context only once it has rendered
        set_up_scene((1, 1, 1), engine="BLENDER_WORKBENCH")
        bpy.ops.render.render()


def drawn_depths(scale):
    size = WIDTH * scale, HEIGHT * scale
    depths = gpu.types.GPUTexture(size, format="DEPTH_COMPONENT32F")
    buffer = gpu.types.GPUFrameBuffer(
        depth_slot=depths, color_slots=gpu_raymarch.Canvas(size).colours
    )
    with buffer.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        view, projection = camera_matrices()
        gpu.matrix.load_matrix(view)
        gpu.matrix.load_projection_matrix(projection)
        viewport.draw("offscreen", None)
        viewport.views["offscreen"].pace.changed_at = -1e9
        buffer.clear(depth=1)
        viewport.draw("offscreen", None)
        return np.array(buffer.read_depth(0, 0, *size).to_list())


def panorama_rays(camera, rows):
    across, up = np.meshgrid(
        *((np.arange(n) + 0.5 - n / 2) * np.pi / rows for n in (2 * rows, rows))
    )
    rays = np.stack([np.sin(across) * np.cos(up), np.sin(up), -np.cos(across) * np.cos(up)], -1)
    return rays.reshape(-1, 3) @ np.array(camera.matrix_world)[:3, :3].T


def test_a_fast_panorama_has_the_true_depths(graphics):
    world = sw.settings(sw.add(sw.Fractal(size=8)))
    set_up_scene((0.5, -0.6, 0.3), "PANO", fast.NAME)
    camera, graph = bpy.context.scene.camera, bpy.context.evaluated_depsgraph_get()
    with pytest.raises(sw.ShapewrightError, match="equirectangular"):
        render_scene.read(graph, camera, (200, 100))
    camera.data.panorama_type = "EQUIRECTANGULAR"
    renderer = render_scene.read(graph, camera, (200, 100))()
    _, depths = next(renderer.tile((0, 0), (200, 100), 1))
    hits = np.array(camera.location) + panorama_rays(camera, 100) * depths[:, None]
    is_hit = depths < 1e9
    assert is_hit.mean() > 0.95
    assert (np.abs(world.distance(hits[is_hit])) < 0.02 * depths[is_hit]).all()  # a pixel is 0.03


def test_a_fast_panorama_meets_meshes_where_blender_casts_its_rays(graphics):
    bpy.ops.mesh.primitive_monkey_add(location=(0, 3, 0))
    monkey, random = bpy.context.object, np.random.default_rng(1)
    bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0, -3))
    for _ in range(21):
        copy = monkey.copy()
        copy.location, copy.rotation_euler, copy.scale = random.normal(0, [[4], [2], [1]], (3, 3))
        bpy.context.collection.objects.link(copy)
    set_up_scene((0.5, -0.6, 0.3), "PANO", fast.NAME)
    scene, graph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    scene.camera.data.panorama_type, eye = "EQUIRECTANGULAR", scene.camera.location
    scene.camera.data.clip_start = 1e-5
    _, depths = next(render_scene.read(graph, scene.camera, (80, 40))().tile((0, 0), (80, 40), 1))
    casts = (scene.ray_cast(graph, eye, ray) for ray in panorama_rays(scene.camera, 40))
    expected = [(place - eye).length if is_hit else 1e10 for is_hit, place, *_ in casts]
    assert (np.array(expected) < 1e9).mean() > 0.3
    assert np.isclose(depths, expected, rtol=1e-3).mean() > 0.998


def test_the_viewport_hits_where_numpy_does(graphics):
    obj = sw.add(sw.Fractal())
    obj.matrix_world = SKEWED
    for fractal, eye, kind in VIEWS.values():
        sw.update(obj, **fractal.values())
        set_up_scene(eye, kind)
        bpy.context.scene.camera.data.clip_end = 50
        depths = drawn_depths(scale=3)
        found = np.where(depths[..., None] < 1, unprojected(depths, 3), np.nan)
        assert_same_points(found, numpy_hits(obj, 3), 0.03, share=0.85)

"""What the material and the viewport draw, against rays marched in numpy and against meshes."""

import os

import bpy
import gpu
import numpy as np
import pytest
from mathutils import Euler, Matrix, Vector

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.kinds.fractal import engine as fast
from shapewright.addon.kinds.fractal import frame, render_scene, viewport
from shapewright.addon.nodes import groups, modifiers
from shapewright.addon.nodes.tree import Tree
from shapewright.addon.ui.raymarch import gpu_raymarch
from shapewright.core.fields.fractals import FORMULAS

WIDTH, HEIGHT = 40, 30
SKEWED = Matrix.LocRotScale((0.2, -0.1, 0.1), Euler((0.3, 0.2, 0.5)), (1.2, -0.8, 1))
# The fractal, where the camera is, and its kind.
VIEWS = {
    "outside": (sw.Fractal(formula="menger", size=2), (2.5, -3.5, 2), "PERSP"),
    "parallel": (sw.Fractal(formula="sierpinski", size=2), (2.5, -3.5, 2), "ORTHO"),
    "inside": (sw.Fractal(size=8, turn=70, plane=(1, 0.5, 1)), (0.5, -0.6, 0.3), "PERSP"),
    "lattice": (sw.Fractal(size=2, turn=20, lattice=3, levels=1), (0.2, -0.3, 0.1), "PERSP"),
    "mandelbox": (sw.Fractal(formula="mandelbox", levels=3, size=2), (2.5, -3.5, 2), "PERSP"),
    "mandelbulb": (
        sw.Fractal(formula="mandelbulb", levels=2, size=2, julia=(0.3, 0.2, 0.4)),
        (2.5, -3.5, 2),
        "PERSP",
    ),
}


def set_up_scene(eye, kind="PERSP", engine="CYCLES"):
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=eye)
    camera = scene.camera = bpy.context.object
    camera.rotation_euler = Vector(eye).to_track_quat("Z", "Y").to_euler()
    camera.data.type, camera.data.ortho_scale, camera.data.shift_x = kind, 3, 0.05
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.render.engine, scene.render.film_transparent = engine, True
    scene.render.filter_size = scene.cycles.filter_width = 0.01
    scene.cycles.samples = scene.eevee.taa_render_samples = 1
    scene.cycles.use_denoising = False
    scene.render.image_settings.file_format = "OPEN_EXR"
    bpy.context.view_layer.update()


def added(fractal):
    """With the roughest of shadows, since these scenes have no lamps."""
    obj = sw.add(fractal)
    modifiers.ensure(obj, obj.modifiers[0].node_group, {"Shadow Cells": 12})
    return obj


def camera_matrices():
    camera, graph = bpy.context.scene.camera, bpy.context.evaluated_depsgraph_get()
    return camera.matrix_world.inverted(), camera.calc_matrix_camera(graph, x=WIDTH, y=HEIGHT)


def unprojected(depths, scale=1):
    """Each pixel's point in the world, for depths from 0 to 1."""
    view, projection = map(np.array, camera_matrices())
    x, y = np.meshgrid(*((np.arange(n * scale) + 0.5) / (n * scale) for n in (WIDTH, HEIGHT)))
    clipped = np.stack(np.broadcast_arrays(x, y, depths, 1), axis=-1) * 2 - 1
    points = clipped @ np.linalg.inv(projection @ view).T
    return points[..., :3] / points[..., 3:]


def numpy_hits(obj, scale=1):
    """Each pixel's point on the surface, or NaN."""
    fractal, to_object = sw.settings(obj), np.linalg.inv(obj.matrix_world)
    start = unprojected(0, scale)
    heading = unprojected(0.5, scale) - start
    origin, direction = (
        start @ to_object[:3, :3].T + to_object[:3, 3],
        heading @ to_object[:3, :3].T,
    )
    speed, travelled = np.linalg.norm(direction, axis=-1, keepdims=True), 0
    for _ in range(150):
        room = fractal.distance(origin + direction * travelled)[..., None]
        travelled = np.minimum(travelled + room / speed, 1e4 / speed)
    return np.where(room < 1e-3, start + heading * travelled, np.nan)


def assert_same_points(found, expected, tolerance, share):
    is_hit = ~np.isnan(expected[..., 0])
    assert is_hit.mean() > 0.1
    assert (np.isnan(found[..., 0]) != is_hit).mean() > 0.97
    assert (np.linalg.norm(found - expected, axis=-1)[is_hit] < tolerance).mean() > share


def rendered():
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render("picture.exr")
    image = bpy.data.images.load("picture.exr", check_existing=False)
    return np.reshape(image.pixels[:], (HEIGHT, WIDTH, 4))


def swap_outputs(material):
    """EEVEE's marches every ray in full."""
    for node in material.node_tree.nodes:
        if node.type == "OUTPUT_MATERIAL" and node.target != "ALL":
            node.target = "CYCLES" if node.target == "EEVEE" else "EEVEE"


def show_depths(material):
    """Red is how far the material marched, and green how far away the proxy is."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    swap_outputs(material)
    hit = next(node for node in nodes if "Distance" in node.outputs)
    surface = hit.outputs["Glow"].links[0].to_node
    colour = nodes.new("ShaderNodeCombineXYZ")
    links.new(hit.outputs["Distance"], colour.inputs[0])
    links.new(nodes.new("ShaderNodeCameraData").outputs["View Z Depth"], colour.inputs[1])
    links.new(colour.outputs[0], surface.inputs["Glow"])
    links.remove(surface.inputs["Haze"].links[0])
    surface.inputs["Haze"].default_value = 1


@pytest.mark.parametrize("view", VIEWS)
def test_the_material_hits_where_numpy_does_without_the_extension(view):
    fractal, eye, kind = VIEWS[view]
    obj = added(fractal.replace(turn=0))
    obj.matrix_world = SKEWED
    obj.keyframe_insert('["fractal_turn"]', frame=1)
    obj["fractal_turn"] = fractal.turn
    obj.keyframe_insert('["fractal_turn"]', frame=5)
    set_up_scene(eye, kind)
    bpy.context.scene.frame_set(5)
    expected = numpy_hits(obj)
    bpy.context.scene.frame_set(1)
    show_depths(obj.active_material)
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend", use_scripts=False)
    bpy.context.scene.frame_set(5)
    picture = rendered()

    near, ahead = unprojected(0), -np.array(bpy.context.scene.camera.matrix_world)[:3, 2]
    heading = unprojected(0.5) - near
    heading /= np.linalg.norm(heading, axis=-1, keepdims=True)
    slant = (heading @ ahead)[..., None]
    start = near - heading * bpy.context.scene.camera.data.clip_start / slant
    start[picture[..., 3] < 0.5] = np.nan
    assert_same_points(start + heading * picture[..., :1], expected, 0.005, share=0.95)
    # The proxy is flat between its vertices, so it is off at the surface's edges.
    assert_same_points(start + heading * picture[..., 1:2] / slant, expected, 0.1, share=0.7)


def assert_both_outputs_agree(view):
    fractal, eye, kind = VIEWS[view]
    obj = added(fractal)
    set_up_scene(eye, kind)
    surface = next(each for each in bpy.data.node_groups if each.name == "Fractal Surface")
    given = next(each for each in surface.nodes if each.type == "GROUP_INPUT").outputs
    output = next(each for each in surface.nodes if each.type == "GROUP_OUTPUT").inputs[0]
    surface.links.new(given["Colour"], output)
    quick = rendered()
    swap_outputs(obj.active_material)
    full = rendered()
    assert full[..., :3].std() > 0.05
    assert (np.abs(quick - full).max(axis=-1) < 0.1).mean() > 0.95


@pytest.mark.parametrize("view", ["outside", "inside", "mandelbulb"])
def test_what_the_screen_stores_gives_the_picture_of_a_full_march(view):
    assert_both_outputs_agree(view)


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_largest_march_leaves_eevee_fewer_sockets_than_crash_it(formula):
    tree = sw.add(sw.Fractal(formula=formula, levels=12, steps=256)).active_material.node_tree
    reached, waiting = set(), [tree.get_output_node("EEVEE")]
    while waiting:
        reached.add(node := waiting.pop())
        waiting += [link.from_node for each in node.inputs for link in each.links]
    used = [node.node_tree for node in reached if node.type == "GROUP"]
    assert 500 < sum(map(groups.unrolled_sockets, used)) < 30_000


def test_a_march_too_long_for_eevee_finds_the_same_surface_from_the_screen(monkeypatch):
    monkeypatch.setattr(versions, "HAS_SHADER_LOOPS", False)
    monkeypatch.setattr(groups, "MOST_SOCKETS", 6000)
    assert_both_outputs_agree("mandelbulb")
    assert any(each.name.endswith("from Screen") for each in bpy.data.node_groups)


@pytest.mark.skipif(not os.environ.get("EEVEE"), reason="slow in software: set EEVEE=1")
def test_eevee_gives_the_formula_with_most_parameters_the_colours_that_cycles_does():
    look = {"accent": 1, "bands": 2, "glow": 0.5, "size": 2, "levels": 1, "steps": 8}
    obj = added(sw.Fractal(levels=1, steps=8, lattice=4))
    sw.update(obj, formula="kaleidoscope", angles=(10, 0, 20), offset=(1, 1, 0), **look)
    obj["fractal_growth"] = 1.8
    set_up_scene((2.5, -3.5, 2))
    bpy.context.scene.world = bpy.data.worlds.new("World")
    swap_outputs(obj.active_material)
    traced = rendered()
    swap_outputs(obj.active_material)
    bpy.context.scene.render.engine = versions.EEVEE
    drawn, is_hit = rendered(), ~np.isnan(numpy_hits(obj)[..., 0])
    assert is_hit.sum() > 100 and (np.abs(drawn - traced)[..., 3] > 0.5).sum() < 30
    np.testing.assert_allclose(*(np.median(each[is_hit], 0) for each in (drawn, traced)), rtol=0.1)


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


def glowing(colour):
    material = bpy.data.materials.new("Glow")
    tree = Tree(versions.node_tree(material))
    light = tree.node("ShaderNodeEmission", {"Color": colour})["Emission"]
    tree.node("ShaderNodeOutputMaterial", {"Surface": light})
    return material


@pytest.mark.parametrize("engine", ["CYCLES", versions.EEVEE])
def test_a_cube_half_in_the_sponge_hides_it_and_is_hidden(engine):
    if engine != "CYCLES" and bpy.app.version[:2] == (4, 5):
        pytest.skip("EEVEE is slow without a graphics card, and 4.2 shows the same")
    obj = added(sw.Fractal(formula="menger", levels=1, size=2, steps=16))
    bpy.ops.mesh.primitive_cube_add(size=1.1, location=(0.2, -0.9, 0.1))
    cube = bpy.context.object
    cube.data.materials.append(glowing((1, 0, 0, 1)))
    set_up_scene((2.5, -3.5, 2), engine=engine)
    marched = rendered()
    bpy.context.scene.render.engine = "CYCLES"
    sw.update(obj, output="mesh")
    meshed = rendered()
    obj.hide_render = True
    shows_cube, should_show, alone = (each[..., 0] > 0.99 for each in (marched, meshed, rendered()))
    assert should_show.sum() > 100 and (alone & ~should_show).sum() > 40
    assert (shows_cube != should_show).sum() <= 6
    assert (np.abs(marched - meshed)[..., 3] > 0.5).sum() <= 6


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

"""Small pictures of fractals, and the same rays marched in numpy."""

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.nodes import modifiers
from shapewright.addon.nodes.tree import Tree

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


def glowing(colour):
    material = bpy.data.materials.new("Glow")
    tree = Tree(versions.node_tree(material))
    light = tree.node("ShaderNodeEmission", {"Color": colour})["Emission"]
    tree.node("ShaderNodeOutputMaterial", {"Surface": light})
    return material

from collections.abc import Iterator
from functools import partial

import bpy
import numpy as np
from mathutils import Matrix, Vector
from timing import Row, alone, beside, fresh_scene, in_new_process

import shapewright as sw

# The usual marcher: the same field and shading, but each pixel's ray goes from the eye until it is
# within a fixed threshold.
PLAIN = """
void main()
{
    Ray ray = ray_through(gl_FragCoord.xy);
    ray.end = farthest(ray.origin);
    float travelled = 0.0;
    for (int i = 0; i < 256 && travelled < ray.end; i++) {
        float room = field(ray.origin + ray.direction * travelled);
        travelled += room;
        if (room < 1e-5) break;
    }
    shade(ray, travelled, 1.0);
}
"""
SIZE = (960, 540)
# Where the eye is and what it looks at.
VIEWS = {
    "default": ((10, -20, 3), (0, 0, 0)),
    "world": ((10, -20, 3), (0, 0, 0)),
    "sponge": ((2.2, -2.9, 1.7), (0, 0, 0)),
    "mandelbox": ((2.2, -2.9, 1.7), (0, 0, 0)),
}


def rows() -> Iterator[Row]:
    yield from _viewport()
    options = {"before": fresh_scene, "runs": 3}
    for levels in (2, 4):
        values = {"formula": "menger", "levels": levels, "output": "mesh"}
        job, target = f"Sponge mesh, level {levels}", "500 ms" if levels == 4 else ""
        yield alone(f"{job}, Python", partial(sw.add, sw.Fractal(**values)), target, **options)
        by_operator = partial(bpy.ops.shapewright.add_fractal, **values)
        yield alone(f"{job}, operator", by_operator, target, **options)
    group = sw.add(sw.Fractal(formula="menger", output="mesh")).shapewright.fractal
    levels = partial(setattr, group, "levels")
    yield alone(f"{job}, panel", partial(levels, 4), "500 ms", before=partial(levels, 1), runs=3)

    code = "sw.add(sw.Fractal(formula='menger', levels=5, output='mesh'))"
    seconds, gigabytes = in_new_process(code)
    yield Row("Sponge mesh, level 5, whole process", seconds, unit="s")
    yield Row("Sponge mesh, level 5, peak memory", gigabytes, target="4 GB", unit="GB")

    world = sw.Fractal()
    yield alone("Folded sponge mesh, 96³", partial(sw.add, world.replace(output="mesh")), **options)
    yield alone("Ray-marched world, added", partial(sw.add, world), **options)
    for count in (32, 1_000_000):
        points = np.random.default_rng(0).uniform(-300, 300, (count, 3))
        yield alone(f"Distances of {count:,} points", partial(world.distance, points))


def _viewport() -> Iterator[Row]:
    import gpu

    from shapewright.addon.ui.raymarch import glsl, gpu_raymarch

    _start_graphics()
    for preset, (eye, target) in VIEWS.items():
        fractal = sw.Fractal() if preset == "default" else sw.Fractal.preset(preset)
        eye = Vector(eye)
        placed = Matrix.LocRotScale(eye, (eye - Vector(target)).to_track_quat("Z", "Y"), None)
        graph = bpy.context.evaluated_depsgraph_get()
        projection = bpy.context.scene.camera.calc_matrix_camera(graph, x=SIZE[0], y=SIZE[1])
        view = gpu_raymarch.view_rows(
            fractal, np.array(placed.inverted()), np.array(projection), SIZE
        )
        ours, theirs = gpu_raymarch.Canvas(SIZE), gpu_raymarch.Canvas(SIZE)
        unframed = np.frombuffer(view, np.float32).reshape(-1, 4).copy()
        unframed[glsl.ROWS.index("frame")] = gpu_raymarch.WHOLE_VIEW
        plain = partial(
            gpu_raymarch.fill,
            glsl.marcher(glsl.Program.of(fractal.shape), PLAIN),
            gpu.types.GPUUniformBuf(unframed.tobytes()),
            [theirs.colours, theirs.depths],
            wait=True,
        )
        job = f"Viewport, {preset}, {SIZE[0]}×{SIZE[1]}"
        march = partial(ours.march, fractal, view, wait=True)
        yield beside(job, march, "Fixed-threshold marcher", plain, "2×", runs=21)
        first, second = (
            np.ravel(each.colours.read(), "K").reshape(-1, 4) for each in (ours, theirs)
        )
        differing = np.abs(first - second).max(axis=-1) > 0.05
        yield Row(f"{job}: pixels unlike the peer's", 100 * differing.mean(), unit="%")


def _start_graphics() -> None:
    """In the background, Blender 4 has a graphics context only once it has rendered."""
    scene = bpy.context.scene
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.camera.data.lens = 25
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 1
    bpy.ops.render.render()

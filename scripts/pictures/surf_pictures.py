"""A beach, a breaking wave, a storm, the view under water, and ridges in haze."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from darkroom import save, sheet
from mathutils import Vector, noise
from PIL import Image

import shapewright as sw
from shapewright.addon.environment import wet_sand
from shapewright.addon.live.materials import MaterialSpec, material_for
from shapewright.addon.nodes.maths import NodeMaths
from shapewright.addon.nodes.tree import Tree

SIZE, SAMPLES = (640, 360), 4
Point = tuple[float, ...]


def make() -> None:
    for picture in (noon, sunset, breaker, underwater, storm, ridges):
        save(f"sea-{picture.__name__}", picture())


def noon() -> Image.Image:
    _beach(
        sw.Sky.preset("noon", seed=2, clouds=0.45), 200, has_headland=True
    ).rotation_euler.z = -1.9
    return _photograph((-8, -5.5, 2), (20, 20, -3), frame=38, lens=30)


def sunset() -> Image.Image:
    _beach(sw.Sky.preset("sunset", seed=2, clouds=0.5, disc_size=1.4), 200).rotation_euler.z = -2.05
    return _photograph((-4, -6.5, 2.1), (22, 22, -1.5), frame=66)


def breaker() -> Image.Image:
    _beach(sw.Sky.preset("noon", start_time="10:00", clouds=0.3)).rotation_euler.z = -1.2
    size = (SIZE[0] * 2 // 5, SIZE[1] * 2 // 5)
    frames = range(-50, 46, 12)
    return sheet([_photograph((22, 8, 2.6), (6, 27, 0.2), each, 45, size) for each in frames], 4)


def underwater() -> Image.Image:
    _beach(sw.Sky.preset("noon", clouds=0, disc_size=0.5))
    stone = material_for(MaterialSpec("Stone", (0.3, 0.25, 0.2), roughness=0.9))
    for seed, place in enumerate([(2.6, 59, -3.5), (-2, 56, -3.3), (6, 52, -3), (0.9, 59.5, -3.8)]):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=1, location=place)
        for vertex in bpy.context.object.data.vertices:
            vertex.co *= 1 + 0.35 * noise.fractal(vertex.co + Vector((seed, 0, 0)), 1, 2, 4)
        bpy.context.object.active_material = stone
    return _photograph((0, 64, -1.7), (1.5, 54, -1), lens=14)


def storm() -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    sw.add(sw.Sky.preset("storm", start_time="16:30", cloud_shadows=0.25, clouds=1))
    swell = {"tide_height": 6.5, "tide_length": 62, "tide_direction": 275, "wave_direction": 250}
    water = sw.Water.preset("storm", **swell, foam=0.95, spray=1, size=200, resolution=440)
    sw.add(water)
    # The bow is in a trough, at the moment when the highest wave stands ahead of it.
    heights = {
        frame: water.surface(frame, sky=sw.Sky(start_time="16:30")).heights([(0, 2), (-6, 34)])
        for frame in range(1, 3000, 12)
    }
    frame = max(heights, key=lambda each: heights[each][1] - heights[each][0])
    level = heights[frame][0] + 2.2
    _deck().location.z = level
    return _photograph((1.1, 0.2, level + 1.7), (-9, 40, level - 1.5), frame, lens=26, roll=0.08)


def ridges() -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    ranges = [(0, 0, 2.6), (-2300, -300, 3.6), (-5200, 2200, 5), (-10000, 1000, 8)]
    for seed, (x, y, scale) in enumerate(ranges, start=3):
        edge = {"falloff": "island"} if x else {}
        land = sw.Terrain.preset("alps", resolution=257, seed=seed, **edge)
        sw.add(land, location=(x, y, -20 * scale)).scale = (scale, scale * 1.8, scale * 0.9)
    air = {"haze": 0.3, "haze_height": 600, "clouds": 0.42, "disc_size": 1.2}
    sw.add(sw.Sky.preset("golden_hour", **air, start_time="17:26")).rotation_euler.z = -0.76
    return _photograph((1350, -450, 560), (0, 0, 440), lens=32)


def _beach(sky: sw.Sky, size: int = 100, has_headland: bool = False) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    if has_headland:
        sw.detach(sw.add(sw.Terrain.preset("island", resolution=129), location=(1500, 700, 0)))
    land = sw.add(sw.Terrain(resolution=129, size=400, height=1, sea_level=0))
    x, y, _ = np.array([vertex.co for vertex in land.data.vertices]).T
    offshore = y + 9 * np.sin(x / 31) + 0.7 * np.sin(x / 2.7) - 0.001 * x * x
    z = -0.055 * offshore - 0.0008 * np.maximum(offshore - 60, 0) ** 2
    land.data.vertices.foreach_set("co", np.stack([x, y, z], axis=1).ravel())
    land.data.materials[0] = material_for(MaterialSpec("Sand", (0.5, 0.4, 0.2), 1, detail=_sand))
    mesh = {"size": size, "resolution": size // 2 + 1, "surf_detail": 3, "follow_terrain": False}
    sw.add(sw.Water.preset("surf", **mesh))
    return sw.add(sky)


def _sand(tree: Tree) -> dict[str, Any]:
    m, place = NodeMaths(tree), tree.node("ShaderNodeNewGeometry")["Position"]
    wet, grain = wet_sand.wetness(m), m.term(tree.noise(place, 3, 4, 0.8))
    colour = (1.0 - m.min(wet, wet_sand.DAMP) * 0.8) * (grain * 0.5 + 0.75) * (0.56, 0.37, 0.16)
    roughness = m.mix(0.9, 0.06, m.smoothstep(0.5, 0.85, wet + (grain - 0.5) * 0.3))
    return {"Base Color": colour.handle, "Roughness": roughness.handle}


def _planks(tree: Tree) -> dict[str, Any]:
    place = tree.node("ShaderNodeTexCoord")["Object"]
    turned = tree.node("ShaderNodeMapping", {"Vector": place, "Rotation": (0, 0, np.pi / 2)})
    woods = {"Color1": (0.16, 0.07, 0.025, 1), "Color2": (0.07, 0.03, 0.012, 1)}
    sizes = {"Scale": 1, "Brick Width": 2.5, "Row Height": 0.13, "Mortar Size": 0.006}
    planks = tree.node("ShaderNodeTexBrick", turned | woods | sizes)["Color"]
    puddles = tree.remap(tree.noise(place, 2, 4), (0.4, 0.6), (0.08, 0.5))
    return {"Base Color": planks, "Roughness": puddles}


def _deck() -> Any:
    """A bow with a rail."""
    along = np.linspace(-1, 1, 19)
    outline = np.stack([2.6 * np.sin(along * 1.5), 6 - 10 * np.abs(along) ** 1.6, 0 * along], 1)
    mesh = bpy.data.meshes.new("Deck")
    mesh.from_pydata(outline.tolist(), [], [list(range(len(outline)))])
    mesh.materials.append(material_for(MaterialSpec("Deck", (0, 0, 0), 0.25, detail=_planks)))
    rail: Any = bpy.data.curves.new("Rail", "CURVE")
    rail.dimensions, rail.bevel_depth = "3D", 0.022
    rail.materials.append(material_for(MaterialSpec("Rail", (0.7, 0.68, 0.62), roughness=0.3)))
    rise = np.array([0, 0, 0.95])
    posts = [np.array([each, each + rise]) for each in outline]
    for line in (outline, outline + rise / 2, outline + rise, *posts):
        points = rail.splines.new("POLY").points
        points.add(len(line) - 1)
        points.foreach_set("co", np.pad(line, ((0, 0), (0, 1)), constant_values=1).ravel())
    deck, railing = (bpy.data.objects.new(data.name, data) for data in (mesh, rail))
    railing.parent = deck
    for obj in (deck, railing):
        bpy.context.scene.collection.objects.link(obj)
    return deck


def _photograph(
    eye: Point,
    target: Point,
    frame: int = 1,
    lens: float = 28,
    size: tuple[int, int] | None = None,
    roll: float = 0,
) -> Image.Image:
    scene = bpy.context.scene
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.location, camera.data.lens, camera.data.clip_end = eye, lens, 1e5
    camera.rotation_euler = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y").to_euler()
    camera.rotation_euler.y = roll
    scene.render.engine, scene.cycles.samples = "CYCLES", SAMPLES
    scene.render.resolution_x, scene.render.resolution_y = size or SIZE
    scene.cycles.denoising_quality = scene.cycles.denoising_prefilter = "FAST"
    scene.frame_set(frame)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "picture.png"))
        bpy.ops.render.render(write_still=True)
        return Image.open(scene.render.filepath).convert("RGB")

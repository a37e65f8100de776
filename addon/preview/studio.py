"""Frame and light a set of objects, and render them."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Generic

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...core.arrays import Floats
from .. import versions
from ..bpy_types import Object, current_scene, new_object
from ..environment.scene import surrounds
from ..io.custom import with_parts
from ..io.exporters import nothing_to
from ..live.adapter import capability
from ..live.attributes import world_points
from ..live.live_object import Kind, LiveObject
from ..nodes.tree import Tree
from . import viewport

LENS, SENSOR = 60, 36  # mm
AZIMUTH = math.radians(24)  # east of due south, so that north is up the picture
MARGIN = 1.1
BACKDROP = (0.36, 0.38, 0.41, 1)
OPEN_AIR = 50 * np.eye(3)  # what to frame where there is only sea or sky


@dataclass
class Studio:
    """What a kind may adjust. Whatever it adds to the file, it hands to `cleanup`."""

    objects: list[Object]
    camera: Object
    sun: Any
    cleanup: ExitStack
    has_floor: bool = True
    # Changes that are for the picture alone, and that it hands to this stack to undo.
    before_render: Callable[[ExitStack], None] | None = None

    @property
    def spaces(self) -> list[Any]:
        """The 3D viewports that a saved file opens with."""
        areas = (area for screen in bpy.data.screens for area in screen.areas)
        return [area.spaces.active for area in areas if area.type == "VIEW_3D"]

    def set_up(self, obj: Object) -> None:
        if adapter := capability(obj, CustomStudio):
            adapter.setup_preview(LiveObject.of(obj), self)

    def add_light(self, name: str, light_type: Any, **properties: Any) -> Object:
        light = bpy.data.lights.new(name, light_type)
        for key, value in properties.items():
            setattr(light, key, value)
        lamp = new_object(name, light)
        current_scene().collection.objects.link(lamp)
        self.cleanup.callback(bpy.data.batch_remove, [lamp, light])
        return lamp


class CustomStudio(Generic[Kind]):
    def setup_preview(self, live: LiveObject[Kind], studio: Studio) -> None:
        """Adjust the camera and light that the command line has set up."""
        raise NotImplementedError

    def expect_only_picture(self, subjects: Sequence[object], cleanup: ExitStack) -> None:
        """Objects with these settings, of any kinds, are about to be made, rendered and dropped."""


@contextmanager
def studio(objects: list[Object], size: tuple[int, ...], samples: int) -> Iterator[Studio]:
    """Give the scene a camera, a sun and a sky that suit the objects."""
    items = [obj for obj in objects if not surrounds(obj)]
    found = list(world_points(_with_their_parts(items)))
    if not found and items == objects:
        raise nothing_to("show", objects[0])
    points = np.concatenate(found or [OPEN_AIR])
    width, depth, height = np.ptp(points, axis=0)
    tallness = min(height / max(width, depth, 1e-9), 1)
    middle = Vector(points.mean(axis=0).tolist())

    scene = current_scene()
    _set_quality(scene, size, samples)
    with ExitStack() as cleanup:
        # Flat things are seen from above, and lit from low down to bring out their relief.
        camera = _camera(points, math.radians(48 - 32 * tallness**0.6), size)
        sun = _sun(math.radians(22 + 26 * min(tallness * 8, 1)))
        for obj in (camera, sun):
            scene.collection.objects.link(obj)
            cleanup.callback(bpy.data.batch_remove, [obj, obj.data])
        scene.camera, scene.world = camera, _sky()
        cleanup.callback(bpy.data.worlds.remove, scene.world)
        made = Studio(objects, camera, sun, cleanup)
        for space in made.spaces:
            space.clip_start, space.clip_end = camera.data.clip_start, camera.data.clip_end
            space.region_3d.view_location = middle
            space.region_3d.view_distance = (middle - camera.location).length
            viewport.show_colours(space.shading)
        for obj in sorted(objects, key=surrounds):  # a sky has the last word
            made.set_up(obj)
        yield made


def _with_their_parts(objects: list[Object]) -> list[Any]:
    parts = (part for obj in objects for part in with_parts(obj))
    return list(dict.fromkeys([*objects, *parts]))


def _set_quality(scene: Any, size: tuple[int, ...], samples: int) -> None:
    # Cycles needs no graphics card or display, and without them it is the faster engine too.
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.resolution_percentage = 100
    scene.render.use_stamp_filename = False
    scene.view_settings.view_transform = "Khronos PBR Neutral"
    scene.cycles.use_denoising = versions.can_denoise()
    scene.cycles.denoising_prefilter = "FAST"
    scene.cycles.samples = samples
    scene.cycles.diffuse_bounces = 2
    scene.cycles.caustics_reflective = False


def _camera(points: Floats, elevation: float, size: tuple[int, ...]) -> Any:
    data = bpy.data.cameras.new("Camera")
    data.lens, data.sensor_width = LENS, SENSOR
    camera = new_object("Camera", data)
    frame(camera, points, elevation, AZIMUTH, size)
    return camera


def frame(
    camera: Object, points: Floats, elevation: float, azimuth: float, size: tuple[int, ...]
) -> None:
    """Put a camera in the nearest place from which, looking this way, it sees every point."""
    data, rotation = camera.data, Euler((math.pi / 2 - elevation, 0, azimuth))
    axes = np.array(rotation.to_matrix())
    right, up, back = axes.T @ points.T
    middles, distances = [], []
    for across, pixels in zip((right, up), size, strict=True):
        spread = data.sensor_width / 2 / data.lens * pixels / max(size) / MARGIN
        # The two opposite sides of the view each touch a point; the camera is where they cross.
        low, high = (across - spread * back).min(), (across + spread * back).max()
        middles.append((low + high) / 2)
        distances.append((high - low) / (2 * spread))
    reach = max(distances) - back.min()
    data.clip_start, data.clip_end = reach / 1000, reach * 100
    camera.rotation_euler, camera.location = rotation, axes @ [*middles, max(distances)]


def _sun(elevation: float) -> Any:
    light: Any = bpy.data.lights.new("Sun", "SUN")
    light.energy = 2.3 / math.sin(elevation) ** 0.7  # level ground stays about as bright
    light.color, light.angle = (1, 0.95, 0.88), math.radians(6)
    sun = new_object("Sun", light)
    sun.rotation_euler = (math.pi / 2 - elevation, 0, AZIMUTH - math.radians(75))
    return sun


def _sky() -> Any:
    world = bpy.data.worlds.new("Studio")
    tree = Tree(versions.node_tree(world))
    direction = tree.node("ShaderNodeTexCoord")["Generated"]
    up = tree.node("ShaderNodeSeparateXYZ", {"Vector": direction})["Z"]
    light = tree.ramp(up, [(0, BACKDROP[:3]), (0.25, (0.2, 0.23, 0.29)), (0.9, (0.5, 0.56, 0.68))])
    background = tree.node("ShaderNodeBackground", {"Color": light})["Background"]
    tree.node("ShaderNodeOutputWorld", {"Surface": background})
    tree.arrange()
    return world


def render(made: Studio, path: str, file_format: str) -> None:
    """Render through the studio's camera, over a floor that is there for the picture alone."""
    scene = current_scene()
    reach = scene.camera.data.clip_end
    shown = world_points(_with_their_parts(made.objects))
    lowest = min((points[:, 2].min() for points in shown), default=0)
    with ExitStack() as cleanup:
        data = bpy.data.meshes.new("Floor")
        corners = [
            (x * reach / 8, y * reach / 8, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        data.from_pydata(corners, [], [range(4)])
        material = bpy.data.materials.new("Floor")
        tree = Tree(versions.node_tree(material))
        matte = tree.node("ShaderNodeBsdfDiffuse", {"Color": BACKDROP})["BSDF"]
        tree.node("ShaderNodeOutputMaterial", {"Surface": matte})
        data.materials.append(material)
        floor = new_object("Floor", data)
        floor.location = (*scene.camera.location[:2], lowest - reach * 2e-6)
        scene.collection.objects.link(floor)
        floor.hide_render = not made.has_floor
        cleanup.callback(bpy.data.batch_remove, [floor, data, material])

        if made.before_render:
            made.before_render(cleanup)
        scene.render.image_settings.file_format = file_format
        scene.render.image_settings.color_mode = "RGB"
        try:
            bpy.ops.render.render()
            bpy.data.images["Render Result"].save_render(path, scene=scene)
        except RuntimeError as error:
            raise OSError(str(error).strip()) from None

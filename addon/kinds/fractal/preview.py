"""Where to stand in the endless world and how to light it, and what a shader exports as."""

from contextlib import ExitStack
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ....core.fields.fractals import REACH
from ...bpy_types import Object, new_object, update_view_layer
from ...live import companions, materials, writer
from ...live.adapter import adapter_for
from ...live.live_object import LiveObject
from ...live.record import Record
from ...preview.studio import Studio

# In the endless world's central hall, as shares of half its size.
EYE, TARGET = Vector((0.17, -0.035, 0.02)), Vector((0, 0, 0))
LANTERNS = (((-0.12, 0.14, 0.08), (1, 0.72, 0.45)), ((-0.1, -0.18, -0.1), (0.1, 0.3, 0.55)))
LENS = 20  # mm


def _placed(obj: Object) -> tuple[Matrix, float]:
    """From the space where the fractal's cube runs from -1 to 1, and the metres in one unit."""
    fractal: Any = LiveObject.of(obj).settings
    to_world = obj.matrix_world @ Matrix.Scale(fractal.size / 2, 4)
    return to_world, max(abs(each) for each in to_world.to_scale())


def show(obj: Object, space: Any) -> None:
    """An endless world has no outside, so a view that has been put there goes to its middle."""
    to_world, unit = _placed(obj)
    view = space.region_3d
    if view.view_distance > REACH * unit:
        eye, target = to_world @ EYE, to_world @ TARGET
        view.view_location, view.view_distance = target, (eye - target).length
        view.view_rotation = (eye - target).to_track_quat("Z", "Y")
        view.view_perspective = "PERSP"
        space.clip_start, space.clip_end = unit / 1000, 2 * REACH * unit


def stage(obj: Object, studio: Studio) -> None:
    to_world, unit = _placed(obj)
    camera, eye, target = studio.camera, to_world @ EYE, to_world @ TARGET
    camera.location = eye
    camera.rotation_euler = (eye - target).to_track_quat("Z", "Y").to_euler()
    camera.data.lens = LENS
    camera.data.clip_start, camera.data.clip_end = unit / 1000, 2 * REACH * unit
    studio.has_floor = False
    studio.sun.data.energy = 0.5
    for place, colour in LANTERNS:
        lantern = studio.add_light("Lantern", "POINT", energy=9 * unit**2, color=colour)
        lantern.location = to_world @ Vector(place)


def stand_in(obj: Object, cleanup: ExitStack) -> Any:
    """The same fractal as a mesh, in the same place and in no scene."""
    fractal = LiveObject.of(obj).settings.replace(output="mesh")
    mesh, record = fractal.mesh(), Record()
    name = f"{obj.name} Mesh"
    made = new_object(name, bpy.data.meshes.new(name))
    cleanup.callback(companions.remove, [made])
    update_view_layer()
    made.matrix_world = obj.matrix_world
    writer.write_whole(made.data, mesh, record)
    materials.assign(made, adapter_for(obj).material_specs(fractal), record)
    return made

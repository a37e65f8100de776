"""Where to stand in the endless world and how to light it, and what a shader exports as."""

import math
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....core.fields.distance_field import REACH
from ....core.geometry.vectors import transformed
from ....core.kinds.fractal.kind import Fractal
from ...bpy_types import Object, current_scene, new_object, update_view_layer
from ...live import companions, materials, writer
from ...live.adapter import adapter_for
from ...live.live_object import LiveObject
from ...live.record import Record
from ...preview.studio import AZIMUTH, Studio, frame
from ...ui.base import override_props
from . import engine

LANTERN_COLOURS = ((1, 0.72, 0.45), (0.1, 0.3, 0.55))
SKY = (0.42, 0.47, 0.56)  # about the mean of the studio's
LENS = 20  # mm
ELEVATION = math.radians(22)
PROBES = 32  # along each side of the cube, to find where the fractal is


def _viewpoint(obj: Object) -> tuple[list[Vector], float]:
    """In the world: the eye, its target and the lamps; and the metres in one unit of the field."""
    fractal = LiveObject.of_kind(obj, Fractal).settings
    view = fractal.definition.viewpoint
    assert view, "only an endless world has one"
    to_world = obj.matrix_world @ Matrix.Scale(fractal.size / 2, 4)
    places = [to_world @ Vector(each) for each in (view.eye, view.target, *view.lamps)]
    return places, max(abs(each) for each in to_world.to_scale())


def enter_world(obj: Object, space: Any) -> None:
    """An endless world has no outside, so a view that has been put there goes to its middle."""
    (eye, target, *_), unit = _viewpoint(obj)
    view = space.region_3d
    if view.view_distance > REACH * unit:
        view.view_location, view.view_distance = target, (eye - target).length
        view.view_rotation = (eye - target).to_track_quat("Z", "Y")
        view.view_perspective = "PERSP"
        space.clip_start, space.clip_end = unit / 1000, 2 * REACH * unit


def frame_world(obj: Object, studio: Studio) -> None:
    (eye, target, *lamps), unit = _viewpoint(obj)
    camera = studio.camera
    camera.location = eye
    camera.rotation_euler = (eye - target).to_track_quat("Z", "Y").to_euler()
    camera.data.lens = LENS
    camera.data.clip_start, camera.data.clip_end = unit / 1000, 2 * REACH * unit
    studio.has_floor = False
    studio.sun.data.energy = 0.5
    for place, colour in zip(lamps, LANTERN_COLOURS, strict=True):
        lantern = studio.add_light("Lantern", "POINT", energy=9 * unit**2, color=colour)
        lantern.location = place


def frame_solid(obj: Object, studio: Studio) -> None:
    """Come as close as the fractal allows, which may fill little of its cube, and light its rim."""
    fractal, render = LiveObject.of_kind(obj, Fractal).settings, current_scene().render
    lattice = (np.indices((PROBES,) * 3).reshape(3, -1).T / (PROBES - 1) - 0.5) * fractal.size
    near = lattice[fractal.distance(lattice) < fractal.size / PROBES / 4]
    if len(near) >= PROBES:
        size = render.resolution_x, render.resolution_y
        frame(
            studio.camera, transformed(near, np.array(obj.matrix_world)), ELEVATION, AZIMUTH, size
        )
    rim = studio.add_light("Rim", "SUN", energy=1.6, color=(0.55, 0.75, 1), angle=0.5)
    rim.rotation_euler = (math.radians(72), 0, AZIMUTH + math.radians(115))


def use_fast_engine(cleanup: ExitStack) -> None:
    """For one picture: a saved file keeps to Cycles, which needs no extension."""
    scene: Any = current_scene()
    if engine.has_graphics():
        override_props(cleanup, scene.render, engine=engine.NAME)
        override_props(cleanup, scene.eevee, taa_render_samples=scene.cycles.samples)
        override_props(cleanup, scene.world, color=SKY)


def stand_in(obj: Object, cleanup: ExitStack) -> Any:
    """The same fractal as a mesh, in the same place and in no scene."""
    fractal = replace(LiveObject.of_kind(obj, Fractal).settings, output="mesh")
    mesh, record = fractal.mesh(), Record()
    name = f"{obj.name} Mesh"
    made = new_object(name, bpy.data.meshes.new(name))
    cleanup.callback(companions.remove, [made])
    update_view_layer()
    made.matrix_world = obj.matrix_world
    writer.write_whole(made.data, mesh, record)
    materials.assign(made, adapter_for(obj).material_specs(fractal), record)
    return made

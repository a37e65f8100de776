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
from ... import versions
from ...bpy_types import Object, current_scene, new_object, update_view_layer
from ...live import companions, materials, writer
from ...live.adapter import adapter_for
from ...live.live_object import LiveObject
from ...live.record import Record
from ...nodes.tree import Tree
from ...preview.studio import AZIMUTH, Studio, frame
from ...ui.base import override_props
from . import engine, graphics

LANTERN_COLOURS = ((1, 0.72, 0.45), (0.1, 0.3, 0.55))
SKY = (0.42, 0.47, 0.56)  # about the mean of the studio's
LENS, CLOSE_UP_LENS = 20, 26  # mm
APERTURE = 0.003  # its radius, for each metre to the focus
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
    _aim(studio.camera, eye, target, unit)
    studio.camera.data.lens = LENS
    studio.has_floor = False
    studio.sun.data.energy = 0.5
    for place, colour in zip(lamps, LANTERN_COLOURS, strict=True):
        lantern = studio.add_light("Lantern", "POINT", energy=13 * unit**2, color=colour)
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
    _add_rim(studio, AZIMUTH)
    if fractal.halo:
        _darken(studio, fractal)


def frame_close_up(obj: Object, studio: Studio) -> None:
    """From `view_from`, with the suns turned to suit and the focus on `view_to`."""
    fractal = LiveObject.of_kind(obj, Fractal).settings
    assert fractal.view_from
    to_world = obj.matrix_world @ Matrix.Scale(fractal.size / 2, 4)
    eye, target = (to_world @ Vector(each) for each in (fractal.view_from, fractal.view_to))
    _aim(studio.camera, eye, target, to_world.median_scale)
    lens, azimuth = studio.camera.data, studio.camera.rotation_euler.z
    lens.lens, lens.dof.use_dof = LENS if fractal.is_endless else CLOSE_UP_LENS, True
    lens.dof.focus_distance = (eye - target).length
    lens.dof.aperture_fstop = lens.lens / 2000 / (APERTURE * lens.dof.focus_distance)
    studio.sun.rotation_euler = (math.radians(52), 0, azimuth - math.radians(58))
    studio.sun.data.energy = 4
    _add_rim(studio, azimuth)
    _darken(studio, fractal)


def _aim(camera: Any, eye: Vector, target: Vector, unit: float) -> None:
    camera.location = eye
    camera.rotation_euler = (eye - target).to_track_quat("Z", "Y").to_euler()
    nearest = min(unit, (eye - target).length * 6)
    camera.data.clip_start, camera.data.clip_end = nearest / 1000, 2 * REACH * unit


def _add_rim(studio: Studio, azimuth: float) -> None:
    rim = studio.add_light("Rim", "SUN", energy=2.2, color=(0.55, 0.75, 1), angle=0.5)
    rim.rotation_euler = (math.radians(72), 0, azimuth + math.radians(120))


def _darken(studio: Studio, fractal: Fractal) -> None:
    """No floor, and behind the fractal only its own glow. The sky still gives light."""
    studio.has_floor = False
    tree = Tree(versions.node_tree(current_scene().world))
    behind = [each * (0.025 if fractal.halo else 1) for each in fractal.glow_colour]
    shaders = {
        name: tree.node("ShaderNodeBackground", {"Color": (*colour, 1)})["Background"]
        for name, colour in (("Shader", SKY), ("Shader_001", behind))
    }
    shaders["Fac"] = tree.node("ShaderNodeLightPath")["Is Camera Ray"]
    mixed = tree.node("ShaderNodeMixShader", shaders)["Shader"]
    tree.node("ShaderNodeOutputWorld", {"Surface": mixed})
    tree.arrange()


def use_fast_engine(cleanup: ExitStack) -> None:
    """For one picture: a saved file keeps to Cycles, which needs no extension."""
    scene: Any = current_scene()
    if graphics.probe().result():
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

"""What the fast render takes from an evaluated scene: its camera, lamps, fractals and meshes."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.kinds.fractal.kind import Fractal
from ...live import stored
from ...live.live_object import LiveObject
from ...ui.raymarch import mesh_tables, render_glsl
from ...ui.raymarch.gpu_raymarch import Size
from ...ui.raymarch.mesh_tables import Instance, Triangles
from ...ui.raymarch.renderer import Camera, Light, Renderer
from . import keyed

SHADERS = ("BACKGROUND", "BSDF_PRINCIPLED", "BSDF_DIFFUSE")
DEFAULT_COLOUR = (0.8, 0.8, 0.8)


def read(depsgraph: Any, camera: Any, size: Size) -> Callable[[], Renderer]:
    """What makes its renderer, with no further need of the scene."""
    fractals: list[tuple[Fractal, Floats]] = []
    meshes: dict[int, Triangles] = {}
    lights = [_ambient(depsgraph.scene_eval)]
    for instance in depsgraph.object_instances:
        obj, matrix = instance.object, instance.matrix_world.copy()
        if not instance.show_self or not matrix.determinant():
            continue
        if obj.type == "LIGHT":
            lights.append(_light(obj.data, matrix)._replace(casts_shadows=obj.data.use_shadow))
        elif obj.type != "MESH":  # curves and text come as meshes too
            continue
        elif keyed.is_marched(obj) and stored.is_live(obj.original):
            if not obj.visible_camera:
                continue
            # Only the evaluated object has the keyframed values of the frame being rendered.
            fractal = LiveObject.of_kind(obj.original, Fractal).settings.replace(**keyed.read(obj))
            fractals.append((fractal, np.array(matrix)))
        elif len(obj.data.polygons):
            if (key := obj.data.as_pointer()) not in meshes:
                meshes[key] = _triangles(obj)
            is_visible = obj.visible_camera, obj.visible_glossy, obj.visible_shadow
            meshes[key].instances.append(Instance(matrix, is_visible))
    view = _camera(depsgraph, camera, size)
    tables = mesh_tables.tables(list(meshes.values())) if meshes else None
    return partial(Renderer, view, fractals, tables, lights)


def _camera(depsgraph: Any, obj: Any, size: Size) -> Camera:
    data, render = obj.data, depsgraph.scene_eval.render
    matrix, clip = np.array(obj.matrix_world.normalized()), (data.clip_start, data.clip_end)
    if data.type not in ("PERSP", "ORTHO"):
        if data.type != "PANO" or data.panorama_type != "EQUIRECTANGULAR":
            raise ShapewrightError(
                f"{obj.name} must be a perspective, orthographic or equirectangular camera."
            )
        frame = data.longitude_min, data.latitude_min, data.longitude_max, data.latitude_max
        return Camera(matrix, render_glsl.PANORAMA, frame, size, *clip)
    aspect = {"scale_x": render.pixel_aspect_x, "scale_y": render.pixel_aspect_y}
    projection = np.array(obj.calc_matrix_camera(depsgraph, x=size[0], y=size[1], **aspect))
    middle = projection[:2, 2] - projection[:2, 3]
    frame = ((middle + np.array([[-1], [1]])) / projection.diagonal()[:2]).ravel().tolist()
    if data.type == "ORTHO":
        return Camera(matrix, render_glsl.ORTHOGRAPHIC, frame, size, *clip)
    dof, focus = data.dof, data.dof.focus_distance
    if dof.focus_object:
        focus = abs(np.linalg.solve(matrix, np.array(dof.focus_object.matrix_world))[2, 3])
    aperture = data.lens / 2000 / dof.aperture_fstop if dof.use_dof else 0
    return Camera(matrix, render_glsl.PERSPECTIVE, frame, size, *clip, aperture, max(focus, 1e-5))


def _ambient(scene: Any) -> Light:
    colour = background = np.zeros(3)
    if world := scene.world:
        colour = background = _plain_colour(world, world.color)
        # A world may show the camera another colour than it gives as light.
        for link in world.node_tree.links if world.node_tree else ():
            if link.from_socket.identifier == "Is Camera Ray" and link.to_node.type == "MIX_SHADER":
                colour, background = (
                    _colour_among([each.from_node for each in side.links], world.color)
                    for side in link.to_node.inputs[1:]
                )
    shows = not scene.render.film_transparent
    return Light((0, 0, 0, render_glsl.AMBIENT), (*background, 0), (*colour, shows))


def _light(data: Any, matrix: Any) -> Light:
    place, axis = matrix.translation, -matrix.col[2].xyz.normalized()
    colour = (np.array(data.color) * data.energy * 2 ** getattr(data, "exposure", 0)).tolist()
    if data.type == "SUN":
        return Light((*place, render_glsl.SUN), (*axis, math.tan(data.angle / 2)), colour)
    if data.type == "AREA":
        return Light((*place, render_glsl.AREA), (*axis, data.size / 2), colour)
    light = Light((*place, render_glsl.POINT), (*axis, data.shadow_soft_size), colour)
    if data.type == "SPOT":
        edge = math.cos(data.spot_size / 2)
        return light._replace(cone=(edge, edge + max((1 - edge) * data.spot_blend, 1e-4)))
    return light


def _plain_colour(owner: Any, otherwise: Any) -> Floats:
    return _colour_among(owner.node_tree.nodes if owner.node_tree else (), otherwise)


def plain_shaders(nodes: Any) -> list[Any]:
    return [node for node in nodes if node.type in SHADERS and not node.inputs[0].is_linked]


def _colour_among(nodes: Any, otherwise: Any) -> Floats:
    """That of the first shader, unless it is a pattern."""
    for node in plain_shaders(nodes):
        strength = node.inputs[1].default_value if node.type == "BACKGROUND" else 1
        return np.array(node.inputs[0].default_value[:3]) * strength
    return np.array(otherwise[:3])


def _triangles(obj: Any) -> Triangles:
    def array(items: Any, name: str, width: int, dtype: Any) -> Any:
        values = np.empty((len(items), width), dtype)
        items.foreach_get(name, values.ravel())
        return values

    data, materials = obj.data, [slot.material for slot in obj.material_slots] or [None]
    colours = [
        _plain_colour(each, each.diffuse_color) if each else DEFAULT_COLOUR for each in materials
    ]
    vertices, corners = (
        array(data.loop_triangles, each, 3, np.int32) for each in ("vertices", "loops")
    )
    slots = array(data.loop_triangles, "material_index", 1, np.int32).ravel()
    return Triangles(
        array(data.vertices, "co", 3, np.float32)[vertices],
        array(data.corner_normals, "vector", 3, np.float32)[corners],
        np.array(colours, np.float32).take(slots, axis=0, mode="clip"),
        [],
    )

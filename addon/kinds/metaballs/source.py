"""A ball at each vertex of another mesh."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from bpy import props

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ....core.kinds.metaballs.kind import Metaballs
from ....core.kinds.metaballs.settings import MAX_BALLS
from ....core.settings.specs import to_float32
from ... import versions
from ...bpy_types import Object, all_objects
from ...live import attributes, inputs, jobs, links, properties, stored
from ...live.handles import handle_index
from ...live.handles.poses import packed
from ...live.handles.rows import HELD
from ...nodes import modifiers, ownership
from ...tools.handles.operators import OwnerAction
from ...ui.form import draw_input
from .handle_rows import listed

MASS = "metaballs_mass"  # a custom property, so that it can be keyframed
RADIUS_IN_EDGES = 0.6  # so that neighbours melt into a sheet


def balls_at(source: Object, obj: Object, graph: Any) -> dict[str, Any]:
    """Those at the source's vertices as it is shown, in the object's space."""
    shown, own = source.evaluated_get(graph), obj.evaluated_get(graph)
    palette = listed(obj, "colours")
    colours = packed(np.array(palette[:1]))
    with attributes.evaluated_mesh(shown) as data:
        points = _vertices(own, shown, data)
        layer = data.color_attributes.active_color
        if layer is not None and len(layer.data):
            painted = np.empty((len(layer.data), 4), np.float32)
            layer.data.foreach_get("color", painted.ravel())
            if layer.domain == "CORNER":
                painted = _at_vertices(data, painted)
            colours = packed(painted[:, :3].clip(0, 1))
    masses = np.full(len(points), own.get(MASS, obj[MASS]) if graph.mode == "RENDER" else obj[MASS])
    return {"balls": packed(np.column_stack([points, masses])), "colours": colours}


def _vertices(obj: Object, source: Object, data: Any) -> Floats:
    matrix = np.array(obj.matrix_world.inverted_safe() @ source.matrix_world)
    return transformed(attributes.positions(data), matrix)


def show_handles(obj: Object) -> None:
    obj.pop(MASS, None)
    for handle in handle_index.of(obj).handles:
        handle.hide_viewport = False


def upgrade(obj: Object) -> None:
    """In format 1 the mesh and the mass were inputs of a modifier, and the rows were held."""
    if (modifier := modifiers.find(obj, "Balls from Mesh")) is None:
        return
    mesh, mass = (modifiers.input_of(modifier, name) for name in ("Mesh", "Mass"))
    source, path = mesh[0].path_resolve(mesh[1]), ownership.full_path(*mass)
    if source is not None and source.type == "MESH":
        obj[MASS], built = mass[0].path_resolve(mass[1]), stored.built(obj)
        if animation := obj.animation_data:
            for curve in (*(versions.fcurves(obj) if animation.action else ()), *animation.drivers):
                curve.data_path = f'["{MASS}"]' if curve.data_path == path else curve.data_path
        with properties.suppress_updates():
            for name in ("balls", "colours", "ball_rays"):
                setattr(stored.group(obj), name, built[name])
        links.point(obj, "balls", source)
        obj[links.SUPPLIED + "balls"] = [0, links.value_checksum(built["balls"])]
    modifiers.remove(obj, "Balls from Mesh")


def draw(layout: Any, obj: Object) -> None:
    if MASS not in obj:
        layout.operator("shapewright.balls_from_mesh", icon="MESH_DATA")
        return
    draw_input(layout, obj, "balls")
    layout.prop(obj, f'["{MASS}"]', text="Mass")
    layout.operator("shapewright.balls_from_handles", icon="X")


def _at_vertices(data: Any, corners: Any) -> Any:
    colours = np.ones((len(data.vertices), 4), np.float32)
    colours[attributes.read(data, ".corner_vert")] = corners
    return colours


class SHAPEWRIGHT_OT_balls_from_mesh(OwnerAction):
    """Put a ball at each vertex of another mesh, in place of the handles, and follow that mesh"""

    bl_idname = "shapewright.balls_from_mesh"
    bl_label = "Balls from Mesh"
    kind = Metaballs

    source: props.StringProperty(
        name="Mesh", description="The name of the object to follow", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        obj = handle_index.owner_of(context.active_object)
        others = [each for each in context.selected_objects if each.type == "MESH" and each != obj]
        if not others:
            return context.window_manager.invoke_props_dialog(self)
        self.source = others[0].name
        return self.execute(context)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop_search(self, "source", context.scene, "objects")

    def act(self, context: Any) -> None:
        obj, source = (
            handle_index.owner_of(context.active_object),
            all_objects().get(self.source),
        )
        if source is None or source.type != "MESH" or source.data == obj.data:
            raise ShapewrightError(f"Choose another mesh for the balls, not {self.source!r}.")
        shown = source.evaluated_get(context.evaluated_depsgraph_get())
        with attributes.evaluated_mesh(shown) as data:
            points = _vertices(obj, shown, data)
            if not 0 < len(points) <= MAX_BALLS:
                raise ShapewrightError(
                    f"{source.name} has {len(points):,} vertices; it must have 1 to {MAX_BALLS:,}."
                )
            spacing = _spacing(points, data)
        with ExitStack() as rollback:
            rollback.callback(
                partial(obj.__setitem__, MASS, obj[MASS]) if MASS in obj else partial(obj.pop, MASS)
            )
            obj[MASS] = to_float32(RADIUS_IN_EDGES * spacing * stored.group(obj).threshold)
            inputs.link(obj, "balls", source, falloff="smooth")
            rollback.pop_all()
        for handle in handle_index.of(obj).handles:
            handle.hide_viewport = True


def _spacing(points: Any, data: Any) -> float:
    """The usual length of an edge or, for loose points, what it would be if they made a surface."""

    edges = attributes.read(data, ".edge_verts")
    if edges is not None and len(edges):
        return float(np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1).mean()) or 1
    return float(np.linalg.norm(np.ptp(points, axis=0))) / len(points) ** 0.5 or 1


class SHAPEWRIGHT_OT_balls_from_handles(OwnerAction):
    """Stop following the mesh, and go back to the handles"""

    bl_idname = "shapewright.balls_from_handles"
    bl_label = "Back to Handles"
    bl_options = {"UNDO"}
    kind = Metaballs

    def act(self, context: Any) -> None:
        obj = handle_index.owner_of(context.active_object)
        if MASS in obj:
            links.drop(obj, "balls")
            with properties.suppress_updates():
                stored.group(obj).balls = HELD
            jobs.follow(obj, wait=False)


CLASSES = (SHAPEWRIGHT_OT_balls_from_mesh, SHAPEWRIGHT_OT_balls_from_handles)

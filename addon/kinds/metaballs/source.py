"""Balls that follow another object: at its vertices or points, or along its edges or bones."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from bpy import props

from ....core.arrays import Ints
from ....core.errors import ShapewrightError
from ....core.kinds.metaballs.kind import Metaballs
from ....core.kinds.metaballs.settings import MAX_BALLS
from ....core.kinds.metaballs.shapes import Shapes, capsules, default_rows
from ....core.settings.specs import to_float32
from ... import versions
from ...bpy_types import Object, all_objects
from ...live import inputs, jobs, links, properties, stored
from ...live.handles import handle_index
from ...live.handles.poses import packed
from ...live.handles.rows import HELD, listed
from ...nodes import modifiers, ownership
from ...tools.handles.operators import OwnerAction
from ...ui.form import draw_input
from . import skeletons

MASS = "metaballs_mass"  # a custom property, so that it can be keyframed
PARTS = "metaballs_parts"
SOURCES = ("MESH", "ARMATURE")
LIMB_SOFTNESS = 0.4  # with more, joints swell


def balls_at(source: Object, obj: Object, graph: Any) -> dict[str, Any]:
    """Those of the source as it is shown, in the object's space."""
    own = obj.evaluated_get(graph)
    mass = own.get(MASS, obj[MASS]) if graph.mode == "RENDER" else obj[MASS]
    found = skeletons.of(source, own, graph, obj.get(PARTS, "vertices"))
    masses, colours, rows = found.sizes * mass, found.colours, default_rows(0)
    if found.edges is None:
        balls = np.column_stack([found.points, masses])
    else:
        first, last = found.edges.T
        radii = np.abs(masses) / stored.group(obj).threshold
        ends = found.points[first], found.points[last], radii[first], radii[last]
        balls, rows = capsules(*ends, LIMB_SOFTNESS)
        balls[:, 3] *= np.sign(mass) * stored.group(obj).threshold
        colours = None if colours is None else (colours[first] + colours[last]) / 2
    if colours is None or not len(colours):
        colours = np.array(listed(obj, "colours")[:1])
    return {"balls": packed(balls), "shapes": Shapes(rows).text, "colours": packed(colours)}


def point_ids(obj: Object, graph: Any) -> Ints | None:
    followed = obj.get(PARTS) == "points" and links.source_of(obj, "balls")
    return skeletons.of(followed, obj, graph, "points").ids if followed else None


def show_handles(obj: Object) -> None:
    obj.pop(MASS, None)
    obj.pop(PARTS, None)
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


class SHAPEWRIGHT_OT_balls_from_mesh(OwnerAction):
    """Follow a mesh's vertices, edges or points, or an armature's bones, in place of handles"""

    bl_idname = "shapewright.balls_from_mesh"
    bl_label = "Balls from Mesh"
    kind = Metaballs

    source: props.StringProperty(
        name="Mesh", description="The name of the object to follow", options={"SKIP_SAVE"}
    )
    parts: props.EnumProperty(
        name="Use",
        description="Which parts of a mesh get a ball. An armature always gives its bones",
        items=[
            ("vertices", "Vertices", "A sphere at each vertex"),
            ("edges", "Edges", "A capsule along each edge, as for a stick figure"),
            ("points", "Points", "A sphere at each live particle and Geometry Nodes point"),
        ],
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        obj = handle_index.owner_of(context.active_object)
        others = [each for each in context.selected_objects if each.type in SOURCES and each != obj]
        if not others:
            return context.window_manager.invoke_props_dialog(self)
        self.source = others[0].name
        return self.execute(context)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop_search(self, "source", context.scene, "objects")
        layout.prop(self, "parts")

    def act(self, context: Any) -> None:
        obj, source = (
            handle_index.owner_of(context.active_object),
            all_objects().get(self.source),
        )
        if source is None or source.type not in SOURCES or source.data == obj.data:
            raise ShapewrightError(
                f"Choose another mesh or an armature for the balls, not {self.source!r}."
            )
        found = skeletons.of(source, obj, context.evaluated_depsgraph_get(), self.parts)
        count = len(found.points if found.edges is None else found.edges)
        may_emit = self.parts == "points" and len(source.particle_systems)
        if count > MAX_BALLS or not (count or may_emit):
            noun = "deforming bones" if source.type == "ARMATURE" else self.parts
            raise ShapewrightError(
                f"{source.name} has {count:,} {noun}; it must have 1 to {MAX_BALLS:,}."
            )
        with ExitStack() as rollback:
            for key in (MASS, PARTS):
                put_back = partial(obj.__setitem__, key, obj.get(key))
                rollback.callback(put_back if key in obj else partial(obj.pop, key))
            obj[MASS] = to_float32(found.radius * stored.group(obj).threshold)
            obj[PARTS] = self.parts
            inputs.link(obj, "balls", source, falloff="smooth")
            rollback.pop_all()
        for handle in handle_index.of(obj).handles:
            handle.hide_viewport = True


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

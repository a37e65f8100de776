"""A ball at each vertex of another mesh.

The mesh and the mass are inputs of a modifier that changes nothing. That way Blender evaluates the
mesh even when it is hidden, reports its changes, and brings it along on append.
"""

from typing import Any

import bpy
from bpy import props

from ....core.errors import ShapewrightError
from ....core.metaballs import MOST_BALLS
from ... import versions
from ...handles import HELD, family
from ...handles.operators import OwnerAction
from ...nodes import groups
from ...scene import jobs, properties, stored

GROUP = "Balls from Mesh"
RADIUS_IN_EDGES = 0.6  # so that neighbours melt into a sheet


def _input(obj: Any, name: str) -> tuple[Any, str]:
    modifier = groups.find_modifier(obj, GROUP)
    return versions.modifier_input(modifier, groups.identifiers(modifier.node_group)[name])


def _value(obj: Any, name: str) -> Any:
    owner, path = _input(obj, name)
    return owner.path_resolve(path)


def of(obj: Any) -> Any:
    source = groups.find_modifier(obj, GROUP) and _value(obj, "Mesh")
    return source if source and source.type == "MESH" else None


def rows(obj: Any) -> dict[str, str]:
    import numpy as np

    from ...handles.poses import packed
    from .rows import listed

    now = family.evaluated(obj) if family.moment else obj
    points, data = _vertices(now, of(obj)), family.evaluated(of(obj)).data
    palette = listed(obj, "colours")
    colours = palette.packed if len(palette) == 1 else packed(np.array(palette[:1]))
    layer = data.color_attributes.active_color
    if layer is not None and len(layer.data):
        painted = np.empty((len(layer.data), 4), np.float32)
        layer.data.foreach_get("color", painted.ravel())
        if layer.domain == "CORNER":
            painted = _at_vertices(data, painted)
        colours = packed(painted[:, :3].clip(0, 1))
    return {
        "balls": packed(np.column_stack([points, np.full(len(points), _value(now, "Mass"))])),
        "colours": colours,
        "ball_rays": listed(obj, "ball_rays").packed,
    }


def _vertices(obj: Any, source: Any) -> Any:
    """Those of the source as it is shown, in the object's space."""
    import numpy as np

    from ...scene.record import Record
    from ...scene.surface import SceneSurface

    shown = family.evaluated(source)
    matrix = np.array(obj.matrix_world.inverted_safe() @ shown.matrix_world)
    return SceneSurface(shown.data, Record()).positions() @ matrix[:3, :3].T + matrix[:3, 3]


def _at_vertices(data: Any, corners: Any) -> Any:
    import numpy as np

    from ...scene import attributes

    colours = np.ones((len(data.vertices), 4), np.float32)
    colours[attributes.read(data, ".corner_vert")] = corners
    return colours


def drop(obj: Any) -> None:
    groups.remove_modifier(obj, GROUP)
    _hide_handles(obj, False)


def _hide_handles(obj: Any, hidden: bool) -> None:
    for handle in family.of(obj).handles:
        handle.hide_viewport = hidden


def draw(layout: Any, obj: Any) -> None:
    if groups.find_modifier(obj, GROUP) is None:
        layout.operator("shapewright.balls_from_mesh", icon="MESH_DATA")
        return
    layout.prop(*_input(obj, "Mesh"), text="Mesh")
    layout.prop(*_input(obj, "Mass"), text="Mass")
    layout.operator("shapewright.balls_from_handles", icon="X")


class SHAPEWRIGHT_OT_balls_from_mesh(OwnerAction):
    """Put a ball at each vertex of another mesh, in place of the handles, and follow that mesh"""

    bl_idname = "shapewright.balls_from_mesh"
    bl_label = "Balls from Mesh"
    kind = "metaballs"

    source: props.StringProperty(
        name="Mesh", description="The name of the object to follow", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        obj = family.owner_of(context.active_object)
        others = [each for each in context.selected_objects if each.type == "MESH" and each != obj]
        if not others:
            return context.window_manager.invoke_props_dialog(self)
        self.source = others[0].name
        return self.execute(context)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop_search(self, "source", context.scene, "objects")

    def act(self, context: Any) -> None:
        from ...handles import keeping
        from ...scene import live

        obj, source = family.owner_of(context.active_object), bpy.data.objects.get(self.source)
        if source is None or source.type != "MESH" or source.data == obj.data:
            raise ShapewrightError(f"Choose another mesh for the balls, not {self.source!r}.")
        context.view_layer.update()
        settings: Any = stored.read(obj)
        points = _vertices(obj, source)
        if not 0 < len(points) <= MOST_BALLS:
            raise ShapewrightError(
                f"{source.name} has {len(points):,} vertices; it must have 1 to {MOST_BALLS:,}."
            )
        mass = (
            RADIUS_IN_EDGES * _spacing(points, family.evaluated(source).data) * settings.threshold
        )
        live.plan(obj, settings, afresh=True)  # refuses for hand work

        sockets = {"Geometry": "Geometry", "Mesh": "Object", "Mass": ("Float", 1.0)}
        group = groups.group(GROUP, "GeometryNodeTree", sockets, {"Geometry": "Geometry"}, _through)
        groups.remove_modifier(obj, GROUP)
        groups.modifier(obj, group, {"Mesh": source, "Mass": mass})
        _hide_handles(obj, True)
        with properties.quietly():
            stored.group(obj).falloff = "smooth"
            stored.group(obj).balls = HELD
        keeping.stamp(obj)
        jobs.follow(obj, wait=False)


def _through(_tree: Any, given: dict[str, Any]) -> dict[str, Any]:
    return {"Geometry": given["Geometry"]}


def _spacing(points: Any, data: Any) -> float:
    """The usual length of an edge or, for loose points, what it would be if they made a surface."""
    import numpy as np

    from ...scene import attributes

    edges = attributes.read(data, ".edge_verts")
    if edges is not None and len(edges):
        return float(np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1).mean()) or 1
    return float(np.linalg.norm(np.ptp(points, axis=0))) / len(points) ** 0.5 or 1


class SHAPEWRIGHT_OT_balls_from_handles(OwnerAction):
    """Stop following the mesh, and go back to the handles"""

    bl_idname = "shapewright.balls_from_handles"
    bl_label = "Back to Handles"
    bl_options = {"UNDO"}
    kind = "metaballs"

    def act(self, context: Any) -> None:
        obj = family.owner_of(context.active_object)
        if groups.find_modifier(obj, GROUP):
            drop(obj)
            jobs.follow(obj, wait=False)


CLASSES = (SHAPEWRIGHT_OT_balls_from_mesh, SHAPEWRIGHT_OT_balls_from_handles)

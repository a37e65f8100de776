"""A curve's material, its handles and its construction."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

import numpy as np

from ....core.arrays import Floats
from ....core.geometry.mesh import Mesh
from ....core.geometry.moments import Moments
from ....core.io.export_item import SceneFormat
from ....core.kinds.bezier.kind import Bezier
from ....core.kinds.bezier.velocity import velocities
from ...bpy_types import Object
from ...io import exporters
from ...io.custom import CustomExport, Motion, Moves
from ...live import companions, events, stored
from ...live.handles import handle_index, handover, motion
from ...live.handles.poses import move, packed
from ...live.handles.rows import Poses
from ...live.links import ProvidesCurve, ReadsInputs
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec
from ...preview import viewport
from ...preview.viewport import CustomViewport
from ...tools.handles.panel import HandlePanel
from ...ui.form import draw_input
from . import construction, lesson, scene_rows
from .operators import CLASSES

TUBE = MaterialSpec("Tube", (0.02, 0.3, 0.42), roughness=0.25)
SEE_THROUGH = MaterialSpec("See-Through Tube", TUBE.colour, 0.25, detail=lambda _: {"Alpha": 0.3})


class BezierAdapter(
    HandlePanel[Bezier],
    ProvidesCurve[Bezier],
    ReadsInputs[Bezier],
    CustomExport[Bezier],
    Moves[Bezier],
    CustomViewport[Bezier],
):
    kind = Bezier
    rows, held, noun, is_chain = "points", ("points", "weights", "radii"), "point", True
    keyed = ("t",)

    def material_specs(self, settings: Bezier) -> list[MaterialSpec]:
        return [SEE_THROUGH if settings.construction and settings.see_through else TUBE]

    def read_from_scene(self, obj: Object) -> dict[str, Any]:
        return super().read_from_scene(obj) | construction.read_from_scene(obj)

    def from_poses(self, obj: Object, poses: Poses) -> dict[str, str]:
        lists = {name: scene_rows.from_handles(obj, name) for name in scene_rows.PROPERTIES}
        return {"points": packed(poses.places), **lists}

    def to_handles(self, obj: Object, now: Poses, settings: Bezier) -> None:
        move(handle_index.of(obj).handles, now, np.array(settings.points))
        scene_rows.to_handles(obj, settings)

    def velocities(self, points: Floats, moments: Moments[Bezier]) -> Floats:
        return velocities(points, moments)

    def style(self, handles: list[Object], settings: Bezier) -> None:
        size = construction.extent(settings) / max(50, len(settings.points))
        for handle in handles:
            handle.empty_display_type = "SPHERE"
            handle.empty_display_size = size / stored.unit(handle.parent)
            handle.show_in_front = True

    def sync_to_scene(self, live: LiveObject[Bezier], settings: Bezier, mesh: Mesh | None) -> None:
        with handover.changing(live.obj):
            handover.hand_over(live.obj, self, settings)
            construction.sync_to_scene(live.obj, settings)
            lesson.sync_to_scene(live.obj, settings)
            super().sync_to_scene(live, settings, mesh)

    def define_properties(self, cleanup: ExitStack) -> None:
        scene_rows.define_properties(cleanup)

    def register(self, cleanup: ExitStack) -> None:
        events.register_classes(cleanup, *CLASSES)

    def read_input(
        self, live: LiveObject[Bezier], name: str, source: Object, graph: Any
    ) -> dict[str, Any]:
        return {"profile": scene_rows.profile_of(source, graph)}

    def draw_handle(self, layout: Any, obj: Object, handle: Object) -> None:
        for name in scene_rows.PROPERTIES.values():
            layout.prop(handle, name)

    def points_along(self, live: LiveObject[Bezier], count: int) -> Floats:
        return live.settings.at(np.linspace(0, 1, count))

    def exported(self, live: LiveObject[Bezier]) -> list[Object]:
        return [live.obj, *companions.of(live.obj)]

    def motion(self, live: LiveObject[Bezier]) -> Motion | None:
        is_keyed = construction.is_keyed(live.obj)
        return Motion(keeps_faces=True) if is_keyed or motion.is_moving(live.obj, self) else None

    def stand_in(
        self, live: LiveObject[Bezier], scene_format: SceneFormat, cleanup: ExitStack
    ) -> Object | None:
        parts = self.exported(live)
        is_print = scene_format in (SceneFormat.STL, SceneFormat.THREE_MF) and len(parts) > 1
        return exporters.joined(parts, cleanup) if is_print else None

    def setup_viewport(self, live: LiveObject[Bezier], space: Any) -> None:
        """Face a lesson, and step back until the handles, outside the curve, are in view too."""
        lesson.face(live.obj, live.built, space.region_3d)
        low, high = viewport.bounds(live.obj)
        for handle in handle_index.of(live.obj).handles:
            reach = (handle.matrix_world.translation - (low + high) / 2).length
            space.region_3d.view_distance = max(space.region_3d.view_distance, 3 * reach)

    def draw_setting(self, layout: Any, live: LiveObject[Bezier], name: str) -> bool:
        if name == "t":
            return construction.draw_t(layout, live.obj)
        if name == "profile":
            row = layout.row(align=True)
            draw_input(row, live.obj, name)
            row.operator("shapewright.round_profile", text="", icon="MESH_CIRCLE")
            return True
        is_drawn = super().draw_setting(layout, live, name)
        if name == self.rows:
            buttons = layout.column(align=True)
            buttons.operator("shapewright.add_control_point", icon="ADD")
            buttons.operator("shapewright.split_curve", icon="MOD_EDGESPLIT")
            buttons.operator("shapewright.convert_curve", icon="OUTLINER_OB_CURVE")
        return is_drawn

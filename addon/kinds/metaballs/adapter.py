"""The blobs' material, and the balls as handles or as another object's vertices, edges or bones."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.arrays import Floats, Ints
from ....core.geometry.mesh import Mesh
from ....core.geometry.moments import Moments
from ....core.kinds.metaballs.kind import Metaballs
from ....core.kinds.metaballs.velocity import velocities
from ...bpy_types import Object
from ...io.custom import Motion, Moves
from ...live import events, links, stored
from ...live.handles import handle_index, handover, motion
from ...live.handles.rows import NEGATIVE, ORDER, RAYS, Poses, listed
from ...live.links import ReadsInputs
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec, vertex_colours
from ...tools.handles.panel import HandlePanel
from . import conversion, handle_rows, handle_shapes, rising, source
from .source import balls_at

DISPLAY_SIZES = 1e-4, 1000  # Blender's limits


class MetaballsAdapter(HandlePanel[Metaballs], ReadsInputs[Metaballs], Moves[Metaballs]):
    kind = Metaballs
    rows, noun, is_chain = "balls", "ball", False
    held = ("balls", "shapes", "colours", "ball_rays", "rises")
    reads_itself = follows_frames = True
    also_reads = ("ARMATURE",)

    def material_specs(self, settings: Metaballs) -> list[MaterialSpec]:
        return [MaterialSpec("Blob", (0.75, 0.1, 0.06), roughness=0.3, detail=vertex_colours)]

    def from_poses(self, obj: Object, poses: Poses) -> dict[str, str]:
        return handle_rows.from_poses(obj, poses)

    def to_handles(self, obj: Object, now: Poses, settings: Metaballs) -> None:
        handle_rows.to_handles(obj, now, settings)

    def style(self, handles: list[Object], settings: Metaballs) -> None:
        size = _display_size(settings)
        for handle in handles:
            setattr(handle, handle_shapes.FORM, "ellipsoid")
            handle.empty_display_size, handle.show_in_front = size, True
            if handle.color[:3] == (1, 1, 1):
                index = round(getattr(handle, ORDER)) - 1
                handle.color[:3] = settings.colours[index % len(settings.colours)]

    def fresh_colour(self, obj: Object, index: int) -> tuple[float, ...]:
        colours = listed(obj, "colours")
        return colours[index % len(colours)]

    def has_input(self, obj: Object) -> bool:
        return source.MASS in obj

    def row_ids(self, obj: Object, graph: Any) -> Ints | None:
        return source.point_ids(obj, graph)

    def velocities(self, points: Floats, moments: Moments[Metaballs]) -> Floats:
        return velocities(points, moments)

    def motion(self, live: LiveObject[Metaballs]) -> Motion | None:
        if not motion.is_moving(live.obj, self):
            return None
        built = live.built
        return Motion(built.loop, loops=True) if any(row[0] for row in built.rises) else Motion()

    def lies_flat(self, obj: Object) -> bool:
        return stored.group(obj).flat

    def sync_to_scene(
        self, live: LiveObject[Metaballs], settings: Metaballs, mesh: Mesh | None
    ) -> None:
        with handover.changing(live.obj):
            super().sync_to_scene(live, settings, mesh)
            if len(settings.rises):
                rising.keep_loop(live.obj)
        if self.has_input(live.obj):
            links.watch_new_bones(live.obj)
        handles, size = handle_index.of(live.obj).handles, _display_size(settings)
        if handles and abs(handles[0].empty_display_size / size - 1) > 1e-6:
            for handle in handles:
                handle.empty_display_size = size

    def upgrade(self, live: LiveObject[Metaballs], version: int) -> None:
        super().upgrade(live, version)
        if version == 1:
            source.upgrade(live.obj)

    def define_properties(self, cleanup: ExitStack) -> None:
        handle_shapes.define_properties(cleanup)
        rising.define_properties(cleanup)

    def register(self, cleanup: ExitStack) -> None:
        events.register_classes(
            cleanup, *source.CLASSES, conversion.SHAPEWRIGHT_OT_convert_metaballs
        )
        menu: Any = bpy.types.VIEW3D_MT_object_convert
        menu.append(conversion.draw_menu_entry)
        cleanup.callback(menu.remove, conversion.draw_menu_entry)

    def read_input(
        self, live: LiveObject[Metaballs], name: str, source: Object, graph: Any
    ) -> dict[str, Any]:
        return balls_at(source, live.obj, graph)

    def input_dropped(self, live: LiveObject[Metaballs], name: str) -> None:
        source.show_handles(live.obj)

    def draw_setting(self, layout: Any, live: LiveObject[Metaballs], name: str) -> bool:
        is_drawn = super().draw_setting(layout, live, name)
        if name == self.rows:
            source.draw(layout, live.obj)
        return is_drawn

    def draw_handle(self, layout: Any, obj: Object, handle: Object) -> None:
        handle_shapes.draw(layout, handle)
        layout.prop(handle, NEGATIVE)
        if not getattr(handle, NEGATIVE):
            layout.prop(handle, "color", text="Colour")
        rising.draw(layout, handle)
        values = stored.group(obj)
        if values.flat and values.outline == "radial":
            layout.prop(handle, RAYS)


def _display_size(settings: Metaballs) -> float:
    """A handle's scale is its mass, so this draws it at the radius that its ball has alone."""
    return min(max(1 / settings.threshold, DISPLAY_SIZES[0]), DISPLAY_SIZES[1])

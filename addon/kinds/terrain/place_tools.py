"""Import Elevation, and the box that is dragged to crop it."""

import os
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy import props

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ....core.heightfield.distances import subdivided
from ....core.kinds.terrain.importing import cropped_to, imported
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.location import own_grid
from ....core.kinds.terrain.sources import SUFFIXES
from ....core.map_grid import box_around, round_box
from ...live import editing, events, links
from ...live.live_object import LiveObject
from ...preview import viewport
from ...tools import modal
from ...tools.bindings import Binding
from ...tools.modal import DISCARD, Session, Tool
from ...ui import entries, overlay
from ...ui.adding import FORGOTTEN, HIDDEN
from ...ui.base import Action, LiveAction, not_editable
from . import place
from .readback import scene_ground

EXTRAS = (".gpx", ".geojson")  # which may come with the elevation, or later
# Blender has handlers of its own for dropped pictures, and offers a choice.
DROPPED = (*SUFFIXES, *EXTRAS)


class SHAPEWRIGHT_OT_import_elevation(Action):
    """Add a terrain from elevation files. Several make a mosaic; a GPX or GeoJSON may join them"""

    bl_idname = "shapewright.import_elevation"
    bl_label = "Import Elevation"

    filepath: props.StringProperty(subtype="FILE_PATH", options=HIDDEN)
    directory: props.StringProperty(subtype="DIR_PATH", options=HIDDEN)
    files: props.CollectionProperty(type=bpy.types.OperatorFileListElement, options=HIDDEN)
    filter_glob: props.StringProperty(default=";".join(f"*{x}" for x in DROPPED), options=HIDDEN)
    max_resolution: props.IntProperty(
        name="Max Resolution",
        description="Larger land comes in with this many vertices along its longer side",
        default=1201,
        min=2,
        soft_max=4097,
        options=FORGOTTEN,
    )
    exaggeration: props.FloatProperty(
        name="Exaggeration",
        description="Multiplies the heights",
        default=1,
        min=0.001,
        soft_max=5,
        options=FORGOTTEN,
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self._paths():
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def _paths(self) -> list[str]:
        named = [os.path.join(self.directory, each.name) for each in self.files if each.name]
        return [bpy.path.abspath(each) for each in named or [self.filepath] if each]

    def act(self, context: Any) -> None:
        paths, changes = self._paths(), {}
        for suffix, name in zip(EXTRAS, ("track", "outline_file"), strict=True):
            found = [path for path in paths if path.lower().endswith(suffix)]
            if len(found) > 1:
                raise ShapewrightError(f"A terrain takes one {suffix} file, not {len(found)}.")
            if found:
                changes[name] = found[0]
        if sources := [path for path in paths if path not in changes.values()]:
            terrain = imported(
                sources, self.max_resolution, exaggeration=self.exaggeration, **changes
            )
            name = os.path.basename(terrain.source).partition(".")[0]
            viewport.reveal(editing.add(terrain, name, tuple(context.scene.cursor.location)))
        elif changes and not (not_editable(obj := context.active_object, Terrain)):
            if not LiveObject.of(obj).settings.source:
                raise ShapewrightError(f"{obj.name} is generated land, and is on no map.")
            editing.update(obj, changes)
        else:
            raise ShapewrightError("Choose an elevation file, or select a terrain for this one.")


class SHAPEWRIGHT_FH_elevation(bpy.types.FileHandler):
    bl_label = "Elevation"
    bl_import_operator = SHAPEWRIGHT_OT_import_elevation.bl_idname
    bl_file_extensions = ";".join(DROPPED)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


class Cropping(Session):
    is_still = True

    def __init__(self, context: Any, cleanup: ExitStack) -> None:
        super().__init__(context, cleanup)
        self.obj = context.active_object
        self.facts = LiveObject.of_kind(self.obj, Terrain).facts()
        self.ground = scene_ground(self.obj)
        self.start: Floats | None = None
        self.end: Floats | None = None

    def _under_pointer(self) -> Floats | None:
        """On the land, or else where the line of sight passes its foot, and then within its box."""
        origin, direction = self.pointer_ray()
        into = self.obj.matrix_world.inverted_safe()
        origin, direction = into @ origin, into.to_3x3() @ direction
        is_hit, hit, *_ = self.obj.ray_cast(origin, direction)
        if not is_hit:
            if (
                abs(direction.z) < 1e-9
                or (distance := (self.facts["lowest"] - origin.z) / direction.z) < 0
            ):
                return self.end
            hit = origin + direction * distance
        return np.clip(hit[:2], *np.reshape(own_grid(self.facts).box, (2, 2)))

    def move(self) -> None:
        self.end = self._under_pointer()

    def press(self, action: str) -> None:
        super().press(action)
        if action == "drag":
            self.start = self.end = self._under_pointer()

    def release(self, action: str) -> None:
        if action == "drag" and self.start is not None and self.end is not None:
            is_box = (np.abs(self.end - self.start) > self.facts["spacing"]).all()
            self.outcome, self.start = ("keep", self.start) if is_box else ("", None)

    def draw_scene(self) -> None:
        if self.start is None or self.end is None or np.array_equal(self.start, self.end):
            return
        sides = subdivided(
            round_box(box_around(np.array([self.start, self.end]))), self.facts["size"] / 400
        )
        points = np.column_stack([sides, self.ground.at(sides)])
        points = transformed(points, np.array(self.obj.matrix_world))
        ends = np.stack([points[:-1], points[1:]], axis=1)
        overlay.lines(ends, (*overlay.theme().object_active[:3], 1), 3)

    def draw_screen(self) -> None:
        rows = ["Drag a box round the land to keep"]
        if self.start is not None and self.end is not None:
            location = place.Location.of(self.facts)
            east, north = (
                np.abs(self.end - self.start) / location.height_scale * self._exaggeration()
            )
            rows = [f"{east:,.0f} × {north:,.0f} m"]
        if self.end is not None:
            rows.append("   ".join(place.describe_point(self.obj, self.facts, self.end.tolist())))
        overlay.card(rows)

    def _exaggeration(self) -> float:
        return LiveObject.of(self.obj).properties.exaggeration

    def close(self, keep: bool) -> None:
        if keep and self.start is not None and self.end is not None:
            terrain = LiveObject.of_kind(self.obj, Terrain).settings
            editing.update(
                self.obj, cropped_to(terrain, self.facts, np.array([self.start, self.end]))
            )
            viewport.reveal(self.obj)


class SHAPEWRIGHT_OT_drag_crop(Tool):
    """Drag a box on the land, and keep what is inside it"""

    bl_idname = "shapewright.drag_crop"
    bl_label = "Drag a Crop"
    key_map = (Binding("drag", "Drag a Box", "LEFTMOUSE"), DISCARD)

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        if reason := not_editable(context.active_object, Terrain):
            return reason
        has_map = "map" in LiveObject.of(context.active_object).facts()
        return super().poll_reason(context) if has_map else "Only imported land can be cropped"

    def start(self, context: Any, cleanup: ExitStack) -> Session:
        return Cropping(context, cleanup)


class SHAPEWRIGHT_OT_clear_outline(LiveAction):
    """Stop cutting the land to a curve"""

    bl_idname = "shapewright.clear_outline"
    bl_label = "Clear Curve"
    kind = Terrain

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {"outline_points": ()})
        links.drop(context.active_object, "outline_points")


def _draw_import(layout: Any) -> None:
    layout.operator("shapewright.import_elevation", text="Import Elevation", icon="IMPORT")


def _in_file_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator("shapewright.import_elevation", text="Elevation (.tif, .hgt, .asc)")


def register(cleanup: ExitStack) -> None:
    modal.register_tools(
        cleanup,
        SHAPEWRIGHT_OT_import_elevation,
        SHAPEWRIGHT_FH_elevation,
        SHAPEWRIGHT_OT_drag_crop,
        SHAPEWRIGHT_OT_clear_outline,
    )
    entries.extend(cleanup, entries.AFTER[Terrain.kind], _draw_import)
    events.extend_menu(cleanup, bpy.types.TOPBAR_MT_file_import, _in_file_menu)

"""Click the land to add a lake, or a lake to drain it."""

from contextlib import ExitStack
from typing import Any

import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.lake_edits import DEFAULT_RADIUS, LakeMap
from ....core.kinds.terrain.land import shape_land
from ....core.steps import finish
from ...bpy_types import Object
from ...live import editing, stored
from ...live.live_object import LiveObject
from ...tools.bindings import Binding
from ...tools.modal import DISCARD, Session, Tool
from ...ui import overlay
from ...ui.base import LiveAction, not_editable

RESIZE = {"larger": 1.2, "smaller": 1 / 1.2}
RADII = 0.005, 0.25  # of the terrain's size
CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 65))


class PlacingLake(Session):
    is_still = True

    def __init__(self, context: Any, cleanup: ExitStack) -> None:
        super().__init__(context, cleanup)
        self.terrain = context.active_object
        live = LiveObject.of_kind(self.terrain, Terrain)
        self.edits, self.facts = live.built.lake_edits, live.facts()
        land, _ = finish(shape_land(live.built, frozenset({"lake_depth"})))
        self.map = finish(LakeMap.of(land))
        self.radius = DEFAULT_RADIUS * self.facts["size"]
        self.place: Floats | None = None

    def move(self) -> None:
        origin, direction = self.pointer_ray()
        into = self.terrain.matrix_world.inverted_safe()
        is_hit, place, *_ = self.terrain.ray_cast(into @ origin, into.to_3x3() @ direction)
        self.place = np.array(place) if is_hit and place.z > self.facts["sea_level"] else None

    def press(self, action: str) -> None:
        super().press(action)
        if action in RESIZE:
            limits = np.multiply(RADII, self.facts["size"])
            self.radius = float(np.clip(self.radius * RESIZE[action], *limits))
        elif action == "click":
            self.move()
            if self.place is not None:
                self.outcome = "keep"

    def draw_scene(self) -> None:
        if self.place is not None and not self.map.lake_at(*self.place[:2]):
            circle = np.column_stack([CIRCLE.real, CIRCLE.imag, 0 * CIRCLE.real])
            points = self.place + circle * self.radius
            points = transformed(points, np.array(self.terrain.matrix_world))
            ends = np.stack([points[:-1], points[1:]], axis=1)
            overlay.lines(ends, (*overlay.theme().object_active[:3], 1), 3)

    def draw_screen(self) -> None:
        if self.place is None:
            overlay.card(["Point at the land, or at a lake"])
        elif self.map.lake_at(*self.place[:2]):
            overlay.card(["Click to drain this lake"])
        else:
            across = round(2 * self.radius, 2 if self.radius < 5 else None)
            overlay.card([f"Click to add a lake, about {across:,} m across"])

    def close(self, keep: bool) -> None:
        if keep and self.place is not None:
            x, y = self.place[:2].tolist()
            edits = self.map.toggled(self.edits, x, y, self.radius)
            if not self.map.lake_at(x, y):
                after = LiveObject.of_kind(self.terrain, Terrain).built.replace(lake_edits=edits)
                land, _ = finish(shape_land(after, frozenset({"lake_depth"})))
                if not finish(LakeMap.of(land)).lake_at(x, y):
                    raise ShapewrightError("No lake can lie so near the sea or the land's edge.")
            editing.update(self.terrain, {"lake_edits": edits})


class SHAPEWRIGHT_OT_edit_lakes(Tool):
    """Click the land to add a lake there, or click a lake to drain it"""

    bl_idname = "shapewright.edit_lakes"
    bl_label = "Add or Drain Lake"
    key_map = (
        Binding("click", "Add or Drain", "LEFTMOUSE"),
        Binding("larger", "Size", "WHEELUPMOUSE", ctrl=True),
        Binding("smaller", "Size", "WHEELDOWNMOUSE", ctrl=True),
        DISCARD,
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        if reason := not_editable(context.active_object, Terrain):
            return reason
        is_blocks = stored.group(context.active_object).blocks
        return "Blocks have no lakes" if is_blocks else super().poll_reason(context)

    def start(self, context: Any, cleanup: ExitStack) -> Session:
        return PlacingLake(context, cleanup)


class SHAPEWRIGHT_OT_reset_lakes(LiveAction):
    """Forget the lakes that were added or drained by hand"""

    bl_idname = "shapewright.reset_lakes"
    bl_label = "Reset Lakes"
    kind = Terrain

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {"lake_edits": []})


def draw_buttons(layout: Any, terrain: Object) -> None:
    row = layout.row(align=True)
    row.operator("shapewright.edit_lakes", icon="MOD_FLUIDSIM")
    if stored.group(terrain).lake_edits != "[]":
        row.operator("shapewright.reset_lakes", text="", icon="X")


CLASSES = SHAPEWRIGHT_OT_edit_lakes, SHAPEWRIGHT_OT_reset_lakes

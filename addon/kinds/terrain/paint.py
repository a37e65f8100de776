"""Paint any of a terrain's masks in the viewport. The land follows after each stroke."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError, unknown
from ....core.geometry.vectors import transformed
from ....core.heightfield.grids import resampled
from ....core.kinds.terrain.brush import Canvas, first_hit
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.layers import EMPTY, PaintSpec
from ...bpy_types import Object
from ...live import editing, jobs, properties, stored
from ...live.live_object import LiveObject
from ...tools.bindings import Binding
from ...tools.modal import DISCARD, KEEP, Session, Tool
from ...ui import overlay
from ...ui.base import LiveAction, not_editable
from .readback import scene_ground

MASKS = {
    name: properties.label(name, each).removesuffix(" Paint")
    for name, each in Terrain.declared.items()
    if isinstance(each.spec, PaintSpec)
}
TARGETS = {"more": 1, "less": -1, "erase": 0}
STEP = {"larger": 1.25, "smaller": 0.8}
TINT_SIDE = 129
MORE, LESS = (0.1, 0.55, 1.0), (1.0, 0.35, 0.05)


class Painting(Session):
    def __init__(self, context: Any, cleanup: ExitStack, name: str) -> None:
        super().__init__(context, cleanup)
        self.terrain, self.name = context.active_object, _known(name)
        live = LiveObject.of_kind(self.terrain, Terrain)
        settings = live.settings
        if settings.tile and settings.tiles > 1:
            raise ShapewrightError("Paint the whole world, and then cut it into tiles.")
        self.was = getattr(live.properties, name)
        self.size = live.facts()["size"]
        self.canvas = Canvas(getattr(settings, name), self.size)
        self.radius, self.strength = 0.06 * self.size, 1.0
        self.ground, self.record = scene_ground(self.terrain), self.terrain.data.shapewright
        self.tint: tuple[Floats, Floats] | None = None

    def _place(self) -> Floats | None:
        origin, direction = self.pointer_ray()
        into = self.terrain.matrix_world.inverted_safe()
        return first_hit(self.ground, np.array(into @ origin), np.array(into.to_3x3() @ direction))

    def press(self, action: str) -> None:
        super().press(action)
        if action in TARGETS:
            self.canvas.begin(TARGETS[action])
            self.move()
        elif action in STEP:
            self.radius = min(max(self.radius * STEP[action], 0.003 * self.size), self.size)
        elif action in ("stronger", "weaker"):
            self.strength = min(
                max(self.strength + (0.1 if action == "stronger" else -0.1), 0.1), 1
            )
        elif action == "undo" and not self.controls.held & set(TARGETS):
            self.canvas.undo()
            self._apply()

    def move(self) -> None:
        if not self.controls.held & set(TARGETS):
            return
        if (place := self._place()) is None:
            self.canvas.lift()
        else:
            self.canvas.drag_to(place, self.radius, self.strength * self.controls.pressure)
            self.tint = None

    def release(self, action: str) -> None:
        if action in TARGETS:
            self._apply()

    def _apply(self) -> None:
        self._store(self.canvas.paint().text)
        self.tint = None

    def _store(self, text: str) -> None:
        """As an edit in the panel, so that a slow build does not hold the brush up."""
        if getattr(stored.group(self.terrain), self.name) != text:
            setattr(stored.group(self.terrain), self.name, text)

    def tick(self, context: Any, seconds: float) -> None:
        if self.record != (record := self.terrain.data.shapewright):
            self.ground, self.record, self.tint = scene_ground(self.terrain), record, None

    def _on_land(self, places: Floats) -> Floats:
        """Lifted towards the eye's side of the land, which a coarse overlay would cut into."""
        points = np.column_stack([places, self.ground.at(places) + 0.004 * self.size])
        return transformed(points, np.array(self.terrain.matrix_world))

    def _tinted(self) -> tuple[Floats, Floats]:
        paint = resampled(self.canvas.grid.heights, TINT_SIDE, TINT_SIDE).ravel()
        line = np.linspace(-self.size / 2, self.size / 2, TINT_SIDE)
        points = self._on_land(np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2))
        first = np.arange(TINT_SIDE**2).reshape(TINT_SIDE, -1)[:-1, :-1].reshape(-1, 1)
        cells = first + np.array([0, 1, TINT_SIDE + 1, 0, TINT_SIDE + 1, TINT_SIDE])
        corners = cells[paint[cells].any(axis=1)].ravel()
        colours = np.column_stack([np.where(paint[:, None] < 0, LESS, MORE), 0.22 * np.abs(paint)])
        return points[corners], colours[corners]

    def draw_scene(self) -> None:
        self.tint = self.tint or self._tinted()
        overlay.triangles(*self.tint)
        if (place := self._place()) is not None:
            turn = np.linspace(0, 2 * np.pi, 65)
            ring = self._on_land(place[:2] + self.radius * np.c_[np.cos(turn), np.sin(turn)])
            overlay.lines(np.stack([ring[:-1], ring[1:]], axis=1), (1, 1, 1, 0.9))

    def draw_screen(self) -> None:
        brush = f"Radius {self.radius:,.3g} m, strength {self.strength:.0%}"
        problem = self.terrain.shapewright.problem
        overlay.card([f"{MASKS[self.name]}: blue is more, orange less", problem or brush])

    def close(self, keep: bool) -> None:
        if keep:
            self._apply()
            jobs.catch_up([self.terrain])  # so that the undo step holds the finished land
        else:
            self._store(self.was)


def _known(name: str) -> str:
    if name not in MASKS:
        raise unknown("mask", name, MASKS)
    return name


class SHAPEWRIGHT_OT_paint_mask(Tool):
    """Paint on the land where there is more, or with Ctrl less. Shift erases"""

    bl_idname = "shapewright.paint_mask"
    bl_label = "Paint Mask"
    key_map = (
        Binding("more", "More", "LEFTMOUSE"),
        Binding("less", "Less", "LEFTMOUSE", ctrl=True),
        Binding("erase", "Erase", "LEFTMOUSE", shift=True),
        Binding("smaller", "Radius", "LEFT_BRACKET", repeats=True),
        Binding("larger", "Radius", "RIGHT_BRACKET", repeats=True),
        Binding("weaker", "Strength", "LEFT_BRACKET", shift=True, repeats=True),
        Binding("stronger", "Strength", "RIGHT_BRACKET", shift=True, repeats=True),
        Binding("undo", "Undo", "Z", ctrl=True),
        KEEP,
        DISCARD,
    )

    mask: bpy.props.StringProperty(name="Mask", default="rain_paint")

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return not_editable(context.active_object, Terrain) or super().poll_reason(context)

    def start(self, context: Any, cleanup: ExitStack) -> Session:
        return Painting(context, cleanup, self.mask)


class SHAPEWRIGHT_OT_clear_mask(LiveAction):
    """Remove this paint"""

    bl_idname = "shapewright.clear_mask"
    bl_label = "Clear Paint"
    kind = Terrain

    mask: bpy.props.StringProperty(name="Mask", default="rain_paint")

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {_known(self.mask): {}})


def draw_buttons(layout: Any, terrain: Object, name: str) -> None:
    row = layout.row(align=True)
    row.operator(
        "shapewright.paint_mask", text=f"Paint {MASKS[name]}", icon="BRUSH_DATA"
    ).mask = name
    if getattr(stored.group(terrain), name) != EMPTY:
        row.operator("shapewright.clear_mask", text="", icon="X").mask = name


CLASSES = SHAPEWRIGHT_OT_paint_mask, SHAPEWRIGHT_OT_clear_mask

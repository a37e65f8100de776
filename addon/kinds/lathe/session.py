"""One run of the carving tool: it ties the state machine to the view, the object and the sound."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from mathutils import Matrix, Vector

from ....core.errors import ShapewrightError
from ....core.kinds.lathe.build import refined
from ....core.kinds.lathe.carving import Carving, Point
from ....core.kinds.lathe.effects import Chips, rasp
from ....core.kinds.lathe.kind import Lathe
from ....core.kinds.lathe.materials import WORK_MATERIALS
from ....core.kinds.lathe.strokes import TOOLS, ToolSettings
from ....core.steps import finish
from ...live import editing, properties
from ...live.live_object import LiveObject
from ...preview.viewport import SENSOR_WIDTH, has_material_preview
from ...tools import modal, sound
from ...ui import overlay
from ...ui.base import override_props
from . import drawing, results
from .gauge import Gauge
from .workpiece import Workpiece, require_carvable

SWITCHES = ("round_cuts", "guard", "snap", "left_handed", "mute", "grain")
NUDGES = {
    "narrower": ("width", 0.8),
    "wider": ("width", 1.25),
    "slower": ("spin", 0.8),
    "faster": ("spin", 1.25),
}
CHANGING_HANDS = 0.25  # seconds


class CarvingSession(modal.Session):
    def __init__(
        self, context: Any, cleanup: ExitStack, new_block: bool, report: Callable[..., None]
    ) -> None:
        super().__init__(context, cleanup)
        self.obj, self.scene, self.report = context.active_object, context.scene, report
        self.knife = context.window_manager.shapewright_knife
        require_carvable(self.obj)
        # With the detail that the mesh was built at, since the tool only moves its vertices.
        self.lathe = finish(refined(LiveObject.of_kind(self.obj, Lathe).settings))[0]
        if new_block:
            self.lathe = self.lathe.replace(turned=False, strokes=())
        self.carving = Carving(self.lathe, self._choices())
        context.view_layer.update()
        self.gauge = Gauge(self.scene, self.obj)
        self.best = results.best(self.scene, self.obj)
        self.work_material = WORK_MATERIALS[self.lathe.material]
        self.chips = Chips(self.work_material, drawing.size(self.lathe))

        results.showing.close()
        self.overrides = cleanup.enter_context(ExitStack())
        self.workpiece = Workpiece(self.obj, self.carving, self.overrides)
        self.facing = 0.0  # the angle about the axis, in the piece's space, of the view's right
        self.side = float(self.knife.left_handed)  # 0 on the right, 1 on the left
        self.own_shading = self.space.shading.type
        self._take_view(context)
        self.voice = sound.Speaker(cleanup).play(rasp(sound.RATE), volume=0, loop=True)
        self.clock = time.perf_counter()

    def _choices(self) -> ToolSettings:
        return ToolSettings(**properties.read(self.knife, ToolSettings))

    def _take_view(self, context: Any) -> None:
        """Look square at the piece from the side, where its silhouette is its profile."""
        space, view, lathe, at_rest = self.space, self.view, self.lathe, self.workpiece.at_rest
        self._face_view()
        _, rotation, scale = at_rest.decompose()
        side_on = Matrix.Rotation(self.facing, 3, "Z") @ Matrix.Rotation(math.pi / 2, 3, "X")
        rotation = rotation @ side_on.to_quaternion()
        with context.temp_override(region=self.region):
            left, bottom, right, top = overlay.clear_space()
        tall, wide = 1.35 * lathe.length, 2 * (lathe.radius + 0.5 * drawing.size(lathe))
        pixel = max(tall / max(top - bottom, 1), wide / max(right - left, 1)) * max(
            map(abs, scale.to_tuple())
        )
        width, height = self.region.width, self.region.height
        off_centre = Vector((width - left - right, height - bottom - top, 0)) * pixel / 2
        across = pixel * max(width, height)
        distance = across * space.lens / SENSOR_WIDTH
        override_props(
            self.cleanup,
            view,
            view_perspective="ORTHO",
            view_rotation=rotation,
            view_location=at_rest @ Vector((0, 0, 0.52 * lathe.length)) + rotation @ off_centre,
            view_distance=distance,
        )
        view.update()
        # A shallow view leaves out whatever else stands in front of the piece.
        override_props(
            self.cleanup, space, clip_start=distance / 100, clip_end=max(3 * distance, 2 * across)
        )
        override_props(self.cleanup, space, show_gizmo=False)
        override_props(self.cleanup, space.overlay, show_overlays=False)
        override_props(self.cleanup, space.shading, "type")
        self._shade()

    def _shade(self) -> None:
        if self.own_shading == "SOLID" and has_material_preview():
            self.space.shading.type = "MATERIAL" if self.knife.grain else "SOLID"

    def _face_view(self) -> None:
        to_piece = self.workpiece.at_rest.inverted_safe().to_3x3()
        back = (to_piece @ (self.view.view_rotation @ Vector((0, 0, 1)))).normalized()
        if back.xy.length > 1e-3:
            self.facing = math.atan2(back.x, -back.y)

    def _plane(self, angle: float) -> Matrix:
        """To the world, from a space whose X runs out from the axis at this angle."""
        return self.workpiece.at_rest @ Matrix.Rotation(angle, 4, "Z")

    @property
    def _knife_angle(self) -> float:
        return self.facing - math.pi * self.side

    def _aim(self) -> Point:
        to_plane = self._plane(self.facing).inverted_safe()
        origin, direction = self.pointer_ray()
        origin, direction = to_plane @ origin, (to_plane.to_3x3() @ direction).normalized()
        if abs(direction.y) < 1e-3:  # seen end on, the pointer names no height
            return self.carving.tip
        hit = origin - direction * (origin.y / direction.y)
        return Point(hit.z, abs(hit.x))

    def _catch_up(self) -> None:
        """Presses count from when they come, not from the next tick."""
        now = time.perf_counter()
        seconds, self.clock = now - self.clock, now
        self.carving.grid = self.gauge.grid(self.carving)
        self.carving.advance(seconds, self._aim(), self.controls.pressure)

    def press(self, action: str) -> None:
        self._catch_up()
        if action in ("feed", "trace"):
            self.carving.press(tracing=action == "trace")
        elif action == "undo":
            self.carving.undo()
        elif action == "redo":
            self.carving.redo()
        elif action in SWITCHES:
            setattr(self.knife, action, not getattr(self.knife, action))
            self._shade()
        elif action in NUDGES:
            name, factor = NUDGES[action]
            limits: Any = ToolSettings.declared[name].spec
            nudged = getattr(self.knife, name) * factor
            setattr(self.knife, name, min(max(nudged, limits.low), limits.high))
        elif any(action == tool.name for tool in TOOLS):
            self.knife.tool = action
        if self._choices() != self.carving.choices:
            self.carving.choose(self._choices())
        super().press(action)

    def release(self, action: str) -> None:
        if action in ("feed", "trace"):
            self._catch_up()
            self.carving.release()

    def tick(self, context: Any, seconds: float) -> None:
        self._face_view()
        self._catch_up()
        towards = 1 if self.knife.left_handed else -1
        self.side = min(max(self.side + towards * seconds / CHANGING_HANDS, 0), 1)
        self.workpiece.show(self._knife_angle)
        effort, tip = self.carving.effort, self.carving.tip
        self.chips.advance(min(seconds, 0.25), effort, *tip)
        # A thicker piece passes the edge faster, and sounds higher.
        pitch = self.work_material.pitch * (0.8 + 0.3 * tip.radius / self.lathe.radius)
        self.voice.set(0 if self.knife.mute else 0.6 * effort, pitch)

    def draw_scene(self) -> None:
        with drawing.within(self._plane(self.facing)):
            drawing.goal(self.carving)
        with drawing.within(self._plane(self._knife_angle - math.tau * self.carving.turns)):
            drawing.faceplate(self.lathe)
        with drawing.within(self._plane(self._knife_angle)):
            drawing.knife(self.carving)
            drawing.chips(self.chips)

    def draw_screen(self) -> None:
        drawing.cards(self.carving, self.best, self.gauge)

    def close(self, keep: bool) -> None:
        carving, lathe = self.carving, self.lathe
        carving.end_stroke()
        carving.refresh()
        self.overrides.close()
        if not keep:
            return
        carved = {"turned": lathe.turned, "strokes": carving.strokes}
        try:
            editing.update(self.obj, carved)
        except ShapewrightError as error:
            # An even wall may be past its limits, which must not lose the carving.
            editing.update(self.obj, carved | {"wall_mode": "round"})
            self.report({"WARNING"}, f"Kept with a round cavity. {error}")
        if carving.goal and carving.strokes and not lathe.turned and carving.revision:
            seconds = LiveObject.of_kind(self.obj, Lathe).settings.strokes.seconds
            result = results.Score(carving.goal.match, seconds, carving.used_guard)
            lines = results.enter(self.scene, self.obj, result)
            results.announce(self.region, lines)
            self.report({"INFO"}, ". ".join(lines))

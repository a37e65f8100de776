"""The base of every modal tool: events, the timer, overlays, key hints and clean-up."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, ClassVar

import bpy
from bpy.app.handlers import persistent
from bpy_extras import view3d_utils

from ...core.errors import ShapewrightError
from ...core.tools.controls import Controls
from ..live import events
from ..ui.base import Action
from . import bindings
from .bindings import Binding

NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "NUMPAD", "MOUSEROTATE", "MOUSESMART")
MOVES = ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE")


def ray_through(region: Any, pixel: tuple[float, float]) -> tuple[Any, Any]:
    """The origin and direction, in world space, of the line of sight under a pixel."""
    where = region, region.data, pixel
    return view3d_utils.region_2d_to_origin_3d(*where), view3d_utils.region_2d_to_vector_3d(*where)


class Session:
    """One run of a tool. Its constructor may refuse with a ShapewrightError.

    Whatever it sets up, it hands to `self.undo`, which unwinds however the tool ends.
    """

    ticks_a_second: float = 60
    is_still: ClassVar[bool] = False  # whether only input changes what it draws

    def __init__(self, context: Any, cleanup: ExitStack) -> None:
        self.cleanup, self.controls = cleanup, Controls()
        self.space = context.area.spaces.active
        # The sidebar's button starts a tool in the sidebar's region.
        self.region = next(each for each in context.area.regions if each.type == "WINDOW")
        self.view = self.region.data
        self.outcome = ""  # "keep" or "discard" ends the tool

    def offers(self, action: str) -> bool:
        """Whether one of the tool's keys applies to this run."""
        return True

    def shares_pointer(self) -> bool:
        """Whether the mouse is Blender's for now, as over a sidebar that may be used meanwhile."""
        return False

    def press(self, action: str) -> None:
        if action in ("keep", "discard"):
            self.outcome = action

    def release(self, action: str) -> None:
        pass

    def move(self) -> None:
        """The pointer has moved. It may do so many times between ticks."""

    def tick(self, context: Any, seconds: float) -> None:
        """Advance by the time since the last tick."""

    def draw_scene(self) -> None:
        """Draw in world space."""

    def draw_screen(self) -> None:
        """Draw in the region's pixels."""

    def close(self, keep: bool) -> None:
        """Store the result, or else leave the scene as it was."""

    def pointer_ray(self) -> tuple[Any, Any]:
        return ray_through(self.region, self.controls.pointer)


KEEP = Binding("keep", "Keep", "RET")
DISCARD = Binding("discard", "Discard", "ESC")


class Tool(Action):
    """A modal operator that runs a `Session`. Add GRAB_CURSOR and BLOCKING to capture the mouse."""

    bl_options = {"UNDO"}
    key_map: ClassVar[tuple[Binding, ...]] = (KEEP, DISCARD)
    navigates: ClassVar[bool] = True  # whether the view can be orbited and zoomed meanwhile

    def start(self, context: Any, cleanup: ExitStack) -> Session:
        raise NotImplementedError

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        if context.area is None or context.area.type != "VIEW_3D":
            return "Start it from a 3D viewport"
        return "Finish the tool that is running first" if current else super().poll_reason(context)

    def act(self, context: Any) -> None:
        raise ShapewrightError("This tool needs a window: start it with INVOKE_DEFAULT.")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        global current
        try:
            current = self.run = Run(self, context, event)
        except ShapewrightError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if self.run is not current or context.area is None or context.area.type != "VIEW_3D":
            self.cancel(context)
            return {"CANCELLED"}
        try:
            passes = self.run.handle(context, event)
            if outcome := self.run.session.outcome:
                stop(keep=outcome == "keep")
                return {"FINISHED" if outcome == "keep" else "CANCELLED"}
        except ShapewrightError as error:
            stop()
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        except BaseException:
            stop()
            raise
        return {"PASS_THROUGH" if passes else "RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        if self.run is current:
            stop()


class Run:
    """Ties a session to its window."""

    def __init__(self, tool: Tool, context: Any, event: Any) -> None:
        self.navigates, self.area = tool.navigates, context.area
        with ExitStack() as cleanup:
            self.session = session = tool.start(context, cleanup)
            self.keys = [
                each for each in bindings.chosen(type(tool)) if session.offers(each.action)
            ]
            manager = context.window_manager
            timer = manager.event_timer_add(1 / session.ticks_a_second, window=context.window)
            cleanup.callback(manager.event_timer_remove, timer)
            for draw, stage in (
                (session.draw_scene, "POST_VIEW"),
                (session.draw_screen, "POST_PIXEL"),
            ):
                events.draw_in_viewports(cleanup, partial(self._in_own_view, draw), stage)
            context.workspace.status_text_set(bindings.hints(self.keys))
            cleanup.callback(context.workspace.status_text_set, None)
            self.cleanup = cleanup.pop_all()
        # `pop_all` emptied the stack that the session holds, and may go on adding to.
        self.cleanup.enter_context(cleanup)
        self.timer, self.timer_age, self.last_tick = timer, 0.0, time.perf_counter()
        session.controls.pointer, self.has_input = self._pointer(event), True

    def _in_own_view(self, draw: Callable[[], None]) -> None:
        if bpy.context.region == self.session.region:
            draw()

    def _pointer(self, event: Any) -> tuple[float, float]:
        return event.mouse_x - self.session.region.x, event.mouse_y - self.session.region.y

    def handle(self, context: Any, event: Any) -> bool:
        """Give the session an event. Returns whether Blender should have it too."""
        session, controls = self.session, self.session.controls
        if event.type.startswith("TIMER"):
            if self.timer.time_duration != self.timer_age:  # not some other timer's event
                self._tick(context)
            return True
        self.has_input = True
        if event.type in MOVES:
            was_shared = session.shares_pointer()
            (x, y), (old_x, old_y) = self._pointer(event), controls.pointer
            controls.motion = controls.motion[0] + x - old_x, controls.motion[1] + y - old_y
            controls.pointer, controls.pressure = (x, y), event.pressure
            session.move()
            return was_shared or session.shares_pointer()
        if session.shares_pointer() and (
            event.type.endswith("MOUSE") or not bindings.matching(self.keys, event)
        ):
            return True
        # With an emulated three-button mouse, Alt and the left button orbit.
        is_orbit = event.type == "LEFTMOUSE" and event.alt and event.value == "PRESS"
        if self.navigates and is_orbit and context.preferences.inputs.use_mouse_emulate_3_button:
            return True
        lost_focus = event.type == "WINDOW_DEACTIVATE"  # no release will be reported
        if lost_focus or event.value == "RELEASE":
            for each in self.keys:
                if each.action in controls.held and (lost_focus or each.key == event.type):
                    controls.held.remove(each.action)
                    session.release(each.action)
        elif event.value == "PRESS" and (binding := bindings.matching(self.keys, event)):
            if not event.type.startswith("WHEEL"):
                controls.held.add(binding.action)
            if binding.repeats or not event.is_repeat:
                controls.pressure = event.pressure
                session.press(binding.action)
            return False
        return self.navigates and event.type.startswith(NAVIGATION)

    def _tick(self, context: Any) -> None:
        now = time.perf_counter()
        seconds, self.last_tick = now - self.last_tick, now
        self.timer_age = self.timer.time_duration
        self.session.tick(context, seconds)
        self.session.controls.motion = (0, 0)
        if self.has_input or not self.session.is_still:
            self.area.tag_redraw()
        self.has_input = False


tools: list[type[Tool]] = []
current: Run | None = None


def stop(keep: bool = False) -> None:
    """End the running tool, if there is one."""
    global current
    run, current = current, None
    if run is not None:
        with run.cleanup:
            run.area.tag_redraw()
            run.session.close(keep)


@persistent
def _before_data_goes(*_: Any) -> None:
    stop()


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup, load_pre=_before_data_goes, undo_pre=_before_data_goes, redo_pre=_before_data_goes
    )
    cleanup.callback(stop)


def register_tools(cleanup: ExitStack, *classes: Any) -> None:
    """Register operators. The keys of those that are tools go into the preferences."""
    events.register_classes(cleanup, *classes)
    for each in classes:
        if issubclass(each, Tool):
            tools.append(each)
            cleanup.callback(tools.remove, each)

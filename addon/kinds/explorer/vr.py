"""A seated session in Blender's OpenXR, with a pose and a trigger for each hand."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.kinds.explorer.kind import Explorer
from ....core.kinds.explorer.settings import EYE_HEIGHT
from ....core.kinds.explorer.ship import Sticks
from ....core.kinds.explorer.steering import Hand, Hands
from ...live import events
from ...ui.base import override_props
from .window import CLIP, SHADING

# Drawing an eye leaves `bpy.context` empty until an operator next runs, and a timer of any add-on
# that reads it meanwhile crashes Blender. At this rate a tick follows every frame.
TICKS_A_SECOND = 1000
ACTIONS = "shapewright_explorer"
HANDS = ("/user/hand/left", "/user/hand/right")
# The controllers of OpenXR 1.0. Runtimes map newer ones onto these.
TRIGGERS = {
    "khr/simple_controller": "/input/select/click",
    "oculus/touch_controller": "/input/trigger/value",
    "valve/index_controller": "/input/trigger/value",
    "htc/vive_controller": "/input/trigger/value",
    "microsoft/motion_controller": "/input/trigger/value",
}
NO_RUNTIME = (
    "VR needs a headset and a running OpenXR runtime, such as SteamVR, Meta Quest Link or Monado. "
    "Start one, make it the active OpenXR runtime, and try again."
)


class Headset:
    def __init__(
        self, context: Any, cleanup: ExitStack, explorer: Explorer, draw_eye: Callable[[], None]
    ) -> None:
        if not bpy.app.build_options.xr_openxr:
            raise ShapewrightError("This Blender was built without OpenXR, so it has no VR.")
        if _is_running(context):
            raise ShapewrightError("A VR session is running already. Stop it first.")
        self.hands, self._has_run = Hands(), False
        self._manager = context.window_manager
        seat(cleanup, self._manager.xr_session_settings, explorer.seat_height)

        events.listen(cleanup, xr_session_start_pre=_create_actions)
        try:
            bpy.ops.wm.xr_session_toggle()
        except RuntimeError as error:
            reason = str(error).removeprefix("Error: ").strip().splitlines()[0]
            raise ShapewrightError(f"{NO_RUNTIME} Blender says: {reason}") from None
        if self._manager.xr_session_state is None:
            raise ShapewrightError(NO_RUNTIME)
        cleanup.callback(self._end, context.window, context.area)

        spaces: Any = bpy.types.SpaceView3D
        handler = spaces.draw_handler_add(draw_eye, (), "XR", "POST_VIEW")
        cleanup.callback(spaces.draw_handler_remove, handler, "XR")

    def has_ended(self, context: Any) -> bool:
        """Whether the runtime has ended the session."""
        if self._manager.xr_session_state is None and not self._has_run:
            raise ShapewrightError(NO_RUNTIME)
        self._has_run |= _is_running(context)
        return self._manager.xr_session_state is None

    def sticks(self, context: Any) -> Sticks:
        if not _is_running(context):
            return Sticks()
        state = self._manager.xr_session_state
        left, right = (
            Hand(
                state.controller_grip_location_get(context, index),
                state.action_state_get(context, ACTIONS, "trigger", path)[0],
            )
            for index, path in enumerate(HANDS)
        )
        return self.hands.sticks(left, right)

    def recentre(self, context: Any) -> None:
        if _is_running(context):
            self._manager.xr_session_state.reset_to_base_pose(context)

    def _end(self, window: Any, area: Any) -> None:
        if self._manager.xr_session_state is not None:
            context: Any = bpy.context
            with context.temp_override(window=window, area=area):
                bpy.ops.wm.xr_session_toggle()


def _is_running(context: Any) -> bool:
    state: Any = bpy.types.XrSessionState
    return state.is_running(context)


def seat(cleanup: ExitStack, settings: Any, seat_height: float) -> None:
    """Wherever the head is when the session starts becomes the pilot's eye."""
    override_props(
        cleanup,
        settings,
        base_pose_type="CUSTOM",
        base_pose_location=(0, 0, seat_height - EYE_HEIGHT),
        base_pose_angle=0,
        base_scale=1,
        use_positional_tracking=True,
        use_absolute_tracking=False,
        show_floor=False,
        show_annotation=False,
        show_selection=False,
        show_object_extras=False,
        show_object_viewport_mesh=True,
        show_custom_overlays=True,
        show_controllers=True,
        controller_draw_style="LIGHT",
        **CLIP,
    )
    override_props(cleanup, settings.shading, **SHADING)


def _create_actions(*_: Any) -> None:
    """OpenXR takes actions only while a session is being made."""
    context: Any = bpy.context
    state = context.window_manager.xr_session_state
    actions = state.actionmaps.new(state, ACTIONS, True)
    state.action_set_create(context, actions)
    for name in ("grip", "aim", "trigger"):
        action = actions.actionmap_items.new(name, True)
        action.type = "FLOAT" if name == "trigger" else "POSE"
        action.pose_is_controller_grip, action.pose_is_controller_aim = (
            name == "grip",
            name == "aim",
        )
        for path in HANDS:
            action.user_paths.new(path)
        state.action_create(context, actions, action)
        for profile, trigger in TRIGGERS.items():
            binding = action.bindings.new(profile, True)
            binding.profile = f"/interaction_profiles/{profile}"
            for _path in HANDS:
                binding.component_paths.new(trigger if name == "trigger" else f"/input/{name}/pose")
            state.action_binding_create(context, actions, action, binding)
    state.controller_pose_actions_set(context, ACTIONS, "grip", "aim")
    state.active_action_set_set(context, ACTIONS)

"""One flight in a viewport. It moves the view, and runs the scene's frames in real time.

So the sun, the waves and whatever floats all move as they will in playback, and a recorded key
falls on the frame whose waves the camera cleared.
"""

import math
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ....core.clock import shown
from ....core.tools.flight import SPRINT, Flight
from ....core.tools.flyer import Pose
from ...bpy_types import Object
from ...environment import clock
from ...live import stored
from ...preview import viewport
from ...ui import overlay
from ...ui.base import override_props
from .. import modal
from . import recording, setup

WHEEL_STEP = 1.25
LONGEST_TICK = 2  # seconds: a window that stalls for longer pauses the flight
VIEW = ("view_perspective", "view_location", "view_rotation", "view_distance")
OPTICS = ("lens", "clip_start", "clip_end")


class Flying(modal.Session):
    def __init__(self, context: Any, cleanup: ExitStack, settings: Flight) -> None:
        super().__init__(context, cleanup)
        self.scene, self.settings = context.scene, settings
        self.ticks_a_second = settings.frame_cap
        self.camera = self.space.camera if self.view.view_perspective == "CAMERA" else None
        self.flyer = setup.flyer(self.scene, settings, self._pose_now())
        self.clock = clock.scene_clock(self.scene)
        self.first_frame = self.scene.frame_current
        self.view_before = ExitStack()  # closed unless the view is kept
        override_props(self.view_before, self.view, *VIEW)
        override_props(self.view_before, self.space, *OPTICS)

        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        context.window.cursor_modal_set("NONE")
        cleanup.callback(context.window.cursor_modal_restore)
        override_props(cleanup, self.space.overlay, show_overlays=False)
        spread = math.tan(math.radians(settings.field_of_view) / 2)
        self.space.lens = viewport.SENSOR_WIDTH / 2 / spread
        # The corners of the near plane stay inside the sphere.
        self.space.clip_start = 0.8 * self.flyer.space.radius / math.hypot(1, spread, spread)
        if self.camera and self.camera.type == "CAMERA":
            self.space.clip_end = max(self.space.clip_end, self.camera.data.clip_end)
        self.view.view_perspective = "PERSP"
        self.view.view_distance = self.flyer.speed
        self._show()

    def _pose_now(self) -> Pose:
        view = self.view
        if self.camera:
            place, rotation, _ = self.camera.matrix_world.decompose()
        else:
            rotation = view.view_rotation
            place = view.view_location + rotation @ Vector((0, 0, view.view_distance))
        right, _, back = np.array(rotation.to_matrix()).T
        return Pose.looking(np.array(place, float), right, -back)

    def press(self, action: str) -> None:
        flyer = self.flyer
        if action in ("faster", "slower"):
            speed = flyer.speed * WHEEL_STEP ** (1 if action == "faster" else -1)
            flyer.speed = min(max(speed, 1e-4), 1e6)
        elif action == "record":
            flyer.is_recording = not flyer.is_recording
        super().press("keep" if action == "land" else action)

    def tick(self, context: Any, seconds: float) -> None:
        self.flyer.tick(self.controls, min(seconds, LONGEST_TICK))
        self.scene.frame_float = self.flyer.frame
        self._show()

    def _show(self) -> None:
        pose, view = self.flyer.pose, self.view
        view.view_rotation = rotation = Euler(pose.rotation).to_quaternion()
        view.view_location = Vector(pose.position.tolist()) - rotation @ Vector(
            (0, 0, view.view_distance)
        )

    def draw_screen(self) -> None:
        flyer = self.flyer
        overlay.card([shown(self.clock.seconds(flyer.frame, flyer.fps))], up=1, size=22)
        speed = (
            flyer.speed * stored.scene_unit() * (SPRINT if "sprint" in self.controls.held else 1)
        )
        status = f"{speed:.3g} m/s" if speed < 1000 else f"{speed:,.0f} m/s"
        if flyer.is_recording:
            status += f"     ● Recording frame {flyer.frame:.0f}"
        overlay.card([status])

    def close(self, keep: bool) -> None:
        self.scene.frame_current, self.scene.frame_subframe = self.first_frame, 0
        if not keep:
            self.view_before.close()
        elif self.flyer.track:
            self._keep_recording()
        else:
            self.flyer.rewind(self.first_frame)
            self._show()
            if self.camera and _is_free(self.camera):
                self._move_camera(self.camera)

    def _keep_recording(self) -> None:
        camera = recording.keyed_camera(self.scene, self.flyer.track)
        camera.data.angle = math.radians(self.settings.field_of_view)
        camera.data.clip_start, camera.data.clip_end = self.space.clip_start, self.space.clip_end
        self.view_before.close()
        self.view.view_perspective = "CAMERA"
        self.scene.frame_set(min(self.flyer.track))

    def _move_camera(self, camera: Object) -> None:
        pose, scale = self.flyer.pose, camera.matrix_world.to_scale()[:]
        camera.matrix_world = Matrix.LocRotScale(
            pose.position.tolist(), Euler(pose.rotation), scale
        )
        if camera.type == "CAMERA" and camera.data.library is None:
            camera.data.clip_start = min(camera.data.clip_start, self.space.clip_start)
        self.view_before.close()


def _is_free(camera: Object) -> bool:
    """Whether it would stay where it is put."""
    is_animated = camera.animation_data and camera.animation_data.action
    return camera.library is None and not camera.constraints and not is_animated

"""The state of a flight, moved on by the controls and by time."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..collision.sphere_cast import UP, Space
from .controls import Controls
from .flight import SPRINT, Flight

STEEPEST = math.radians(89.5)
LONGEST_STEP = 1 / 20  # seconds: a longer tick is flown in parts, so that it slides as far
MAX_PARTS = 40


class Pose(NamedTuple):
    """Yaw turns anticlockwise from north, and is never wrapped. Pitch is up from level."""

    position: Floats
    yaw: float
    pitch: float

    @staticmethod
    def looking(position: Floats, right: Floats, forward: Floats) -> "Pose":
        # Yaw comes from the right hand, which still tells it when looking straight down.
        pitch = math.atan2(forward[2], math.hypot(*forward[:2]))
        return Pose(position, math.atan2(right[1], right[0]), max(min(pitch, STEEPEST), -STEEPEST))

    @property
    def rotation(self) -> tuple[float, float, float]:
        """A camera's Euler angles."""
        return math.pi / 2 + self.pitch, 0.0, self.yaw


@dataclass
class Flyer:
    """`move_scene` brings moving obstacles to a frame. `track` gets a pose at each whole frame."""

    settings: Flight
    space: Space
    pose: Pose
    speed: float
    frame: float = 1
    fps: float = 24
    move_scene: Callable[[float], None] = lambda frame: None
    is_recording: bool = False
    track: dict[int, Pose] = field(default_factory=dict)
    velocity: Floats = field(default_factory=lambda: np.zeros(3))

    def __post_init__(self) -> None:
        self._step(Controls(), 0, self.frame)

    def tick(self, controls: Controls, seconds: float) -> None:
        start, end = self.frame, self.frame + seconds * self.fps
        parts = min(math.ceil(seconds / LONGEST_STEP), MAX_PARTS)
        stops = {end, *(start + (end - start) * part / parts for part in range(1, parts))}
        if self.is_recording:
            # Each key is a place that was tested against the waves of its own frame.
            stops.update(range(math.floor(start) + 1, math.floor(end) + 1))
        for stop in sorted(stops):
            self._step(controls, (stop - self.frame) / (end - start) if end > start else 1, stop)

    def rewind(self, frame: float) -> None:
        """Go back to an earlier frame, and rise over any wave that was here then."""
        self.frame, self.is_recording = frame, False
        self._step(Controls(), 0, frame)

    def _step(self, controls: Controls, share_of_tick: float, frame: float) -> None:
        seconds, self.frame = (frame - self.frame) / self.fps, frame
        turn = math.radians(self.settings.sensitivity) * share_of_tick
        rise = -turn if self.settings.invert_mouse else turn
        yaw = self.pose.yaw - turn * controls.motion[0]
        pitch = max(min(self.pose.pitch + rise * controls.motion[1], STEEPEST), -STEEPEST)

        # The velocity eases towards the one that is wanted. This is its exact integral.
        wanted, glide = self._wanted(controls, yaw, pitch), self.settings.glide
        kept = math.exp(-seconds / glide) if glide else 0
        step = wanted * seconds + (self.velocity - wanted) * (glide * (1 - kept))
        self.velocity = wanted + (self.velocity - wanted) * kept

        self.move_scene(frame)
        self.pose = Pose(self.space.slide(self.pose.position, step), yaw, pitch)
        if self.is_recording and frame == round(frame):
            self.track[round(frame)] = self.pose

    def _wanted(self, controls: Controls, yaw: float, pitch: float) -> Floats:
        level = math.cos(pitch)
        forward = np.array([-math.sin(yaw) * level, math.cos(yaw) * level, math.sin(pitch)])
        right = np.array([math.cos(yaw), math.sin(yaw), 0])
        way = forward * controls.axis("forward", "back") + right * controls.axis("right", "left")
        way += UP * controls.axis("up", "down")
        speed = self.speed * (SPRINT if "sprint" in controls.held else 1)
        return way * (speed / max(math.hypot(*way), 1))

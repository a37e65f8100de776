"""How coarsely to draw a moving view, so that it holds its frame rate."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

BUDGET = 1 / 100  # seconds of marching in a frame, which leaves a little over at 90 a second
REST = 0.25  # seconds without a change, after which the view is drawn in full
# Screen pixels to the side of one marched pixel. There are few, so the picture does not shimmer.
COARSENESS = (1, 1.5, 2, 3, 4, 6, 8)
TIMED_EVERY = 8  # frames: timing one means waiting for the graphics card


@dataclass
class Pace:
    """One for each view."""

    seconds_a_pixel: float = 0
    picture: Hashable = None
    changed_at: float = -math.inf
    frames: int = 0

    def coarseness(self, picture: Hashable, pixels: int, now: float) -> float:
        """`picture` is whatever decides how the view looks."""
        if picture != self.picture:
            self.picture, self.changed_at = picture, now
        if now - self.changed_at >= REST:
            return 1
        if not self.seconds_a_pixel:
            return 4
        needed = math.sqrt(self.seconds_a_pixel * pixels / BUDGET)
        return next((each for each in COARSENESS if each >= needed), COARSENESS[-1])

    def is_timing(self) -> bool:
        """Whether to time the frame about to be marched. The first includes compiling."""
        self.frames += 1
        return self.frames % TIMED_EVERY == 2

    def record(self, seconds: float, pixels: int) -> None:
        latest = seconds / pixels
        self.seconds_a_pixel = math.sqrt(latest * (self.seconds_a_pixel or latest))

"""How time reaches the waves.

Every wave turns a whole number of times in one period, so the nodes need only the period and the
fraction of it that has passed. The period is the loop or else an hour, which divides the day:
nothing jumps at midnight, and the fraction is as precise in the evening as in the morning.
"""

import math
from dataclasses import dataclass

from ...clock import FIRST_FRAME, FRAME_SECONDS, Clock
from ...fields.formula import Maths, Value

HOUR = 3600


def turned(
    m: Maths, frequency: Value, fraction: Value, period: Value, least: Value = None
) -> Value:
    """How far through its turn a wave is. It makes whole turns in a period: one at the `least`,
    unless the period is 0."""
    least = m.less(0.0, period) if least is None else least
    return m.fract(m.max(m.floor(m.multiply_add(frequency, period, 0.5)), least) * fraction)


@dataclass(frozen=True)
class WaveTime:
    clock: Clock
    loop: int | None  # frames

    def at(self, frame: float, fps: float) -> tuple[float, float]:
        """The fraction that has passed, and the period in seconds of wave motion."""
        if self.loop is None:
            return self.clock.fraction(HOUR, frame, fps), HOUR
        return math.fmod((frame - FIRST_FRAME) / self.loop, 1), self.loop * self.clock.speed / fps

    def expressions(self) -> tuple[str, str]:
        """The same two, for drivers."""
        if self.loop is None:
            return self.clock.fraction_expression(HOUR), str(HOUR)
        return (
            f"fmod((frame - {FIRST_FRAME}) / {self.loop}, 1)",
            f"{self.loop * self.clock.speed!r} * {FRAME_SECONDS}",
        )

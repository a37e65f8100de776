"""What the user is doing, as a modal tool's state machine sees it."""

from dataclasses import dataclass, field


@dataclass
class Controls:
    held: set[str] = field(default_factory=set)  # actions whose keys are down
    pointer: tuple[float, float] = (0, 0)  # pixels from the view's lower left corner
    motion: tuple[float, float] = (0, 0)  # pixels since the last tick
    pressure: float = 1  # of a pen; 1 for a mouse

    def axis(self, positive: str, negative: str) -> int:
        """1, -1 or 0, from a pair of opposed actions."""
        return (positive in self.held) - (negative in self.held)

"""A camera that flies, and slides along whatever it meets."""

from ..geometry.mesh import Facts
from ..settings.base import Settings, setting
from ..settings.specs import Flag, Integer, Number

SPRINT = 12


class Flight(Settings[Facts]):
    """Fly through the scene with the mouse and keys, above the ground and the waves"""

    kind = "flight"
    kind_label = "Fly"

    speed: float | None = setting(
        Number(30, 1e-4, 1e6, slider=(0.1, 500)),
        f"Metres a second. Sprinting is {SPRINT} times as fast",
        unset="to suit the size of the scene",
    )
    field_of_view: float = setting(
        Number(70, 10, 150, "°"), "Degrees across the view's longer side", label="Field of View"
    )
    frame_cap: int = setting(Integer(40, 1, 240), "The most times a second that the view moves")
    record: bool = setting(Flag(False), "Record from the start, as keyframes on a new camera")

    radius: float | None = setting(
        Number(1.5, 1e-4, 1e4, "m", (0.01, 20)),
        "How near the camera may come to anything",
        section="Handling",
        unset="to suit the size of the scene",
    )
    confined: bool = setting(
        Flag(True), "Stay inside the terrain's edges", label="Stay over Terrain", section="Handling"
    )
    glide: float = setting(
        Number(0.15, 0, 5), "Seconds that the camera takes to start and stop", section="Handling"
    )
    sensitivity: float = setting(
        Number(0.15, 0.01, 2), "Degrees of turn for each pixel of the mouse", section="Handling"
    )
    invert_mouse: bool = setting(
        Flag(False), "Push the mouse forward to look down", section="Handling"
    )

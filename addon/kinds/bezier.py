"""A tube's material."""

from ...core.bezier import Bezier
from . import Paint


def paints(_bezier: Bezier) -> list[Paint]:
    return [Paint("Tube", (0.02, 0.3, 0.42), roughness=0.25)]

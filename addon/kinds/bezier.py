"""A tube's material."""

from ...core.bezier import Bezier
from . import Extras, Paint


class BezierExtras(Extras):
    def paints(self, settings: Bezier) -> list[Paint]:
        return [Paint("Tube", (0.02, 0.3, 0.42), roughness=0.25)]


EXTRAS = BezierExtras()

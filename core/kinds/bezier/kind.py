"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from functools import cached_property

from numpy.typing import ArrayLike

from ...arrays import Floats
from ...geometry.bezier import Curve
from ...geometry.mesh import Mesh
from ...steps import Steps, finish
from .build import build, weights_of
from .edits import cubics, elevated, split
from .settings import BezierSettings


class Bezier(BezierSettings):
    """One smooth curve of any number of control points, as a tube, a ribbon or a line"""

    featured = ("form", "radius", "taper", "construction", "t", "labels", "plot")

    def at(self, t: ArrayLike) -> Floats:
        """Points on the curve, float64 of shape t.shape + (3,), for t from 0 to 1."""
        return finish(self._curve.at(t))

    @cached_property
    def _curve(self) -> Curve:
        return Curve(self.points, weights_of(self))

    def elevated(self) -> Bezier:
        """The same curve with one more control point."""
        return elevated(self)

    def split(self, t: float) -> tuple[Bezier, Bezier]:
        """The parts before and after t, with the taper and twist shared out between them."""
        return split(self, t)

    def cubics(self, tolerance: float = 0.001) -> Floats:
        """(pieces, 4, 3) control points of a chain of cubics within `tolerance` of the curve."""
        return cubics(self, tolerance)

    def build(self) -> Steps[Mesh]:
        return build(self)

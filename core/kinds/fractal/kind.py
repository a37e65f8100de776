"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from numpy.typing import ArrayLike

from ...arrays import Floats
from ...geometry.mesh import Attribute, Facts, Mesh, MeshView
from ...steps import Steps
from .build import build, repainted
from .sampling import distances
from .settings import FractalSettings


class Fractal(FractalSettings):
    """An endless fractal world or a fractal solid, ray-marched or as a mesh"""

    category = "Fractals"
    featured = ("formula", "output", "power", "levels", "size", "colour")

    def distance(self, points: ArrayLike) -> Floats:
        """Metres to the surface, negative in the solid, from (n, 3) points or from one.

        It may understate. That of a formula marked `is_estimate` may also overstate.
        """

        return distances(self, points)

    def build(self) -> Steps[Mesh]:
        return build(self)

    def repaint(self, surface: MeshView) -> tuple[dict[str, Attribute], Facts]:
        return repainted(self, surface), {}

"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from ...geometry.mesh import Mesh
from ...steps import Steps, finish
from .build import build
from .level import Level, lay_out
from .settings import ExplorerSettings


class Explorer(ExplorerSettings):
    """A level of the flying game inside a fractal, shown as a map of its course"""

    category = "Fractals"
    featured = ("course", "seed", "coins", "asteroids")

    def level(self) -> Level:
        """The fractal `world`, and the positions `start`, `coins` and `exit`."""

        return finish(lay_out(self))

    def build(self) -> Steps[Mesh]:
        return build(self)

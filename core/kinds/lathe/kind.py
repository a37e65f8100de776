"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from ...geometry.mesh import Mesh
from ...steps import Steps
from .build import build
from .conflicts import unused
from .settings import LatheSettings


class Lathe(LatheSettings):
    """A piece turned to a template or carved by hand, standing on z = 0"""

    category = "Puzzles and Vessels"
    featured = ("template", "length", "radius", "hollow", "wall", "material")

    def build(self) -> Steps[Mesh]:
        return build(self)

    def unused(self) -> dict[str, str]:
        return unused(self)

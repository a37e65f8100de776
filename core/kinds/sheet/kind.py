"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from ...geometry.mesh import Mesh
from ...steps import Steps
from .build import build
from .settings import SheetSettings


class Sheet(SheetSettings):
    """A flat grid of quads or triangles, spanned by two edge vectors"""

    def build(self) -> Steps[Mesh]:
        return build(self)

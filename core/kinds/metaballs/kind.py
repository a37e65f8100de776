"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from ...geometry.mesh import Mesh
from ...io.formats import HasFormats
from ...steps import Steps
from .build import build
from .laser import FORMATS
from .settings import MetaballsSettings


class Metaballs(MetaballsSettings, HasFormats):
    """Blobs that melt together: the surface where the balls' field equals the threshold"""

    featured = ("threshold", "falloff", "mirror", "cell_size")

    formats = FORMATS

    def build(self) -> Steps[Mesh]:
        return build(self)

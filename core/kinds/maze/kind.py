"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from ...geometry.mesh import Mesh
from ...io.formats import HasFormats
from ...steps import Steps
from .build import build
from .conflicts import unused
from .formats import FORMATS
from .settings import MazeSettings


class Maze(MazeSettings, HasFormats):
    """A maze with an entrance, an exit and its solution, as one watertight solid"""

    category = "Puzzles and Vessels"
    featured = ("grid", "columns", "rows", "seed", "difficulty", "cell_size")
    formats = FORMATS

    def build(self) -> Steps[Mesh]:
        return build(self)

    def unused(self) -> dict[str, str]:
        return unused(self)

"""Every kind, in the order that menus show them. The package's root makes their names public."""

from typing import Any

from ..settings.base import Settings
from .bezier.kind import Bezier
from .explorer.kind import Explorer
from .fractal.kind import Fractal
from .lathe.kind import Lathe
from .maze.kind import Maze
from .metaballs.kind import Metaballs
from .sheet.kind import Sheet
from .sky.kind import Sky
from .terrain.kind import Terrain
from .water.kind import Water

KINDS: dict[str, type[Settings[Any]]] = {
    kind.kind: kind
    for kind in (
        Terrain,
        Water,
        Sky,
        Maze,
        Lathe,
        Metaballs,
        Bezier,
        Sheet,
        Fractal,
        Explorer,
    )
}

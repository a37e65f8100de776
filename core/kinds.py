"""Every kind, in the order that menus show them."""

from .bezier import Bezier
from .explorer import Explorer
from .fractal import Fractal
from .lathe import Lathe
from .maze import Maze
from .metaballs import Metaballs
from .settings import Settings
from .sheet import Sheet
from .terrain import Terrain

KINDS: dict[str, type[Settings]] = {
    kind.kind: kind for kind in (Terrain, Maze, Lathe, Metaballs, Bezier, Fractal, Sheet, Explorer)
}

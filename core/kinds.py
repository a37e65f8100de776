"""Every kind, in the order that menus show them."""

from .bezier import Bezier
from .explorer import Explorer
from .fractal import Fractal
from .lathe import Lathe
from .maze import Maze
from .metaballs import Metaballs
from .settings import Settings
from .sheet import Sheet
from .sky import Sky
from .terrain import Terrain
from .water import Water

KINDS: dict[str, type[Settings]] = {
    kind.kind: kind
    for kind in (Terrain, Water, Sky, Maze, Lathe, Metaballs, Bezier, Sheet, Fractal, Explorer)
}

"""Every kind's adapter, in the order that menus show them."""

from typing import Any

from ..live.adapter import KindAdapter
from .bezier.adapter import BezierAdapter
from .explorer.adapter import ExplorerAdapter
from .fractal.adapter import FractalAdapter
from .lathe.adapter import LatheAdapter
from .maze.adapter import MazeAdapter
from .metaballs.adapter import MetaballsAdapter
from .sheet.adapter import SheetAdapter
from .sky.adapter import SkyAdapter
from .terrain.adapter import TerrainAdapter
from .water.adapter import WaterAdapter

ADAPTERS: tuple[KindAdapter[Any], ...] = (
    TerrainAdapter(),
    WaterAdapter(),
    SkyAdapter(),
    MazeAdapter(),
    LatheAdapter(),
    MetaballsAdapter(),
    BezierAdapter(),
    SheetAdapter(),
    FractalAdapter(),
    ExplorerAdapter(),
)

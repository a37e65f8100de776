import itertools
import tempfile
from collections.abc import Iterator
from functools import partial

import bpy
import numpy as np
from mazelib import Maze as Mazelib
from mazelib.generate.Kruskal import Kruskal
from scipy.sparse import csgraph, csr_matrix
from timing import Row, alone, beside, fresh_scene, in_new_process, medians

import shapewright as sw
from shapewright.core.kinds.maze.book import write_book
from shapewright.core.kinds.maze.lattices import lattice_tiling
from shapewright.core.kinds.maze.plan import solved


def rows() -> Iterator[Row]:
    yield from _carving()
    yield from _solids()
    yield from _made_to_measure()
    yield from _playback()


def _square(side: int, **values: object) -> sw.Maze:
    return sw.Maze(columns=side, rows=side, **values)


def _carving() -> Iterator[Row]:
    tiling = lattice_tiling("square", 1000, 1000)
    weights = 1 + np.random.default_rng(1).random(len(tiling.first))
    walls = csr_matrix((weights, (tiling.first, tiling.second)), shape=(tiling.count,) * 2)

    def by_scipy() -> None:
        csgraph.breadth_first_order(csgraph.minimum_spanning_tree(walls), 0, directed=False)

    def by_mazelib() -> None:
        maze = Mazelib(1)
        maze.generator = Kruskal(30, 30)
        maze.generate()

    ours = partial(solved, _square(1000))
    yield beside("Maze: carve and solve, 1000²", ours, "scipy: tree and BFS", by_scipy, "1× to 2×")
    ours = partial(solved, _square(30))
    yield beside("Maze: carve and solve, 30²", ours, "mazelib: carve", by_mazelib, runs=3)
    for name, values in (
        ("braided, BFS", {"braid": 0.5}),
        ("backtracker", {"algorithm": "backtracker"}),
        ("Wilson", {"algorithm": "wilson"}),
    ):
        ours = partial(solved, _square(1000, **values))
        yield alone(f"Maze: carve and solve, 1000², {name}", ours, "2 s", runs=3)


def _solids() -> Iterator[Row]:
    for side, target in ((12, ""), (100, "50 ms")):
        job, options = f"Maze solid, {side}²", {"before": fresh_scene, "runs": 7}
        yield alone(f"{job}, Python", partial(sw.add, _square(side)), target, **options)
        by_operator = partial(bpy.ops.shapewright.add_maze, columns=side, rows=side)
        yield alone(f"{job}, operator", by_operator, target, **options)
        panel, seeds = bpy.context.object.shapewright.maze, itertools.count(2)
        yield alone(f"{job}, new seed in the panel", partial(_reseed, panel, seeds), target)
    for grid, side in (("hex", 100), ("triangle", 100), ("polar", 57)):
        ours = partial(sw.add, _square(side, grid=grid))
        yield alone(f"Maze solid, 10,000 {grid} cells", ours, before=fresh_scene)
    ours = partial(sw.add, _square(17, grid="polar", weave=1))
    yield alone("Maze solid, 17 rings, weave", ours, before=fresh_scene)
    ours = partial(sw.add, _square(30, weave=1))
    yield alone("Maze solid, 30², weave", ours, before=fresh_scene)
    ours = partial(sw.add, sw.Maze(columns=1100, rows=900))
    yield alone("Maze solid, 1100 × 900, Python", ours, "2 s", before=fresh_scene, runs=2)
    ours = partial(bpy.ops.shapewright.add_maze, columns=1100, rows=900)
    yield alone("Maze solid, 1100 × 900, operator", ours, "2 s", before=fresh_scene, runs=2)
    fresh_scene()
    _, peak = in_new_process("sw.add(sw.Maze(columns=1000, rows=1000))")
    yield Row("Maze solid, 1000², peak memory", peak, target="3 GB", unit="GB")


def _made_to_measure() -> Iterator[Row]:
    fresh_scene()
    panel = sw.add(sw.Maze.preset("marble", label="Matilda")).shapewright.maze
    reseed = partial(_reseed, panel, itertools.count(2))
    yield alone("Marble maze with a label, new seed in the panel", reseed, "100 ms")
    mazes = [_square(20, seed=seed, per_page=4) for seed in range(200)]
    with tempfile.TemporaryDirectory() as folder:
        book = partial(write_book, f"{folder}/book.pdf", mazes)
        yield alone("Maze book: 200 mazes of 20², with solutions", book, "3,000 ms", runs=3)


def _reseed(panel: bpy.types.PropertyGroup, seeds: Iterator[int]) -> None:
    panel.seed = next(seeds)


def _playback() -> Iterator[Row]:
    fresh_scene()
    sw.add(_square(100, animate=True))
    frames = range(1, 240, 10)
    slowest = max(medians(*(partial(bpy.context.scene.frame_set, frame) for frame in frames)))
    yield Row(f"Maze playback, 100², slowest of {len(frames)} frames", slowest, target="10 ms")

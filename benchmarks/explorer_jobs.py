from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import bpy
from timing import Row, alone, fresh_scene, medians

import shapewright as sw
from shapewright.addon.kinds.explorer.game_scene import GameScene
from shapewright.core.kinds.explorer.game import Game
from shapewright.core.kinds.explorer.ship import STEP, Sticks

TICKS = 300


def _tick(asteroids: int, with_objects: bool) -> float:
    """The mean of a flight at full speed that scrapes along the walls, which costs the most."""
    game = Game(sw.Explorer(asteroids=asteroids).level())
    with ExitStack() as undo:
        stage = GameScene(game, undo)
        layer = stage.scene.view_layers[0]

        def set_off() -> None:
            game.restart()
            for _ in range(8):
                game.advance(0.5, Sticks(thrust=1))

        def fly() -> None:
            for _ in range(TICKS):
                game.advance(STEP, Sticks(thrust=1))
                if with_objects:
                    stage.follow()
                    layer.update()

        return medians(fly, before=set_off, runs=3)[0] / TICKS


def _set_up() -> None:
    with ExitStack() as undo:
        GameScene(Game(sw.Explorer().level()), undo).scene.view_layers[0].update()


def rows() -> Iterator[Row]:
    for asteroids in (0, 100, 1000):
        job, target = f"Explorer tick, {asteroids:,} asteroids", "2 ms" * (asteroids == 100)
        yield Row(f"{job}, rules alone", _tick(asteroids, False), target=target)
        yield Row(f"{job}, with the scene evaluated", _tick(asteroids, True), target=target)
    yield alone("Explorer, the game's scene made and removed", _set_up)
    for coins, asteroids in ((1, 0), (10, 100), (200, 1000)):
        job, values = f"Explorer map, {coins} coins", {"coins": coins, "asteroids": asteroids}
        options = {"before": fresh_scene, "runs": 3}
        yield alone(f"{job}, Python", partial(sw.add, sw.Explorer(**values)), **options)
        yield alone(
            f"{job}, operator", partial(bpy.ops.shapewright.add_explorer, **values), **options
        )
    stored = sw.add(sw.Explorer()).shapewright.explorer
    yield alone(
        "Explorer map, a new seed in the panel", lambda: setattr(stored, "seed", stored.seed + 1)
    )

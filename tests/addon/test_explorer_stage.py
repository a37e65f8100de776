from contextlib import ExitStack

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.kinds.explorer.stage import Stage
from shapewright.core.explorer.game import Game
from shapewright.core.explorer.ship import Sticks


def test_the_stage_shows_the_game_and_leaves_nothing_behind():
    sw.add(sw.Explorer(coins=2, asteroids=3))
    before = set(bpy.data.user_map())
    game = Game(sw.Explorer(coins=2, asteroids=3).level())
    game.begin()
    with ExitStack() as undo:
        stage = Stage(game, undo)
        spin = stage.coins[1].rotation_euler.z
        game.is_left[0] = False
        for sticks in [Sticks(0.5, 1, 1)] * 2 + [Sticks()] * 8:
            game.advance(0.5, sticks)
        stage.follow()
        stage.scene.view_layers[0].update()

        position, _, seconds = game.shown()
        in_ship = [
            np.array(obj.matrix_world.translation) for obj in (stage.coins[1], *stage.asteroids)
        ]
        in_world = [game.level.coins[1], *game.level.asteroids.positions(seconds)]
        distances = np.linalg.norm(in_world - position, axis=1)
        np.testing.assert_allclose(np.linalg.norm(in_ship, axis=1), distances, rtol=1e-5)
        np.testing.assert_allclose(
            stage.arrow.matrix_world.col[1][:3], in_ship[0] / distances[0], atol=0.01
        )
        assert [coin.hide_viewport for coin in stage.coins] == [True, False]
        assert stage.coins[1].rotation_euler.z != spin
        assert not set(stage.scene.objects) & set(bpy.context.scene.objects)
    assert set(bpy.data.user_map()) == before


def test_the_seat_and_the_volume_rebuild_nothing():
    obj = sw.add(sw.Explorer(coins=1, asteroids=0))
    obj.data.vertices[0].co.x += 1
    sw.update(obj, seat_height=1.2, volume=0)
    assert sw.settings(obj).seat_height == pytest.approx(1.2)


def test_playing_needs_a_viewport():
    with pytest.raises(RuntimeError, match="3D viewport"):
        bpy.ops.shapewright.play_explorer("INVOKE_DEFAULT")

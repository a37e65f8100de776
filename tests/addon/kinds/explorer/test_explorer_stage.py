from contextlib import ExitStack

import bpy
import gpu
import numpy as np
import pytest
from mathutils import Matrix

import shapewright as sw
from shapewright.addon.kinds.explorer import effects, hud, vr, window
from shapewright.addon.kinds.explorer.game_scene import GameScene
from shapewright.core.geometry import quaternion
from shapewright.core.kinds.explorer.game import Game
from shapewright.core.kinds.explorer.ship import Sticks


def test_the_stage_shows_the_game_and_leaves_nothing_behind():
    sw.add(sw.Explorer(coins=2, asteroids=3))
    before = set(bpy.data.user_map())
    game = Game(sw.Explorer(coins=2, asteroids=3).level())
    game.begin()
    with ExitStack() as undo:
        stage = GameScene(game, undo)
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


def test_the_seat_is_set_for_vr_and_put_back():
    settings = bpy.context.window_manager.xr_session_settings
    settings.base_pose_location = 1, 2, 3
    with ExitStack() as undo:
        vr.seat(undo, settings, 1.25)
        assert settings.base_pose_location[:] == (0, 0, 0.25)
        assert settings.clip_start == pytest.approx(window.CLIP["clip_start"])
    assert settings.base_pose_location[:] == (1, 2, 3)


def picture(draw):
    """What the pilot sees, 90 degrees wide and high."""
    projection = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, 1, 0, -0.1), (0, 1, 0, 0)))
    offscreen = gpu.types.GPUOffScreen(96, 96)
    with offscreen.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        buffer = gpu.state.active_framebuffer_get()
        buffer.clear(color=(0, 0, 0, 1), depth=1)
        upright = Matrix.Rotation(np.pi / 2, 4, "X")
        gpu.matrix.load_matrix(upright.inverted())
        gpu.matrix.load_projection_matrix(projection @ upright)
        draw()
        pixels = buffer.read_color(0, 0, 96, 96, 4, 0, "FLOAT")
    return np.array(pixels.to_list())[..., :3]


@pytest.mark.skipif(not hasattr(gpu, "init"), reason="the window test draws on Blender 4")
def test_the_portal_swirls_once_open_and_a_hit_flashes():
    gpu.init()
    game = Game(sw.Explorer(coins=1).level())
    level = game.level
    position = level.exit - quaternion.to_matrix(level.exit_turn)[:, 1] * 12
    to_ship = np.linalg.inv(quaternion.placement(position, level.exit_turn))

    def draw():
        effects.draw_portal(game, to_ship)
        effects.draw_flash(game)

    assert not picture(draw).any()
    game.is_left[:] = False
    first = picture(draw)
    assert first.any(axis=2).mean() == pytest.approx(np.pi * (6.2 / 24) ** 2, rel=0.05)
    game.advance(0.5, Sticks())
    assert np.abs(picture(draw) - first).max() > 0.3
    game.hit_at = game.clock
    red, green, _ = picture(draw)[0, 0]
    assert red > 0.3 > 10 * green

    healthy = picture(lambda: hud.draw_dashboard(game, False))
    game.health = 20
    assert picture(lambda: hud.draw_dashboard(game, False))[..., 1].sum() < healthy[..., 1].sum()
    game.phase = game.phase.FLYING
    assert picture(lambda: effects.Scenery().draw(game, to_ship, False)).any(axis=2).all()

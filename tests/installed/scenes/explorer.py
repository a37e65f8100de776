"""Play a short level to its end with simulated keys, and see that Blender is left as it was."""

import gc
import os
import runpy
import time
import weakref
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np

KEYS = {"forward": "W", "left": "A", "right": "D", "up": "UP_ARROW", "down": "DOWN_ARROW"}
PILOTS = runpy.run_path(str(Path(__file__).parents[2] / "explorer_pilots.py"))


def state_of(window):
    space = window.area.spaces.active
    view = space.region_3d
    plain = ("BOOLEAN", "INT", "FLOAT", "ENUM")
    return {
        "data": sorted(repr(block) for block in bpy.data.user_map()),
        "scene": (window.window.scene.name, window.window.view_layer.name, space.camera),
        "view": (view.view_location[:], view.view_rotation[:], view.view_distance),
        "projection": (view.view_perspective, bool(space.local_view)),
        "handlers": [len(each) for each in bpy.app.handlers if isinstance(each, list)],
        "tools": window.running_tools(),
    } | {
        repr(owner) + each.identifier: getattr(owner, each.identifier)
        for owner in (space, space.shading, space.overlay)
        for each in owner.bl_rna.properties
        if each.type in plain
        and not getattr(each, "is_array", False)
        and each.identifier != "show_region_hud"
    }


def assert_left_alone(window, before):
    after = state_of(window)
    assert after == before, {name: after[name] for name in after if after[name] != before[name]}


def play(window, sw):
    memory = import_module(f"{sw.__name__}.addon.kinds.explorer.memory").memory

    def playing():
        return memory.pause.__self__

    rules = import_module(f"{sw.__name__}.core.kinds.explorer.game")
    start = bpy.ops.shapewright.play_explorer

    system = bpy.context.preferences.system
    system.viewport_aa = "OFF"  # in software it takes as long as all the rest of a frame
    os.environ["XR_RUNTIME_JSON"] = os.path.abspath("missing.json")

    def still(name):
        """With time stopped, the sponge is drawn in full even by a software renderer."""
        longest, rules.MAX_TICK = rules.MAX_TICK, 0
        yield from window.wait(0.3)
        system.viewport_aa = "FXAA"
        yield from window.screenshot(name)
        rules.MAX_TICK, system.viewport_aa = longest, "OFF"

    sw.add(sw.Explorer(seed=35, coins=1))
    yield
    before = state_of(window)
    try:
        yield from window.invoke(start, vr=True)
        raise AssertionError("VR started without a runtime")
    except RuntimeError as error:
        assert "OpenXR runtime" in str(error)
    assert_left_alone(window, before)

    yield from window.invoke(start)
    game, game_scene, heard = playing().game, playing().game_scene, []
    # This Blender may have no audio, so the test listens to what the speaker is asked for.
    soundtrack = playing().soundtrack
    real_play = soundtrack.speaker.play
    soundtrack.speaker.play = lambda *given, **more: heard.append(more) or real_play(*given, **more)
    assert window.window.scene.name == "Explorer"
    assert "Cube" not in window.window.scene.objects
    yield from still("tutorial")
    assert game.seconds == 0

    # However slowly the window draws, the pilot gets to look six times in a second of the game.
    rules.MAX_TICK = 1 / 6
    yield from window.press("SPACE")
    yield from window.move(window.x + 150, window.y + 100)
    yield from window.until(lambda: game.sticks.yaw > 0.02 and game.sticks.pitch > 0.02, 10)
    assert game_scene.sticks[0].rotation_euler.x > 0 < game_scene.sticks[1].rotation_euler.y

    held = set()

    def hold(wanted):
        for action in held ^ wanted:
            window.event(KEYS[action], "PRESS" if action in wanted else "RELEASE")
        held.clear()
        held.update(wanted)

    def fly_until(condition):
        while not condition():
            assert game.clock < 60
            hold(PILOTS["collector"](game))
            yield

    def is_within(metres):
        return sum((game.goal() - game.ship.position) ** 2) < metres**2

    frames, began = playing().scenery.views[False].pace.frames, time.perf_counter()
    yield from fly_until(lambda: is_within(15))
    frames = playing().scenery.views[False].pace.frames - frames
    size = f"{window.region().width}×{window.region().height}"
    print(f"Flying at {size}: {frames / (time.perf_counter() - began):.1f} frames a second")
    yield from still("flight")
    yield from fly_until(lambda: game.is_open and is_within(20))
    assert game_scene.coins[0].hide_viewport
    game.opened_at -= 5  # for a picture of the portal fully open, without its banner
    yield from still("portal")
    yield from fly_until(lambda: game.phase.name == "ENDING")
    hold(set())
    rules.MAX_TICK, best = 0.5, game.seconds
    yield from window.until(lambda: game.phase_seconds > 1)
    yield from still("ending")
    yield from window.until(lambda: game.phase.name == "FLYING")
    assert (game.score, game.best) == (0, best)
    assert not game_scene.coins[0].hide_viewport

    asteroids = game.level.asteroids
    game.ship.position = asteroids.positions(game.seconds)[0] + (0, 0, asteroids.radii[0])
    rules.MAX_TICK = 1 / 30
    yield from window.until(lambda: game.health < 100)
    yield from still("hit")
    assert len(heard) >= 4  # the coin, the portal opening, the ending and the hit
    heard.clear()
    yield from window.press("M")
    soundtrack.play(rules.Event.HIT)
    assert not heard
    yield from window.press("R")
    assert game.health == 100
    yield from window.press("M")
    assert heard == [{"loop": True}] * 2  # the music and the drone

    # A draw handler would keep the session alive.
    session = weakref.ref(playing())
    yield from window.press("P")
    seconds = game.seconds
    gc.collect()
    assert session() is None
    assert not soundtrack.ambience.is_playing
    assert_left_alone(window, before)
    assert game.seconds == seconds > 0
    yield from window.invoke(start, resume=True)
    assert playing().game is game
    yield from window.press("ESC")
    assert memory.paused is None
    assert_left_alone(window, before)

    # From a camera view, in local view and wireframe. Saving pauses, and leaves the game out.
    with window.in_view():
        bpy.ops.view3d.localview(frame_selected=False)
        bpy.ops.view3d.view_camera()
    window.area.spaces.active.shading.type = "WIREFRAME"
    yield
    before = state_of(window)
    yield from window.invoke(start)
    assert playing().game.best == best
    assert playing().game_scene.sticks[0].visible_get(viewport=window.area.spaces.active)
    assert not Path(playing().folder).is_relative_to(Path(sw.__file__).parent)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("saved.blend"), copy=True)
    yield from window.move(400, 400)
    assert memory.paused
    assert_left_alone(window, before)
    with bpy.data.libraries.load(os.path.abspath("saved.blend")) as (saved, _):
        assert saved.scenes == ["Scene"]

    # With no level chosen the series starts, and a finished course leads to the next.
    bpy.context.view_layer.objects.active = None
    before = state_of(window)
    yield from window.invoke(start)
    assert playing().explorer.course == "halls"
    yield from window.press("SPACE")
    game, rules.MAX_TICK = playing().game, 1 / 6
    window.event("LEFT_SHIFT", "PRESS")
    yield from window.until(lambda: game.ship.speed > 30)
    yield from still("boost")
    window.event("LEFT_SHIFT", "RELEASE")
    game.is_left[:], game.ship.position = False, game.level.exit
    yield from window.until(lambda: game.phase.name == "ENDING")
    game.phase_seconds = rules.ENDING_SECONDS
    yield from window.until(lambda: playing().explorer.course == "vaults")
    assert len(playing().game_scene.coins) == 12
    assert playing().game_scene.coins[0].visible_get(viewport=window.area.spaces.active)
    for _ in range(3):
        yield from window.press("N")
    game = playing().game
    game.ship.position = game.level.stops[1] + (0, 12, 0)
    ghost = (*np.add(game.ship.position, (-4, 10, 0)), 0.97, 0, 0, 0.243)
    game.ghost = rules.Ghost(np.array([ghost] * 999))
    game.advance(0.1, game.sticks)
    game.radar.marked = lambda _: np.arange(0, 57, 20)
    yield from still("kaleidoscope")
    yield from window.press("ESC")
    assert_left_alone(window, before)
    yield from window.invoke(start)
    assert playing().explorer.course == "vaults"
    yield from window.press("ESC")

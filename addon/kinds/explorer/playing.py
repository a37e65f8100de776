"""One run of the game: it ties the rules to the keys, the scene, the speaker and the headset."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.kinds.explorer import records
from ....core.kinds.explorer.courses import COURSES, following
from ....core.kinds.explorer.game import Event, Game, Phase
from ....core.kinds.explorer.kind import Explorer
from ....core.kinds.explorer.ship import Sticks
from ....core.kinds.explorer.steering import Desk
from ...tools import bindings, modal
from . import cues, effects, hud, vr, window
from .game_scene import GameScene
from .memory import memory
from .soundtrack import Soundtrack


def records_folder() -> str:
    return bpy.utils.extension_path_user(bindings.PACKAGE, path="best_times")


class Playing(modal.Session):
    ticks_a_second = 120

    def __init__(
        self,
        context: Any,
        cleanup: ExitStack,
        explorer: Explorer,
        game: Game | None,
        in_vr: bool,
        keys: Mapping[str, str],
        report: Callable[[Any, str], None],
    ) -> None:
        super().__init__(context, cleanup)
        if self.space.region_quadviews:
            raise ShapewrightError("The game needs the whole viewport. Turn Quad View off first.")
        self.explorer, self.keys, self.report = explorer, keys, report
        self.folder = records_folder()
        self.game = game or self._new_game()
        self.desk = Desk()
        self.scenery = effects.Scenery()

        self.headset = vr.Headset(context, cleanup, explorer, self._draw_eye) if in_vr else None
        if in_vr:
            self.ticks_a_second = vr.TICKS_A_SECOND
        self.game_scene = GameScene(self.game, cleanup)
        window.take_over(context, cleanup, self.game_scene, self.view)
        self.soundtrack = Soundtrack(cleanup, explorer.volume, memory.is_muted, self._key())

    def _new_game(self) -> Game:
        stored = self.folder, self.explorer
        return Game(self.explorer.level(), records.best_time(*stored), records.best_ghost(*stored))

    def _key(self) -> int:
        course = COURSES.get(self.explorer.course)
        return course.key if course else 0

    def _next_course(self) -> None:
        self.explorer = self.explorer.replace(course=following(self.explorer.course))
        self.game = self._new_game()
        self.game.begin()
        self.game_scene.load(self.game)
        window.show_in_local_view(self.space, self.game_scene)
        self.soundtrack.transpose(self._key())

    def press(self, action: str) -> None:
        game = self.game
        if action == "begin" or (action == "help" and game.phase is Phase.TUTORIAL):
            game.begin()
        elif action == "help":
            game.show_tutorial()
        elif action == "restart":
            game.restart()
        elif action == "next" and self.explorer.course in COURSES:
            self._next_course()
        elif action == "recentre" and self.headset:
            self.headset.recentre(bpy.context)
        elif action == "mute":
            memory.is_muted = not memory.is_muted
            self.soundtrack.mute(memory.is_muted)
        elif action == "pause":
            self.pause()
            self.report({"INFO"}, "Paused. Resume Game is in the Shapewright tab")
        else:
            super().press(action)

    def pause(self) -> None:
        """End the tool as quitting does, but keep the game."""
        self.game.show_tutorial()
        memory.paused = self.explorer, self.game, self.headset is not None
        self.outcome = "keep"

    def tick(self, context: Any, seconds: float) -> None:
        wanted = self.desk.sticks(self.controls, seconds)
        if self.headset:
            wanted = self._with_hands(context, self.headset, wanted)
        boost = "boost" in self.controls.held or bool(
            self.headset and self.headset.hands.is_boosting
        )
        was_ending = self.game.phase is Phase.ENDING
        for event in self.game.advance(seconds, wanted, boost):
            self.soundtrack.play(event)
            if event is Event.WON:
                self._keep_time()
        if was_ending and self.game.phase is Phase.FLYING and self.explorer.course in COURSES:
            self._next_course()
        speed = self.game.ship.speed * (self.game.phase is not Phase.TUTORIAL)
        self.game_scene.follow()
        self.soundtrack.follow(speed)
        window.fit_lens(self.space, self.region, speed)

    def draw_scene(self) -> None:
        self._draw(is_eye=False)

    def _draw_eye(self) -> None:
        self._draw(is_eye=True)

    def _draw(self, is_eye: bool) -> None:
        to_ship = self.game_scene.to_ship
        self.scenery.draw(self.game, to_ship, is_eye)
        for draw in (effects.draw_portal, cues.draw_ghost, cues.draw_dust, cues.draw_marks):
            draw(self.game, to_ship)
        hud.draw_dashboard(self.game, memory.is_muted)
        effects.draw_flash(self.game)
        hud.draw_card(self.game, self.explorer.course, self.keys, self.headset is not None)

    def _with_hands(self, context: Any, headset: vr.Headset, desk: Sticks) -> Sticks:
        if headset.has_ended(context):
            self.press("pause")
            return desk
        was_holding = any(headset.hands.is_holding)
        sticks = headset.sticks(context)
        if any(headset.hands.is_holding) and not was_holding:
            self.game.begin()
        return Sticks(*(hand + key for hand, key in zip(sticks, desk, strict=True)))

    def _keep_time(self) -> None:
        try:
            records.keep_time(self.folder, self.explorer, self.game.seconds)
            if self.game.ghost:
                records.keep_ghost(self.folder, self.explorer, self.game.ghost)
        except ShapewrightError as error:
            self.report({"WARNING"}, str(error))

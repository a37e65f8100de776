"""One run of the game: it ties the rules to the keys, the scene, the speaker and the headset."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.kinds.explorer import records
from ....core.kinds.explorer.game import Event, Game, Phase
from ....core.kinds.explorer.kind import Explorer
from ....core.kinds.explorer.ship import Sticks
from ....core.kinds.explorer.steering import Desk
from ...tools import bindings, modal
from . import effects, hud, vr, window
from .game_scene import GameScene
from .memory import memory
from .soundtrack import Soundtrack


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
        self.folder = bpy.utils.extension_path_user(bindings.PACKAGE, path="best_times")
        self.game = game or Game(explorer.level(), records.best_time(self.folder, explorer))
        self.desk = Desk()
        self.sponge = effects.Sponge(self.game.level.world)

        self.headset = vr.Headset(context, cleanup, explorer, self._draw_eye) if in_vr else None
        if in_vr:
            self.ticks_a_second = vr.TICKS_A_SECOND
        self.game_scene = GameScene(self.game, cleanup)
        window.take_over(context, cleanup, self.game_scene, self.view)
        self.soundtrack = Soundtrack(cleanup, explorer.volume, memory.is_muted)

    def press(self, action: str) -> None:
        game = self.game
        if action == "begin" or (action == "help" and game.phase is Phase.TUTORIAL):
            game.begin()
        elif action == "help":
            game.show_tutorial()
        elif action == "restart":
            game.restart()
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
        for event in self.game.advance(seconds, wanted):
            self.soundtrack.play(event)
            if event is Event.WON:
                self._keep_time()
        self.game_scene.follow()
        window.fit_lens(self.space, self.region)

    def draw_scene(self) -> None:
        self._draw(is_eye=False)

    def _draw_eye(self) -> None:
        self._draw(is_eye=True)

    def _draw(self, is_eye: bool) -> None:
        self.sponge.draw(self.game_scene.to_ship, is_eye)
        effects.draw_portal(self.game, self.game_scene.to_ship)
        hud.draw_dashboard(self.game, memory.is_muted)
        effects.draw_flash(self.game)
        hud.draw_card(self.game, self.keys, self.headset is not None)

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
        except ShapewrightError as error:
            self.report({"WARNING"}, str(error))

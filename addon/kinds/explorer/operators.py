"""The buttons that start the game."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from bpy import props
from bpy.app.handlers import persistent

from ....core.errors import ShapewrightError
from ....core.kinds.explorer import records
from ....core.kinds.explorer.kind import Explorer
from ...bpy_types import Object
from ...live import events
from ...live.live_object import LiveObject
from ...tools import bindings, modal
from ...tools.bindings import Binding
from .memory import memory
from .playing import Playing, records_folder


class SHAPEWRIGHT_OT_play_explorer(modal.Tool):
    bl_idname = "shapewright.play_explorer"
    bl_label = "Play Explorer"
    bl_options = {"BLOCKING", "GRAB_CURSOR"}  # it changes nothing, so it is no undo step
    navigates = False
    key_map = (
        Binding("forward", "Speed", "W"),
        Binding("back", "Speed", "S"),
        Binding("left", "Yaw", "A"),
        Binding("right", "Yaw", "D"),
        Binding("also_left", "Yaw", "LEFT_ARROW"),
        Binding("also_right", "Yaw", "RIGHT_ARROW"),
        Binding("up", "Pitch", "UP_ARROW"),
        Binding("down", "Pitch", "DOWN_ARROW"),
        Binding("boost", "Boost", "LEFT_SHIFT"),
        Binding("begin", "Start", "SPACE"),
        Binding("help", "Controls", "H"),
        Binding("restart", "Restart", "R"),
        Binding("next", "Next Course", "N"),
        Binding("recentre", "Recentre VR", "C"),
        Binding("mute", "Mute", "M"),
        Binding("pause", "Pause", "P"),
        Binding("discard", "Quit", "ESC"),
    )

    vr: props.BoolProperty(name="VR", description="Play in a headset", options={"SKIP_SAVE"})
    resume: props.BoolProperty(
        name="Resume", description="Go on with the paused game", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.resume:
            return "Go on with the paused game"
        where = "seated, in an OpenXR headset" if properties.vr else "in a scene of its own"
        return f"Fly through fractals, {where}. Select an Explorer to choose the level"

    def start(self, context: Any, cleanup: ExitStack) -> modal.Session:
        if not self.resume:
            series = Explorer(course=records.first_unfinished(records_folder()))
            explorer, game, in_vr = _chosen(context.active_object, series), None, self.vr
        elif memory.paused:
            explorer, game, in_vr = memory.paused
            # So that the seat and the volume can be changed during a pause.
            now = _chosen(context.active_object, explorer)
            explorer = explorer.replace(seat_height=now.seat_height, volume=now.volume)
        else:
            raise ShapewrightError("No game is paused.")
        keys = {each.action: bindings.key_name(each) for each in bindings.chosen(type(self))}
        playing = Playing(context, cleanup, explorer, game, in_vr, keys, self.report)
        memory.pause, memory.paused = playing.pause, None
        cleanup.callback(setattr, memory, "pause", None)
        return playing


def _chosen(obj: Object, otherwise: Explorer) -> Explorer:
    live = LiveObject.find(obj)
    settings = live.settings if live and live.kind is Explorer else None
    return settings if isinstance(settings, Explorer) else otherwise


def draw_buttons(layout: Any, text: str) -> None:
    play = SHAPEWRIGHT_OT_play_explorer.bl_idname
    layout.operator(play, text=text, icon="PLAY")
    layout.operator(play, text="Play in VR", icon="CAMERA_STEREO").vr = True
    if memory.paused:
        layout.operator(play, text="Resume Game", icon="FRAME_NEXT").resume = True


@persistent
def _before_save(*_: Any) -> None:
    """A save from another window, or on quitting Blender, must not catch the game's scene."""
    if memory.pause:
        memory.pause()
        modal.stop()


def register(cleanup: ExitStack) -> None:
    events.listen(cleanup, save_pre=_before_save)
    modal.register_tools(cleanup, SHAPEWRIGHT_OT_play_explorer)
    cleanup.callback(setattr, memory, "paused", None)

"""Terrain, sea and sky together: the button that adds them all, and the camera that flies."""

from contextlib import ExitStack


def attach(undo: ExitStack) -> None:
    from ..ui.base import register_classes
    from . import adding, fly

    register_classes(undo, adding.SHAPEWRIGHT_OT_add_landscape)
    fly.attach(undo)

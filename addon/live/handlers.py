"""Keep live objects right through undo, saving, loading and rendering.

Nothing here runs on a depsgraph update or a frame change: kinds that need one add their own.
"""

import os
from contextlib import ExitStack
from typing import Any

from bpy.app.handlers import persistent

from . import events, jobs, stored


@persistent
def _catch_up(*_: Any) -> None:
    jobs.catch_up(stored.editable_objects())


@persistent
def _before_save(path: str, *_: Any) -> None:
    objects = list(stored.editable_objects())
    jobs.catch_up(objects)
    stored.move_homes(objects, os.path.dirname(os.path.abspath(path)) if path else "")


@persistent
def _after_save(*_: Any) -> None:
    """Saving a copy, or failing to save, leaves the open file where it was."""
    folder = stored.blend_folder()
    away = [obj for obj in stored.editable_objects() if obj.shapewright.home != folder]
    stored.move_homes(away, folder)


@persistent
def _after_load(*_: Any) -> None:
    """A .blend that was moved is taken to have moved along with its files."""
    jobs.forget()
    folder = stored.blend_folder()
    for obj in stored.editable_objects():
        if folder and obj.shapewright.home != folder:
            obj.shapewright.home = folder


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup,
        undo_post=_catch_up,
        redo_post=_catch_up,
        render_init=_catch_up,
        save_pre=_before_save,
        save_post=_after_save,
        save_post_fail=_after_save,
        load_post=_after_load,
    )
    cleanup.callback(jobs.forget)
    events.for_open_file(cleanup, _after_load)

"""Hand on an edit of a keyed setting, for which Blender calls no update."""

from contextlib import ExitStack
from typing import Any

from bpy.app.handlers import persistent

from ..bpy_types import Object
from . import events, jobs, keyed, stored, tracker
from .adapter import capability
from .record import Record
from .tracker import Changes

ANIMATED = "shapewright_animated"  # on the object: the settings that were, when last it was synced


def catch_up(obj: Object) -> None:
    """Values that change with the frame are left to the drivers, once there are drivers."""
    if not capability(obj, keyed.KeyedSettings) or not stored.is_local(obj) or obj.mode != "OBJECT":
        return
    animated, built = keyed.animated(obj), Record.of(obj.data).values
    still = {name: value for name, value in keyed.read(obj).items() if name not in animated}
    if obj.get(ANIMATED, "") != " ".join(animated):
        obj[ANIMATED] = " ".join(animated)
    elif all(built.get(name, value) == value for name, value in still.items()):
        return
    jobs.request(obj)


def _after_edit(changes: Changes) -> None:
    if not changes.is_frame:
        for obj in filter(stored.is_live, changes.objects):
            catch_up(obj)


@persistent
def _catch_up_all(*_: Any) -> None:
    for obj in list(stored.editable_objects()):
        catch_up(obj)


def register(cleanup: ExitStack) -> None:
    tracker.listen(cleanup, _after_edit)
    events.listen(
        cleanup,
        undo_post=_catch_up_all,
        redo_post=_catch_up_all,
        render_init=_catch_up_all,
        save_pre=_catch_up_all,
    )

"""For kinds whose exports are more than their own mesh."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Generic

from ...core.io.export_item import SceneFormat
from ...core.model import Model
from ..bpy_types import Object
from ..live.adapter import capability
from ..live.live_object import Kind, LiveObject


class CustomExport(Generic[Kind]):
    def exported(self, live: LiveObject[Kind]) -> list[Object]:
        """The objects that a mesh file holds for this one."""
        return [live.obj]

    def stand_in(
        self, live: LiveObject[Kind], scene_format: SceneFormat, cleanup: ExitStack
    ) -> Object | None:
        """One object in place of those, that lasts for one export."""
        return None

    def baked(self, live: LiveObject[Kind], cleanup: ExitStack) -> dict[Object, Model]:
        """For glTF: objects that hold these models' proxies. The first takes this one's place."""
        return {}

    def extras(
        self, live: LiveObject[Kind], scene_format: SceneFormat, cleanup: ExitStack
    ) -> list[Object]:
        """Further objects, that last for one export."""
        return []

    def snapshot(self, live: LiveObject[Kind]) -> object:
        """See `ExportItem.snapshot`."""
        return None


@dataclass(frozen=True)
class Motion:
    """How a mesh moves by itself."""

    last_frame: int | None = None  # on which it is over, or after which it repeats
    loops: bool = False
    keeps_faces: bool = False  # so that morph targets can hold it
    parts: tuple[Object, ...] = ()  # the companions that move, to be joined to it
    obstacle: str = ""  # why no file can hold it, and what to do


class Moves(Generic[Kind]):
    def motion(self, live: LiveObject[Kind]) -> Motion | None:
        raise NotImplementedError


def with_parts(obj: Object) -> list[Object]:
    adapter = capability(obj, CustomExport)
    return adapter.exported(LiveObject.of(obj)) if adapter else [obj]

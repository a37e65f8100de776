"""What the adapters of the kinds that have handles share."""

from typing import Any

from ....core.geometry.mesh import Mesh
from ...bpy_types import Object
from .. import tracker
from ..adapter import KindAdapter
from ..binding import SceneBinding
from ..live_object import Kind, LiveObject
from . import bake, handover
from .rows import HandleRows


class HandleAdapter(KindAdapter[Kind], HandleRows[Kind], SceneBinding):
    completes_copies = True

    def read_from_scene(self, obj: Object) -> dict[str, Any]:
        return handover.read_from_scene(obj, self)

    def sync_to_scene(self, live: LiveObject[Kind], settings: Kind, mesh: Mesh | None) -> None:
        tracker.follow_frames()
        handover.hand_over(live.obj, self, settings)
        bake.review(live.obj)

    def is_baked(self, obj: Object) -> bool:
        return bake.shows(obj)

    def has_own_children(self, obj: Object, children: list[Object]) -> bool:
        return any(child.type == "EMPTY" for child in children) or self.has_input(obj)

    def upgrade(self, live: LiveObject[Kind], version: int) -> None:
        if version == 1:
            bake.name_settings(live.obj)

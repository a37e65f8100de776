"""An object in the user's scene, live or not, as an item to export."""

import math

import bpy

from ...core.geometry.mesh import Facts
from ...core.io.export_item import ExportItem, Placement
from ...core.settings.specs import to_float32
from ..bpy_types import Object
from ..live import attributes, companions, editing, stored
from ..live.adapter import capability
from ..live.live_object import LiveObject
from ..live.record import Record
from . import recipe_losses
from .custom import CustomExport


class SceneItem(ExportItem):
    def __init__(self, obj: Object) -> None:
        self.obj, self.live = obj, LiveObject.find(obj)
        is_built = self.live is not None and obj.data.shapewright
        super().__init__(self.live.built if self.live and is_built else None, _placement(obj))

    def facts(self) -> Facts:
        data = self.obj.data
        return {"vertices": len(data.vertices), "faces": len(data.polygons)} | Record.of(data).facts

    def face_estimate(self) -> int:
        return len(self.obj.data.polygons) if self.obj.type == "MESH" else 0

    def has_own_surface(self) -> bool:
        if self.obj.type not in attributes.HAVE_FACES or companions.is_own(self.obj):
            return False
        shown = self.obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        with attributes.evaluated_mesh(shown) as data:
            return bool(data and data.polygons)

    def require_sources_unchanged(self) -> None:
        editing.require_sources_unchanged(self.obj)

    def snapshot(self) -> object:
        adapter = capability(self.obj, CustomExport)
        return adapter and adapter.snapshot(LiveObject.of(self.obj))

    def recipe_losses(self) -> list[str]:
        return recipe_losses.settings(self.obj)


def _placement(obj: Object) -> Placement:
    """In metres, whatever the scene's units."""

    unit = stored.scene_unit()
    location, turn, scale = obj.matrix_world.decompose()
    degrees = [to_float32(round(math.degrees(angle), 4)) + 0.0 for angle in turn.to_euler()]
    factors = tuple(to_float32(float(f"{each * unit:.6g}")) for each in scale)
    return Placement(obj.name, (location * unit)[:], tuple(degrees), factors)

"""The object while it is carved. It is written to directly, and put back however the tool ends."""

import math
from contextlib import ExitStack
from typing import Any

import bpy
from mathutils import Matrix

from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import SHARP_EDGE, UV
from ....core.kinds.lathe.carving import Carving
from ...bpy_types import Object
from ...live import attributes, companions, editing, handwork, jobs, stored, writer
from ...live.record import Record
from ...ui.base import override_props

WRITTEN = {"position": "POINT", UV: "CORNER", SHARP_EDGE: "EDGE"}
TRANSFORM = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def require_carvable(obj: Object) -> None:
    """Refuse now whatever would stand in the way of keeping the carving."""
    editing.require_editable(obj)
    jobs.catch_up([obj])
    handwork.protect_shape(obj, Record.of(obj.data))
    if stored.is_stale(obj):
        raise ShapewrightError(f"{obj.name} is not built from its settings. Rebuild or revert it.")
    if not obj.visible_get():
        raise ShapewrightError(f"{obj.name} is hidden. Show it to carve it.")


class Workpiece:
    def __init__(self, obj: Object, carving: Carving, cleanup: ExitStack) -> None:
        self.obj, self.carving = obj, carving
        self.at_rest = obj.matrix_world.copy()
        self._basis: Any = obj.matrix_basis.decompose()
        self._record = Record.of(obj.data)  # never stored: it only tells our layers from the user's
        self._revision = carving.revision
        override_props(cleanup, obj, *TRANSFORM)
        for child in companions.of(obj):
            override_props(cleanup, child, hide_viewport=True)
        if len(obj.data.vertices) == len(carving.piece.positions):
            saved = {name: attributes.read(obj.data, name) for name in WRITTEN}
            cleanup.callback(self._put_back, saved)
            self._write_positions()
            self._write_layers()
        else:
            # An even wall's finished cavity has more vertices than the tool moves.
            cleanup.callback(bpy.data.meshes.remove, draft := obj.data.copy())
            override_props(cleanup, obj, data=draft)
            writer.write_whole(draft, carving.piece.mesh({}), self._record)

    def show(self, knife_angle: float) -> None:
        """Turn the object so that the knife, at this angle, is over the place that it cuts."""
        location, rotation, scale = self._basis
        spin = Matrix.Rotation(knife_angle - math.tau * self.carving.turns, 3, "Z")
        self.obj.matrix_basis = Matrix.LocRotScale(location, rotation.to_matrix() @ spin, scale)
        if self.carving.refresh():
            self._write_positions()
        if self._revision != self.carving.revision:
            self._revision = self.carving.revision
            self._write_layers()

    def _write_positions(self) -> None:
        attributes.write(self.obj.data, "position", "POINT", self.carving.piece.positions)
        self.obj.data.update()

    def _write_layers(self) -> None:
        layers = self.carving.piece.mesh({}).layers
        writer.write_layers(self.obj.data, layers, self._record, overwrite=False)
        self.obj.data.update()

    def _put_back(self, saved: dict[str, Any]) -> None:
        data = self.obj.data
        for name, values in saved.items():
            if values is not None:
                attributes.write(data, name, WRITTEN[name], values)
            elif name in data.attributes and name not in self._record.kept:
                data.attributes.remove(data.attributes[name])
        data.update()

"""A Blender mesh as the core sees it: see `MeshView`."""

from typing import Any

import numpy as np

from ...core.arrays import Floats
from . import attributes, handwork
from .record import Record


class SceneSurface:
    def __init__(self, data: Any, record: Record) -> None:
        self.data, self.record, self.facts = data, record, record.facts

    def positions(self) -> Floats:
        return attributes.positions(self.data)

    def normals(self) -> Floats:
        normals = np.empty((len(self.data.vertices), 3), np.float32)
        self.data.vertex_normals.foreach_get("vector", normals.ravel())
        return normals

    def intact(self) -> bool:
        return handwork.has_same_faces(self.data, self.record)

    def corner_verts(self) -> Any:
        return attributes.read(self.data, ".corner_vert")

    def layer(self, name: str) -> Floats | None:
        attribute = self.data.attributes.get(name)
        is_usable = attribute and (attribute.domain, attribute.data_type) == ("POINT", "FLOAT")
        return attributes.read(self.data, name) if is_usable else None

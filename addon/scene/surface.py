"""A Blender mesh as the core sees it: see `core.mesh.Surface`."""

from typing import Any

from ...core.mesh import Floats
from . import attributes, handwork


class SceneSurface(handwork.SceneSurface):
    def corner_verts(self) -> Any:
        return attributes.read(self.data, ".corner_vert")

    def layer(self, name: str) -> Floats | None:
        attribute = self.data.attributes.get(name)
        is_usable = attribute and (attribute.domain, attribute.data_type) == ("POINT", "FLOAT")
        return attributes.read(self.data, name) if is_usable else None

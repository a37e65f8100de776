"""The mesh that every kind builds and the one writer puts into Blender.

Faces and layers are worked out on demand and carry keys, so that an edit which moves vertices
pays for neither the edges nor the UVs that it leaves alone.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import ShapewrightError
from .attribute_names import UV
from .polygons import Polygons
from .topology import Topology

Facts = Mapping[str, Any]  # each kind declares its own as a TypedDict


@dataclass(frozen=True)
class Attribute:
    """Values on a mesh: float32 of width 1, 2 (a UV) or 4 (a colour), int32 or bool.

    On the same topology, layers with the same key hold the same values.
    """

    domain: Literal["POINT", "EDGE", "FACE", "CORNER"]
    values: Callable[[], NDArray[Any]]
    key: str = ""

    @staticmethod
    def of(domain: Literal["POINT", "EDGE", "FACE", "CORNER"], values: NDArray[Any]) -> Attribute:
        return Attribute(domain, lambda: values)


@dataclass(frozen=True, eq=False)
class Mesh:
    """`positions` is (vertices, 3) float32 metres. Faces wind anticlockwise seen from outside.

    `facts` go into reports. One named after a setting that was left unset gives the value used.
    `parts` are for the kind's Blender side, such as the meshes of companion objects.
    """

    positions: Floats
    topology: Topology
    layers: dict[str, Attribute] = field(default_factory=dict)
    facts: Facts = field(default_factory=dict)
    smooth: bool = True
    solid: bool = False
    parts: dict[str, Any] = field(default_factory=dict)

    @property
    def uvs(self) -> Floats:
        """(corners, 2), in the order of `topology.corner_verts()`."""
        return self.layers[UV].values()

    def report(self) -> Facts:
        return {"vertices": len(self.positions), "faces": self.topology.face_count, **self.facts}

    def triangles(self) -> Ints:
        """(triangles, 3) vertex numbers: each face as a fan from its first corner."""
        corners, starts = self.topology.corner_verts(), self.topology.face_starts()
        return Polygons(corners, np.concatenate([starts, [len(corners)]])).fans()[0]


class MeshView(Protocol):
    """A mesh as it now stands in the scene, sculpting included."""

    @property
    def facts(self) -> Facts: ...

    def positions(self) -> Floats: ...

    def normals(self) -> Floats: ...

    def corner_verts(self) -> Ints: ...

    def layer(self, name: str) -> Floats | None:
        """A number for each vertex, if the mesh has such a layer."""
        ...

    def intact(self) -> bool:
        """Whether the vertices are still those that were built, in order, wherever they lie."""
        ...


def require_resolved(detail: float, reach: float, cause: str) -> None:
    """Refuse a shape whose finest detail float32 would collapse, this far from the origin."""
    if detail < reach * 2.0**-21 or detail < 1e-9:
        raise ShapewrightError(
            f"{cause}: detail of {detail:.3g} m cannot be stored {reach:.3g} m from the origin."
        )

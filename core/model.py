"""A textured triangle mesh, as a file for another program holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from .arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Material:
    name: str
    colour: tuple[float, ...] = (0.8, 0.8, 0.8)  # linear
    opacity: float = 1
    roughness: float = 0.9
    specular: float = 0.5
    is_double_sided: bool = False
    # Paths, by "colour", "normal" and "orm": occlusion, roughness and metalness in R, G and B.
    textures: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Model:
    """Z is up. UVs, normals and tangents are for each vertex. A normal map needs all three."""

    name: str
    positions: Floats
    triangles: Ints
    material: Material | None = None
    uvs: Floats | None = None
    normals: Floats | None = None
    location: tuple[float, ...] = (0, 0, 0)
    rotation: tuple[float, ...] = (0, 0, 0)  # degrees
    scale: tuple[float, ...] = (1, 1, 1)
    tangents: Floats | None = None

    def proxy(self) -> "Model":
        """For Blender's glTF exporter, which is slow to find shared vertices: one triangle in place
        of a normal-mapped mesh, until `Gltf.put_model`."""
        if self.tangents is None:
            return self
        corners, one = np.eye(3, dtype=np.float32), np.array([[0, 1, 2]])
        return replace(self, positions=corners, triangles=one, uvs=corners[:, :2], normals=None)

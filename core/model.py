"""A textured triangle mesh, as a file for another program holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
    """Z is up. UVs and normals are for each vertex."""

    name: str
    positions: Floats
    triangles: Ints
    material: Material | None = None
    uvs: Floats | None = None
    normals: Floats | None = None
    location: tuple[float, ...] = (0, 0, 0)
    rotation: tuple[float, ...] = (0, 0, 0)  # degrees
    scale: tuple[float, ...] = (1, 1, 1)

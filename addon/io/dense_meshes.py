"""Large plain meshes as GLB and PLY, from whole arrays.

Blender's exporters take seconds to find which corners share a vertex, even where all of them do.
"""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Floats, Ints
from ...core.colour import to_srgb
from ...core.geometry.attribute_names import MATERIAL, SHARP_EDGE
from ...core.io.glb import Gltf, vertex_layers
from ..bpy_types import Object, new_object
from ..live import attributes, companions

MIN_FACES = 100_000


def is_dense(obj: Object) -> bool:
    """Whether it is large, and is just the faces that its mesh holds."""
    if obj.type != "MESH" or len(obj.data.polygons) < MIN_FACES or obj.instance_type != "NONE":
        return False
    data = obj.data
    colours = [(each.domain, each.data_type) for each in data.color_attributes]
    if obj.modifiers or data.shape_keys or colours not in ([], [("POINT", "FLOAT_COLOR")]):
        return False
    is_used = np.zeros(len(data.edges), bool)
    is_used[attributes.read(data, ".corner_edge")] = True
    return bool(is_used.all())


def _colours(data: Any) -> Floats | None:
    return attributes.read(data, data.color_attributes[0].name) if data.color_attributes else None


def write_ply(obj: Object, path: str, scale: float) -> None:
    """In the layout of Blender's exporter: positions, sRGB colours, then the other numbers."""
    data = obj.data
    (positions,) = attributes.world_points([obj])
    positions *= scale
    columns = [("float", name, each) for name, each in zip("xyz", positions.T, strict=True)]
    if (colours := _colours(data)) is not None:
        colours[:, :3] = to_srgb(colours[:, :3])
        channels = zip(
            ("red", "green", "blue", "alpha"), colours.clip(0, 1).T * 255 + 0.5, strict=True
        )
        columns += [("uchar", name, each) for name, each in channels]
    for each in data.attributes:
        is_named = each.name.isascii() and each.name.isidentifier()
        is_new = each.name not in (name for _, name, _ in columns)
        if (each.domain, each.data_type) == ("POINT", "FLOAT") and is_named and is_new:
            columns.append(("float", each.name, attributes.read(data, each.name)))
    types = {"float": "<f4", "uchar": "u1"}
    vertices = np.empty(len(positions), [(name, types[kind]) for kind, name, _ in columns])
    for _, name, values in columns:
        vertices[name] = values
    triangles = attributes.triangles(data)
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<u4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(vertices)}",
        *(f"property {kind} {name}" for kind, name, _ in columns),
        f"element face {len(faces)}",
        "property list uchar uint vertex_indices",
        "end_header\n",
    ]
    with open(path, "wb") as file:
        file.writelines(["\n".join(header).encode(), vertices.data, faces.data])


@dataclass(frozen=True)
class Proxy:
    """One triangle that Blender's glTF exporter writes in a mesh's place, with its material."""

    original: Object
    obj: Object
    uvs: Floats | None

    @staticmethod
    def of(obj: Object, cleanup: ExitStack) -> "Proxy | None":
        """None where the mesh has seams, or several materials, or may move."""
        data = obj.data
        if obj.animation_data or obj.constraints or obj.parent or not is_dense(obj):
            return None
        splits = (attributes.read(data, name) for name in (MATERIAL, SHARP_EDGE, "sharp_face"))
        if data.has_custom_normals or any(each is not None and each.any() for each in splits):
            return None
        uvs = _vertex_uvs(data)
        if data.uv_layers and uvs is None:
            return None
        small: Any = bpy.data.meshes.new("Proxy")
        small.from_pydata(np.eye(3).tolist(), [], [range(3)])
        for layer in data.uv_layers:
            small.uv_layers.new(name=layer.name)
        for layer in data.color_attributes:
            small.color_attributes.new(layer.name, layer.data_type, layer.domain)
            small.attributes.active_color_name = small.attributes.default_color_name = layer.name
        for slot in obj.material_slots[:1]:
            small.materials.append(slot.material)
        made = new_object("Proxy", small)
        made.matrix_world = obj.matrix_world
        cleanup.callback(companions.remove, [made])
        return Proxy(obj, made, uvs)

    def fill(self, gltf: Gltf) -> None:
        """Put the mesh itself into the file."""
        data = self.original.data
        normals = np.empty((len(data.vertices), 3), np.float32)
        data.vertex_normals.foreach_get("vector", normals.ravel())
        layers = vertex_layers(attributes.positions(data), normals, self.uvs)
        if (colours := _colours(data)) is not None:
            # Where the material takes no colours, the exporter writes white ones first.
            is_second = "COLOR_1" in gltf.primitive(self.obj.name)["attributes"]
            layers |= {
                "COLOR_0": np.ones_like(colours) if is_second else colours,
                "COLOR_1": colours,
            }
        gltf.replace_geometry(self.obj.name, layers, attributes.triangles(data))
        gltf.rename(self.obj.name, self.original.name, data.name)


def _vertex_uvs(data: Any) -> Floats | None:
    """Those of its one UV map, if that has no seam."""
    if len(data.uv_layers) != 1:
        return None
    read: Any = attributes.read
    corners: Ints = read(data, ".corner_vert")
    pairs = read(data, data.uv_layers[0].name).view(np.uint64).ravel()
    uvs = np.zeros(len(data.vertices), np.uint64)
    uvs[corners] = pairs
    return uvs.view(np.float32).reshape(-1, 2) if np.array_equal(uvs[corners], pairs) else None

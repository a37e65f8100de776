"""Changes to a glTF file that Blender's exporter has written."""

import json
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..model import Model

COMPONENTS: dict[int, Any] = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
UNSIGNED_INT, ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER = 5125, 34962, 34963
WIDTHS = {"VEC2": 2, "VEC3": 3, "VEC4": 4}


@dataclass
class Gltf:
    document: dict[str, Any]
    views: list[Any]  # the bytes of each buffer view
    is_binary: bool

    @staticmethod
    def read(path: str) -> "Gltf":
        data = memoryview(Path(path).read_bytes())
        if is_binary := data[:4] == b"glTF":
            end = 20 + int.from_bytes(data[12:16], "little")
            document, buffer = json.loads(bytes(data[20:end])), data[end + 8 :]
        else:
            document = json.loads(bytes(data))
            buffer = _buffer_file(path, document).read_bytes() if "buffers" in document else b""
        views = document.get("bufferViews", ())
        starts = (view.get("byteOffset", 0) for view in views)
        return Gltf(
            document,
            [buffer[at : at + view["byteLength"]] for at, view in zip(starts, views, strict=True)],
            is_binary,
        )

    def write(self, path: str) -> None:
        chunks, length = [], 0
        for index, data in enumerate(self.views):
            self.document["bufferViews"][index] |= {"byteOffset": length, "byteLength": len(data)}
            chunks += [data, bytes(-len(data) % 4)]
            length += len(data) + len(chunks[-1])
        if chunks:
            self.document["buffers"][0]["byteLength"] = length
        text = json.dumps(self.document, separators=(",", ":")).encode()
        if not self.is_binary:
            Path(path).write_bytes(text)
            if chunks:
                _buffer_file(path, self.document).write_bytes(b"".join(chunks))
            return
        if chunks:
            chunks.insert(0, struct.pack("<I4s", length, b"BIN"))
        text += b" " * (-len(text) % 4)
        total = 20 + len(text) + sum(map(len, chunks))
        with open(path, "wb") as file:
            file.write(struct.pack("<4s3I4s", b"glTF", 2, total, len(text), b"JSON"))
            file.writelines([text, *chunks])

    def scale(self, factor: float) -> None:
        nodes = self.document["nodes"]
        for scene in self.document["scenes"]:
            nodes.append({"name": "Metres", "scale": [factor] * 3, "children": scene["nodes"]})
            scene["nodes"] = [len(nodes) - 1]

    def _node(self, name: str) -> dict[str, Any]:
        return next(each for each in self.document["nodes"] if each.get("name") == name)

    def primitive(self, node: str) -> dict[str, Any]:
        (only,) = self.document["meshes"][self._node(node)["mesh"]]["primitives"]
        return only

    def rename(self, node: str, name: str, mesh_name: str) -> None:
        self.document["meshes"][self._node(node)["mesh"]]["name"] = mesh_name
        self._node(node)["name"] = name

    def put_model(self, node: str, model: Model) -> None:
        """In place of its proxy, if it has one."""
        if model.tangents is None:
            return
        layers = vertex_layers(model.positions, model.normals, model.uvs)
        layers["TANGENT"] = np.pad(_y_up(model.tangents), ((0, 0), (0, 1)), constant_values=1)
        self.replace_geometry(node, layers, model.triangles)

    def replace_geometry(
        self, node: str, attributes: Mapping[str, NDArray[Any]], triangles: NDArray[Any]
    ) -> None:
        """Give a node's one primitive other vertices, of the same types."""
        primitive = self.primitive(node)
        for name, index in primitive["attributes"].items():
            accessor = dict(self.document["accessors"][index])
            values = attributes[name][:, : WIDTHS[accessor["type"]]]
            element = COMPONENTS[accessor["componentType"]]
            if accessor.get("normalized"):
                values = values.clip(0, 1) * np.iinfo(element).max + 0.5
            if "min" in accessor:
                accessor["min"] = [float(column.min()) for column in values.T]
                accessor["max"] = [float(column.max()) for column in values.T]
            values = np.ascontiguousarray(values, element)
            primitive["attributes"][name] = self._added(accessor, values, ARRAY_BUFFER)
        indices = {"componentType": UNSIGNED_INT, "type": "SCALAR"}
        corners = np.ascontiguousarray(triangles, np.int32).ravel()
        primitive["indices"] = self._added(indices, corners, ELEMENT_ARRAY_BUFFER)

    def _added(self, accessor: dict[str, Any], values: NDArray[Any], target: int) -> int:
        """A new accessor, as an old one may be another primitive's too."""
        accessors = self.document["accessors"]
        accessors.append(accessor | {"bufferView": len(self.views), "count": len(values)})
        self.document["bufferViews"].append({"buffer": 0, "target": target})
        self.views.append(values.reshape(-1).view(np.uint8).data)
        return len(accessors) - 1


def vertex_layers(
    positions: Floats, normals: Floats | None, uvs: Floats | None
) -> dict[str, Floats]:
    """Blender's, as glTF has them: Y is up, and V runs down."""
    layers = {"POSITION": _y_up(positions)}
    if normals is not None:
        layers["NORMAL"] = _y_up(normals)
    if uvs is not None:
        layers["TEXCOORD_0"] = uvs * np.float32([1, -1]) + np.float32([0, 1])
    return layers


def _y_up(vectors: Floats) -> Floats:
    x, y, z = vectors.T
    return np.stack([x, z, -y], axis=1)


def _buffer_file(path: str, document: Mapping[str, Any]) -> Path:
    return Path(path).with_name(unquote(document["buffers"][0]["uri"]))

"""The one place where a core mesh goes into Blender. It notes all that it writes in the record."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.geometry.attribute_names import COLOUR, NORMAL, SHARP_EDGE, UV
from ...core.geometry.mesh import Attribute, Mesh
from ...core.geometry.topology import RegularTopology, Topology
from .. import versions
from . import attributes, handwork
from .record import Record

STORED_TYPES = {"f": np.float32, "i": np.int32, "u": np.int32}  # by numpy's kind of number


def write_whole(data: Any, mesh: Mesh, record: Record) -> None:
    """Replace the faces and every layer. Materials stay, and so does the user's shading."""
    keeps_shading = mesh.smooth == record.smooth and len(data.polygons)
    smooth = handwork.is_smooth(data) if keeps_shading else None
    data.clear_geometry()
    record.checksums, record.keys, record.normals = {}, {}, []
    if len(mesh.positions):
        _write_geometry(data, mesh, record)
        if not (mesh.smooth if smooth is None else smooth):
            # Mesh.shade_flat is a Python loop over the faces.
            attributes.write(data, "sharp_face", "FACE", np.ones(len(data.polygons), bool))
        write_layers(data, _wanted_layers(data, mesh), record, overwrite=True)
    record.topology, record.smooth = mesh.topology.key, mesh.smooth
    record.counts = attributes.counts(data)
    data.update()


def adopt_faces(data: Any, topology: Topology, record: Record) -> None:
    """Note smooth faces of this topology that Blender has made itself."""
    record.topology, record.smooth, record.counts = topology.key, True, attributes.counts(data)
    record.checksums[".corner_vert"] = attributes.digest(".corner_vert", topology.corner_verts())


def _wanted_layers(data: Any, mesh: Mesh) -> dict[str, Attribute]:
    """Custom normals would hide the flat shading that a user has chosen."""
    if NORMAL in mesh.layers and handwork.is_smooth(data) is not True:
        return {name: layer for name, layer in mesh.layers.items() if name != NORMAL}
    return mesh.layers


def _write_geometry(data: Any, mesh: Mesh, record: Record) -> None:
    topology = mesh.topology
    data.vertices.add(len(mesh.positions))
    _write(data, "position", "POINT", mesh.positions, record)
    if topology.face_count:
        corners = topology.corner_verts()
        data.loops.add(len(corners))
        _write(data, ".corner_vert", "CORNER", corners, record)
        del corners  # so that the next array can take its memory
        data.polygons.add(topology.face_count)
        data.polygons.foreach_set("loop_start", topology.face_starts())
    if isinstance(topology, RegularTopology):
        edges = topology.edge_verts()
        data.edges.add(len(edges))
        attributes.write(data, ".edge_verts", "EDGE", edges)
        del edges
        if topology.face_count:
            attributes.write(data, ".corner_edge", "CORNER", topology.corner_edges())
    else:
        data.update(calc_edges=True)


def write_changes(data: Any, mesh: Mesh, record: Record, overwrite: bool) -> None:
    """Write a mesh of the same topology, leaving all other layers as they are."""
    layers = _wanted_layers(data, mesh)
    had_ours = bool(record.normals) and not handwork.has_own_normals(data, record)
    if had_ours and NORMAL in data.attributes:  # packed by an older Blender
        data.attributes.remove(data.attributes[NORMAL])
    if len(mesh.positions):
        _write(data, "position", "POINT", mesh.positions, record)
        write_layers(data, layers, record, overwrite)
        if had_ours and not versions.HAS_FREE_NORMALS:
            # Zeros stand for the usual normals.
            normals = layers[NORMAL].values() if NORMAL in layers else 0 * mesh.positions
            _write_packed_normals(data, normals, record)
    for name in record.keys.keys() - layers.keys():
        if name in data.attributes and not handwork.is_edited(data, record, name):
            data.attributes.remove(data.attributes[name])
        del record.keys[name], record.checksums[name]
    data.update()


def write_positions(data: Any, positions: NDArray[Any], record: Record) -> None:
    _write(data, "position", "POINT", positions, record)
    data.update()


def write_layers(
    data: Any, layers: Mapping[str, Attribute], record: Record, overwrite: bool
) -> None:
    """Write the layers that have changed, but for any that the user has edited by hand."""
    record.kept = []
    for name, layer in layers.items():
        if layer.key and layer.key == record.keys.get(name) and not overwrite:
            continue
        if name == NORMAL and not versions.HAS_FREE_NORMALS:
            if overwrite or not data.has_custom_normals:
                _write_packed_normals(data, layer.values(), record)
            continue
        if not overwrite and attributes.current_digest(data, name) not in (
            0,
            record.checksums.get(name),
        ):
            record.kept.append(name)
            continue
        _write(data, name, layer.domain, layer.values(), record)
        record.keys[name] = layer.key
    if UV in layers and data.uv_layers.active is None:
        data.uv_layers.active = data.uv_layers[UV]
        data.uv_layers[UV].active_render = True
    if COLOUR in layers and not data.attributes.active_color_name:
        data.attributes.active_color_name = data.attributes.default_color_name = COLOUR


def _write_packed_normals(data: Any, normals: NDArray[Any], record: Record) -> None:
    before = attributes.current_digest(data, SHARP_EDGE)
    data.update()
    if len(normals) == len(data.vertices):
        data.normals_split_custom_set_from_vertices(normals)
    else:
        data.normals_split_custom_set(normals)
    record.normals = handwork.sum_of_normals(data)
    if before == record.checksums.get(SHARP_EDGE, 0):  # Blender may mark edges as it packs them
        record.checksums[SHARP_EDGE] = attributes.current_digest(data, SHARP_EDGE)


def _write(data: Any, name: str, domain: str, values: NDArray[Any], record: Record) -> None:
    values = values.astype(STORED_TYPES.get(values.dtype.kind, values.dtype), copy=False)
    attributes.write(data, name, domain, values)
    record.checksums[name] = attributes.digest(name, values)

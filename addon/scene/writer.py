"""The one place where a core mesh goes into Blender. It notes all that it writes in the record."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.layer_names import COLOUR, UV
from ...core.mesh import Layer, Mesh
from ...core.topology import RegularTopology
from . import attributes, handwork
from .record import Record


def write_whole(data: Any, mesh: Mesh, record: Record) -> None:
    """Replace the faces and every layer. Materials stay, and so does the user's shading."""
    keeps_shading = mesh.smooth == record.smooth and len(data.polygons)
    smooth = handwork.is_smooth(data) if keeps_shading else None
    data.clear_geometry()
    record.checksums, record.keys = {}, {}
    if len(mesh.positions):
        _write_geometry(data, mesh, record)
        write_layers(data, mesh.layers, record, overwrite=True)
        if not (mesh.smooth if smooth is None else smooth):
            # Mesh.shade_flat is a Python loop over the faces.
            attributes.write(data, "sharp_face", "FACE", np.ones(len(data.polygons), bool))
    record.topology, record.smooth = mesh.topology.key, mesh.smooth
    record.counts = attributes.counts(data)
    data.update()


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
    if len(mesh.positions):
        _write(data, "position", "POINT", mesh.positions, record)
        write_layers(data, mesh.layers, record, overwrite)
    for name in record.keys.keys() - mesh.layers.keys():
        if name in data.attributes and not handwork.is_edited(data, record, name):
            data.attributes.remove(data.attributes[name])
        del record.keys[name], record.checksums[name]
    data.update()


def write_layers(data: Any, layers: Mapping[str, Layer], record: Record, overwrite: bool) -> None:
    """Write the layers that have changed, but for any that the user has edited by hand."""
    record.kept = []
    for name, layer in layers.items():
        if layer.key and layer.key == record.keys.get(name) and not overwrite:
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


def _write(data: Any, name: str, domain: str, values: NDArray[Any], record: Record) -> None:
    attributes.write(data, name, domain, values)
    record.checksums[name] = attributes.digest(name, values)

"""New meshes, which share their faces with the last large one of the same topology.

Blender shares the arrays of a mesh with its copies, so a copy costs neither time nor memory. The
template has no user: it is never saved, and may be purged or undone at any time.
"""

from typing import Any

import bpy

from ...core.geometry.attribute_names import COLOUR, NORMAL
from ...core.geometry.mesh import Mesh
from ...core.geometry.topology import RegularTopology
from . import writer
from .record import Record

NAME = ".Shapewright Template"  # the dot keeps it out of Blender's lists
FACES = range(100_000, 5_000_000)  # fewer are quick to write, and more are too large to keep


def new_mesh(name: str, mesh: Mesh) -> tuple[Any, Record]:
    meshes: Any = bpy.data.meshes
    topology, template = mesh.topology, meshes.get((NAME, None))
    is_shared = (
        isinstance(topology, RegularTopology)
        and topology.face_count in FACES
        and NORMAL not in mesh.layers
    )
    keys = {name: layer.key for name, layer in mesh.layers.items() if layer.key}
    if is_shared and template and not template.users:
        record = Record.of(template)
        if (record.topology, record.smooth, record.keys) == (topology.key, mesh.smooth, keys):
            data = template.copy()
            data.name = name
            writer.write_changes(data, mesh, record, overwrite=False)
            return data, record
        meshes.remove(template)
        template = None
    data, record = meshes.new(name), Record()
    try:
        writer.write_whole(data, mesh, record)
    except BaseException:
        meshes.remove(data)
        raise
    if is_shared and template is None:
        _keep(data, record, keys)
    return data, record


def _keep(data: Any, record: Record, keys: dict[str, str]) -> None:
    """With only the layers that follow from the topology."""
    template = data.copy()
    template.name = NAME
    varying = record.keys.keys() - keys.keys()
    if COLOUR in varying:
        template.attributes.active_color_name = template.attributes.default_color_name = ""
    for name in varying:
        template.attributes.remove(template.attributes[name])
    checksums = {name: each for name, each in record.checksums.items() if name not in varying}
    Record(**vars(record) | {"keys": keys, "checksums": checksums}).store(template)

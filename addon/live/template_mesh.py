"""New meshes, which share their faces with the last large one of the same topology.

Blender shares the arrays of a mesh with its copies, so a copy costs neither time nor memory. The
template has no user: it is never saved, and may be purged or undone at any time.
"""

from dataclasses import replace
from typing import Any

import bpy

from ...core.geometry.attribute_names import NORMAL
from ...core.geometry.mesh import Mesh
from ...core.geometry.topology import Grid, RegularTopology
from . import native_grid, tracker, writer
from .record import Record

NAME = ".Shapewright Template"  # the dot keeps it out of Blender's lists
FACES = range(100_000, 5_000_000)  # fewer are quick to write, and more are too large to keep


def new_mesh(name: str, mesh: Mesh) -> tuple[Any, Record]:
    meshes: Any = bpy.data.meshes
    topology = mesh.topology
    is_shared = (
        isinstance(topology, RegularTopology)
        and topology.face_count in FACES
        and NORMAL not in mesh.layers
    )
    data = _template(mesh).copy() if is_shared else meshes.new(name)
    data.name, record = name, Record.of(data)
    try:
        if is_shared:
            writer.write_changes(data, mesh, record, overwrite=False)
        else:
            writer.write_whole(data, mesh, record)
    except BaseException:
        meshes.remove(data)
        raise
    return data, record


def _template(mesh: Mesh) -> Any:
    """With only the layers that follow from the topology."""
    meshes: Any = bpy.data.meshes
    topology = mesh.topology
    layers = {name: layer for name, layer in mesh.layers.items() if layer.key}
    wanted = (topology.key, mesh.smooth, {name: layer.key for name, layer in layers.items()})
    if (template := meshes.get((NAME, None))) and not template.users:
        record = Record.of(template)
        if (record.topology, record.smooth, record.keys) == wanted:
            return template
        meshes.remove(template)
    elif template:  # a user has taken it
        template.name = "Mesh"
    record, may_evaluate = Record(), not tracker.is_reporting()
    if isinstance(topology, Grid) and not topology.triangles and mesh.smooth and may_evaluate:
        template = native_grid.new_mesh(topology)
        template.name = NAME
        writer.adopt_faces(template, topology, record)
        writer.write_layers(template, layers, record, overwrite=True)
    else:
        template = meshes.new(NAME)
        writer.write_whole(template, replace(mesh, layers=layers), record)
    record.store(template)
    return template

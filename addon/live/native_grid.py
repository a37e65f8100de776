"""A grid's faces from Blender's own Grid node, which fills its arrays on every core.

Python can only copy into arrays that Blender has first cleared, which takes three times as long.
"""

from contextlib import ExitStack
from typing import Any

import bpy

from ...core.geometry.topology import Grid
from ..bpy_types import new_object
from ..nodes.tree import Tree
from . import tracker

NAME = ".Shapewright Grid"


def new_mesh(grid: Grid) -> Any:
    """Smooth quads with the vertex, face and corner numbers of `grid`, yet to be positioned."""
    data: Any = bpy.data
    with ExitStack() as cleanup:
        scene, empty = data.scenes.new(NAME), data.meshes.new(NAME)
        obj, nodes = new_object(NAME, empty), data.node_groups.new(NAME, "GeometryNodeTree")
        cleanup.callback(data.batch_remove, [obj, empty, nodes, scene])
        out = nodes.interface.new_socket("Mesh", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        tree = Tree(nodes)
        # It numbers along Y first. Swapping the axes mirrors the faces, so they are flipped back.
        counts = {"Vertices X": grid.rows + 1, "Vertices Y": grid.columns + 1}
        mirrored = tree.node("GeometryNodeMeshGrid", counts)["Mesh"]
        flipped = tree.node("GeometryNodeFlipFaces", {"Mesh": mirrored})["Mesh"]
        tree.node("NodeGroupOutput", {out.identifier: flipped})
        obj.modifiers.new(NAME, "NODES").node_group = nodes
        scene.collection.objects.link(obj)
        with tracker.muted():
            scene.view_layers[0].update()
        made = data.meshes.new_from_object(obj.evaluated_get(scene.view_layers[0].depsgraph))
    made.materials.clear()
    made.attributes.remove(made.attributes["sharp_face"])
    return made

"""Geometry Nodes versions of the same jobs."""

from typing import Any

import bpy

from shapewright.addon.nodes import groups, modifiers
from shapewright.addon.nodes.tree import Tree


def _grid(tree: Tree, side: Any) -> Any:
    grid = tree.node(
        "GeometryNodeMeshGrid", {"Size X": 2, "Size Y": 2, "Vertices X": side, "Vertices Y": side}
    )
    stored = {"Geometry": grid["Mesh"], "Name": "UVMap", "Value": grid["UV Map"]}
    return tree.node("GeometryNodeStoreNamedAttribute", stored, data_type="FLOAT2", domain="CORNER")


def _terrain(tree: Tree, given: dict[str, Any]) -> Any:
    place = {
        "Vector": tree.node("GeometryNodeInputPosition")["Position"],
        "Vector_001": given["Seed"],
    }
    shifted = tree.node("ShaderNodeVectorMath", place, operation="ADD")["Vector"]
    noise = tree.node("ShaderNodeTexNoise", {"Vector": shifted, "Detail": 7}, noise_dimensions="2D")
    up = tree.node("ShaderNodeCombineXYZ", {"Z": noise["Fac"]})["Vector"]
    return tree.node("GeometryNodeSetPosition", _grid(tree, given["Side"]) | {"Offset": up})


def node_group(name: str) -> Any:
    """A grid with UVs, as "sheet"; as "terrain", raised by eight octaves of 2D noise."""
    body = _terrain if name == "terrain" else lambda tree, given: _grid(tree, given["Side"])
    inputs = {"Geometry": "Geometry", "Side": "Int", "Seed": "Float"}
    return groups.group(f"Peer {name}", "GeometryNodeTree", inputs, {"Geometry": "Geometry"}, body)


def add(name: str, side: int) -> Any:
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    bpy.context.collection.objects.link(obj)
    modifiers.ensure(obj, node_group(name), {"Side": side})
    return obj

"""Copy nodes from one tree into another, which Blender offers only through its clipboard."""

from contextlib import suppress
from typing import Any

import bpy

from .tree import Tree


def copy_nodes(source: Any, tree: Tree) -> dict[Any, Any]:
    """Each of the source's nodes and its copy, linked alike. Frames and outputs are left out."""
    wanted = (node for node in source.nodes if node.type not in ("FRAME", "OUTPUT_MATERIAL"))
    copies = {node: tree.nodes.new(node.bl_idname) for node in wanted}
    for node, copy in copies.items():
        if getattr(node, "paired_output", None):
            copy.pair_with_output(copies[node.paired_output])
        _copy_options(node, copy)
    for node in copies:
        for socket in (*node.inputs, *node.outputs):
            if hasattr(socket, "default_value"):
                with suppress(StopIteration, TypeError):  # a reroute has no type until it is linked
                    twin(socket, copies).default_value = socket.default_value
    for link in source.links:
        if link.to_node in copies and not link.is_muted:
            tree.links.new(twin(link.from_socket, copies), twin(link.to_socket, copies))
    return copies


def twin(socket: Any, copies: dict[Any, Any]) -> Any:
    copy = copies[socket.node]
    sockets = copy.outputs if socket.is_output else copy.inputs
    return next(each for each in sockets if each.identifier == socket.identifier)


def _copy_options(node: Any, copy: Any) -> None:
    common = set(bpy.types.Node.bl_rna.properties.keys()) - {"mute", "label"}
    for each in node.bl_rna.properties:
        if not each.is_readonly and each.identifier not in common:
            setattr(copy, each.identifier, getattr(node, each.identifier))
    if hasattr(node, "repeat_items"):
        copy.repeat_items.clear()
        for item in node.repeat_items:
            copy.repeat_items.new(item.socket_type, item.name)
    if ramp := getattr(node, "color_ramp", None):
        stops = copy.color_ramp.elements
        copy.color_ramp.interpolation, copy.color_ramp.color_mode = (
            ramp.interpolation,
            ramp.color_mode,
        )
        stops.remove(stops[1])
        for index, stop in enumerate(ramp.elements):
            made = stops.new(stop.position) if index else stops[0]
            made.position, made.color = stop.position, stop.color
    if mapping := getattr(node, "mapping", None):
        for curve, other in zip(mapping.curves, copy.mapping.curves, strict=True):
            for index, point in enumerate(curve.points):
                made = other.points[index] if index < 2 else other.points.new(*point.location)
                made.location, made.handle_type = point.location, point.handle_type
        copy.mapping.update()

"""Node groups, made once for each file."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import bpy

from . import ownership
from .tree import Tree

# By name: a socket's type, such as "Float", "Vector" or "Geometry", or that and its default.
Sockets = Mapping[str, str | tuple[str, Any]]
# EEVEE numbers a shader's sockets with 16 bits and crashes past 32,767. This leaves room for haze.
MOST_SOCKETS = 28_000


def group(
    name: str,
    tree_type: Any,
    inputs: Sockets,
    outputs: Sockets,
    body: Callable[[Tree, dict[str, Any]], Mapping[str, Any]],
) -> Any:
    """The group of this name, made from `body` if the file lacks it. Sockets go by name."""
    wanted = {"INPUT": inputs, "OUTPUT": outputs}

    def build(made: Any) -> None:
        tree = Tree(made)
        for direction, sockets in wanted.items():
            _declare(made, direction, sockets)
        given = {socket.name: socket for socket in tree.node("NodeGroupInput").values()}
        tree.node("NodeGroupOutput", _by_identifier(made, "OUTPUT", body(tree, given)))
        tree.arrange()

    def lacks_sockets(found: Any) -> bool:
        return any(wanted[way].keys() - identifiers(found, way).keys() for way in wanted)

    groups = bpy.data.node_groups
    return ownership.shared(groups, name, lambda: groups.new(name, tree_type), build, lacks_sockets)


def _declare(node_group: Any, direction: str, sockets: Sockets) -> None:
    """Sockets that are there already stay, and with them the values that users gave."""
    interface, present = node_group.interface, identifiers(node_group, direction)
    for item in list(interface.items_tree):
        if item.item_type == "SOCKET" and item.in_out == direction and item.name not in sockets:
            interface.remove(item)
    for label, spec in sockets.items():
        if label not in present:
            socket_type, default = (spec, None) if isinstance(spec, str) else spec
            socket = interface.new_socket(
                label, in_out=direction, socket_type=f"NodeSocket{socket_type}"
            )
            if default is not None:
                socket.default_value = default


def call(tree: Tree, node_group: Any, inputs: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Add a node that runs a group, with inputs and outputs by name."""
    node_type = node_group.bl_idname.replace("Tree", "Group")
    outputs = tree.node(
        node_type, _by_identifier(node_group, "INPUT", inputs), node_tree=node_group
    )
    return {socket.name: socket for socket in outputs.values()}


def repeat(
    tree: Tree,
    count: Any,
    starts: list[Any],
    step: Callable[..., list[Any]],
    item_type: str = "FLOAT",
) -> list[Any]:
    """A repeat zone that carries some values of one type. Shaders have them from Blender 5."""
    first = tree.nodes.new("GeometryNodeRepeatInput")
    last = tree.nodes.new("GeometryNodeRepeatOutput")
    first.pair_with_output(last)
    last.repeat_items.clear()
    names = [last.repeat_items.new(item_type, "Value").name for _ in starts]
    tree.feed(first.inputs[0], count)
    ends = step(*(first.outputs[name] for name in names))
    for name, start, end in zip(names, starts, ends, strict=True):
        tree.feed(first.inputs[name], start)
        tree.feed(last.inputs[name], end)
    return [last.outputs[name] for name in names]


def unrolled_sockets(node_tree: Any) -> int:
    """At most how many sockets EEVEE numbers, once it has put each group's nodes in its place."""

    @cache
    def within(tree: Any) -> int:
        return sum(map(of, tree.nodes))

    def of(node: Any) -> int:
        if node.type == "GROUP_INPUT":
            return 0
        unlinked = sum(not socket.is_linked for socket in node.inputs)
        return unlinked + (within(node.node_tree) if node.type == "GROUP" else len(node.outputs))

    return within(node_tree)


def identifiers(node_group: Any, direction: str = "INPUT") -> dict[str, str]:
    return {
        item.name: item.identifier
        for item in node_group.interface.items_tree
        if item.item_type == "SOCKET" and item.in_out == direction
    }


def _by_identifier(node_group: Any, direction: str, values: Mapping[str, Any]) -> dict[str, Any]:
    known = identifiers(node_group, direction)
    return {known[name]: value for name, value in values.items()}

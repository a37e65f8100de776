"""Node groups, made once for each file, and the modifiers and drivers that feed them."""

from collections.abc import Callable, Mapping
from typing import Any

import bpy

from .. import versions
from . import TAG, Tree

# By name: a socket's type, such as "Float", "Vector" or "Geometry", or that and its default.
Sockets = Mapping[str, str | tuple[str, Any]]


def group(
    name: str,
    tree_type: Any,
    inputs: Sockets,
    outputs: Sockets,
    body: Callable[[Tree, dict[str, Any]], Mapping[str, Any]],
) -> Any:
    """The group of this name, made from `body` if the file lacks it. `body` goes by socket names.

    An existing group is never rebuilt, since that would wipe the values that users gave it.
    """
    for existing in bpy.data.node_groups:
        if existing.get(TAG) == name and existing.library is None:
            return existing
    made: Any = bpy.data.node_groups.new(name, tree_type)
    made[TAG] = name
    for direction, sockets in (("INPUT", inputs), ("OUTPUT", outputs)):
        for label, spec in sockets.items():
            socket_type, default = (spec, None) if isinstance(spec, str) else spec
            socket = made.interface.new_socket(
                label, in_out=direction, socket_type=f"NodeSocket{socket_type}"
            )
            if default is not None:
                socket.default_value = default
    tree = Tree(made)
    given = {socket.name: socket for socket in tree.node("NodeGroupInput").values()}
    tree.node("NodeGroupOutput", _by_identifier(made, "OUTPUT", body(tree, given)))
    tree.arrange()
    return made


def call(tree: Tree, node_group: Any, inputs: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Add a node that runs a group, with inputs and outputs by name."""
    node_type = node_group.bl_idname.replace("Tree", "Group")
    outputs = tree.node(
        node_type, _by_identifier(node_group, "INPUT", inputs), node_tree=node_group
    )
    return {socket.name: socket for socket in outputs.values()}


def repeat(tree: Tree, count: int, start: Any, step: Callable[[Any], Any]) -> Any:
    """A repeat zone that carries one number. Shaders have them from Blender 5."""
    first = tree.nodes.new("GeometryNodeRepeatInput")
    last = tree.nodes.new("GeometryNodeRepeatOutput")
    first.pair_with_output(last)
    last.repeat_items.clear()
    last.repeat_items.new("FLOAT", "Value")
    first.inputs[0].default_value = count
    tree.feed(first.inputs["Value"], start)
    tree.feed(last.inputs["Value"], step(first.outputs["Value"]))
    return last.outputs["Value"]


def find_modifier(obj: Any, name: str) -> Any:
    """The modifier that runs our group of this name, or None."""
    running = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in running if each.node_group.get(TAG) == name), None)


def modifier(obj: Any, node_group: Any, inputs: Mapping[str, Any] = {}) -> Any:
    """The object's modifier for this group, added ahead of the user's own if need be."""
    found = find_modifier(obj, node_group[TAG])
    if found is None:
        node_group.is_modifier = True
        found = obj.modifiers.new(node_group.name, "NODES")
        found.node_group = node_group
        obj.modifiers.move(len(obj.modifiers) - 1, 0)
    for identifier, value in _by_identifier(found.node_group, "INPUT", inputs).items():
        versions.set_modifier_input(found, identifier, value)
    obj.update_tag()
    return found


def drive(
    owner: Any,
    path: str,
    expression: str,
    variables: Mapping[str, tuple[Any, str]] = {},
    index: int = -1,
) -> Any:
    """Drive a property, and return the driver. Each variable is a data-block and a path within it.

    A data-block of None is the scene being drawn, and a path that it lacks gives zero.
    Keep to simple expressions, which run with script auto-run off, and to 255 characters.
    """
    owner.driver_remove(path, index)
    curve = owner.driver_add(path, index)
    curve.keyframe_points.clear()
    for name, (block, data_path) in variables.items():
        variable = curve.driver.variables.new()
        variable.name, target = name, variable.targets[0]
        if block is None:
            variable.type = "CONTEXT_PROP"
            target.context_property, target.use_fallback_value = "ACTIVE_SCENE", True
        else:
            target.id_type, target.id = block.id_type, block
        target.data_path = data_path
    curve.driver.expression = expression
    return curve.driver


def identifiers(node_group: Any, direction: str = "INPUT") -> dict[str, str]:
    return {
        item.name: item.identifier
        for item in node_group.interface.items_tree
        if item.item_type == "SOCKET" and item.in_out == direction
    }


def _by_identifier(node_group: Any, direction: str, values: Mapping[str, Any]) -> dict[str, Any]:
    known = identifiers(node_group, direction)
    return {known[name]: value for name, value in values.items()}

"""Node groups, made once for each file, and the modifiers and drivers that feed them."""

from collections.abc import Callable, Container, Mapping
from typing import Any

import bpy

from .. import versions
from . import TAG, Tree, ownership

# By name: a socket's type, such as "Float", "Vector" or "Geometry", or that and its default.
Sockets = Mapping[str, str | tuple[str, Any]]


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


def repeat(tree: Tree, count: int, starts: list[Any], step: Callable[..., list[Any]]) -> list[Any]:
    """A repeat zone that carries some numbers. Shaders have them from Blender 5."""
    first = tree.nodes.new("GeometryNodeRepeatInput")
    last = tree.nodes.new("GeometryNodeRepeatOutput")
    first.pair_with_output(last)
    last.repeat_items.clear()
    names = [last.repeat_items.new("FLOAT", "Value").name for _ in starts]
    first.inputs[0].default_value = count
    ends = step(*(first.outputs[name] for name in names))
    for name, start, end in zip(names, starts, ends, strict=True):
        tree.feed(first.inputs[name], start)
        tree.feed(last.inputs[name], end)
    return [last.outputs[name] for name in names]


def find_modifier(obj: Any, role: str) -> Any:
    """The modifier that runs a group of ours whose name starts so, or None."""
    running = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in running if each.node_group.get(TAG, "").startswith(role)), None)


def modifier(
    obj: Any,
    node_group: Any,
    inputs: Mapping[str, Any] = {},
    *,
    role: str = "",
    settings: Container[str] = (),
) -> Any:
    """The object's modifier in this role, added ahead of the user's own if need be.

    None if the user has applied or removed it. Inputs that the user has changed stay, but for the
    `settings` among them. Groups of one `role` share their sockets, and take each other's place.
    """
    role = role or node_group[TAG]
    found = find_modifier(obj, role)
    with ownership.writing(obj) as writer:
        is_new = writer.claim_modifier(role)
        if found is None and not is_new:
            return None
        if found is None:
            found = obj.modifiers.new(node_group.name, "NODES")
            obj.modifiers.move(len(obj.modifiers) - 1, 0)
            writer.forget(found.path_from_id())
        if found.node_group is None or found.node_group[TAG] != node_group[TAG]:
            node_group.is_modifier = True
            found.node_group = node_group
        known = identifiers(found.node_group)
        for name in inputs.keys() & known.keys():  # an edited group may lack some
            value = inputs[name]
            if value is None or isinstance(value, bpy.types.ID):
                versions.set_modifier_input(found, known[name], value)
            else:
                socket = versions.modifier_input(found, known[name])
                writer.set(*socket, value, is_setting=name in settings)
    obj.update_tag()
    return found


def remove_modifier(obj: Any, role: str) -> None:
    """With its drivers. Keyframes on its inputs stay in the action, and play if it comes back."""
    with ownership.writing(obj) as writer:
        writer.forget(ownership.MODIFIER + role)
        if found := find_modifier(obj, role):
            path, animation = found.path_from_id(), obj.animation_data
            writer.forget(path)
            for curve in list(animation.drivers) if animation else ():
                if curve.data_path.startswith(path):
                    animation.drivers.remove(curve)
            found.name += " (removed)"
            # Blender deletes the curves of a modifier along with it, and finds them by its name.
            keyed = versions.fcurves(obj) if animation and animation.action else ()
            for curve in keyed:
                curve.data_path = curve.data_path.replace(found.path_from_id(), path)
            obj.modifiers.remove(found)


def drive(
    owner: Any,
    path: str,
    expression: str,
    variables: Mapping[str, tuple[Any, str]] = {},
    index: int = -1,
) -> None:
    """Drive a property, unless the user has changed or removed the driver that we gave it.

    Each variable is a data-block and a path within it, or a channel of an object's transform in
    the world, such as ROT_X. A data-block of None is the scene being drawn, and a path that it
    lacks gives zero. Keep to simple expressions, which run with script auto-run off, and to 255
    characters.
    """
    with ownership.writing(owner.id_data) as writer:
        if not writer.claim_driver(owner, path, index, expression):
            return
    animation, full_path = owner.id_data.animation_data, ownership.full_path(owner, path)
    curve = animation and animation.drivers.find(full_path, index=max(index, 0))
    if not curve:
        curve = owner.driver_add(path, index)
        curve.keyframe_points.clear()
    for name, (block, data_path) in variables.items():
        if name not in curve.driver.variables:
            variable = curve.driver.variables.new()
            variable.name = name
            aim(variable, block, data_path)
    curve.driver.expression = expression


def aim(variable: Any, block: Any, data_path: str) -> None:
    target = variable.targets[0]
    if block is None:
        variable.type, target.data_path = "CONTEXT_PROP", data_path
        target.context_property, target.use_fallback_value = "ACTIVE_SCENE", True
    elif data_path.isupper():
        variable.type, target.id = "TRANSFORMS", block
        target.transform_type, target.rotation_mode = data_path, "XYZ"
    else:
        target.id_type, target.id, target.data_path = block.id_type, block, data_path


def identifiers(node_group: Any, direction: str = "INPUT") -> dict[str, str]:
    return {
        item.name: item.identifier
        for item in node_group.interface.items_tree
        if item.item_type == "SOCKET" and item.in_out == direction
    }


def _by_identifier(node_group: Any, direction: str, values: Mapping[str, Any]) -> dict[str, Any]:
    known = identifiers(node_group, direction)
    return {known[name]: value for name, value in values.items()}

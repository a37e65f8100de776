"""The tagged nodes within a material or a group, whose inputs hold a water's values."""

from collections.abc import Container, Mapping
from typing import Any

import bpy

from ...nodes import ownership
from ...nodes.tree import TAG


def find(block: Any, name: str) -> Any:
    nodes = getattr(block, "node_tree", block).nodes if block else ()
    return next((node for node in nodes if node.get(TAG) == name), None)


def fill(node: Any, values: Mapping[str, Any], derived: Container[str] = ()) -> None:
    """Inputs that are `derived` have no setting of their own, so an edit of one lasts."""
    if node is not None:
        with ownership.writing(node.id_data) as writer:
            for socket in (each for each in node.inputs if each.name in values):
                is_setting = socket.name not in derived
                writer.set(socket, "default_value", values[socket.name], is_setting=is_setting)


def run(node: Any, group: Any) -> None:
    """Have a node run another group. Its links go by the sockets' names."""
    if node is None or node.node_tree.get(TAG) == group[TAG]:
        return
    tree = node.id_data
    into = {each.name: link.from_socket for each in node.inputs for link in each.links}
    out = [(each.name, link.to_socket) for each in node.outputs for link in each.links]
    with ownership.writing(tree) as writer:
        writer.forget(*(each.path_from_id() for each in node.inputs if each.type == "VECTOR"))
    for link in [link for each in (*node.inputs, *node.outputs) for link in each.links]:
        tree.links.remove(link)
    node.node_tree = group
    for name, source in into.items():
        tree.links.new(source, node.inputs[name])
    for name, target in out:
        tree.links.new(node.outputs[name], target)


def set_maps(block: Any, maps: Mapping[str, Any]) -> None:
    """Read the shore from these, or with none have deep water everywhere."""
    for name, image in (("Chart", maps.get("Depths")), ("Approach", maps.get("Approach"))):
        if (texture := find(block, name)) and texture.image != image:
            old, texture.image = texture.image, image
            if old and TAG in old and not old.users:
                bpy.data.images.remove(old)
    if maps:
        fill(find(block, "Chart Place"), {"Location": maps["South West"], "Scale": maps["Extent"]})
    if (choice := find(block, "Has Chart")) and choice.outputs[0].default_value != bool(maps):
        choice.outputs[0].default_value = float(bool(maps))

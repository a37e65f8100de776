"""Put the Haze group into materials, and take it out of the user's again.

A material's own nodes and links are never changed, since exporters look for a Principled BSDF right
on the output. It gains an output for each engine, which follows whatever is linked to its own.
"""

from collections.abc import Iterable
from typing import Any

import bpy

from ...environment.water_optics import ENGINES, MIRRORS
from ...nodes import ownership
from ...nodes.fingerprint import fingerprint
from ...nodes.tree import COLUMN_WIDTH, ROW_HEIGHT, TAG
from . import haze

# On a material that has been given haze: whether that was unasked. It gets none a second time.
UNASKED = "shapewright_haze_unasked"
SOURCES = "shapewright_sources"  # on a copy of an output: what fed the original's sockets
SEE_THROUGH = {"BSDF_TRANSPARENT", "HOLDOUT"}


def add_to_own_materials() -> None:
    """To Shapewright's, unless edited: the user may have taken it out."""
    for material in lacking(each for each in bpy.data.materials if TAG in each):
        if material.get(ownership.FINGERPRINT) == fingerprint(material.node_tree):
            add(material)
            material[ownership.FINGERPRINT] = fingerprint(material.node_tree)


def keep_up(materials: Iterable[Any]) -> None:
    """Give or take the haze of the user's materials, and follow their new links."""
    is_wanted = any(haze.is_on_everything(scene.world) for scene in bpy.data.scenes)
    for material in _editable(each for each in materials if TAG not in each):
        if UNASKED not in material:
            if is_wanted and _can_go_unasked(material):
                add(material, is_unasked=True)
        elif material[UNASKED] and not is_wanted:
            _remove(material)
        else:
            _follow(material.node_tree)


def lacking(materials: Iterable[Any]) -> list[Any]:
    """Those that can take haze, and have none yet."""
    return [each for each in _editable(materials) if not _hazes(each.node_tree)]


def _editable(materials: Iterable[Any]) -> list[Any]:
    local = (each for each in dict.fromkeys(materials) if each and each.library is None)
    return [each for each in local if each.node_tree and not each.override_library]


def _hazes(tree: Any) -> list[Any]:
    return [node for node in tree.nodes if node.get(TAG) == haze.NAME]


def _can_go_unasked(material: Any) -> bool:
    """Haze would show on clear parts that it does not know of."""
    tree = material.node_tree
    if material.users <= material.use_fake_user or material.asset_data or _hazes(tree):
        return False
    sources = [_source(tree.get_output_node(engine)) for engine in ENGINES]
    return all(each and (_cutout(each) or not _is_see_through(tree)) for each in sources)


def _is_see_through(tree: Any) -> bool:
    return any(
        node.type in SEE_THROUGH
        or _has_alpha(node)
        or (node.type == "GROUP" and node.node_tree and _is_see_through(node.node_tree))
        for node in tree.nodes
    )


def _has_alpha(node: Any) -> bool:
    alpha = node.type == "BSDF_PRINCIPLED" and node.inputs["Alpha"]
    return bool(alpha and (alpha.is_linked or alpha.default_value < 1))


def _cutout(shader: Any) -> tuple[Any, bool] | None:
    """The input that says how opaque a shader is, and whether it says the opposite."""
    node = shader.node
    if _has_alpha(node):
        return node.inputs["Alpha"], False
    for side in (1, 2) if node.type == "MIX_SHADER" else ():
        if any(link.from_node.type == "BSDF_TRANSPARENT" for link in node.inputs[side].links):
            return node.inputs[0], side == 2
    return None


def _source(node: Any, index: int = 0) -> Any:
    return next((link.from_socket for link in node.inputs[index].links), None) if node else None


def add(material: Any, is_unasked: bool = False) -> None:
    tree, hazed = material.node_tree, {}
    for row, engine in enumerate(ENGINES, start=1):
        output = tree.get_output_node(engine)
        if (source := _source(output)) is None:
            continue
        if output.target == "ALL":
            output = _copied(tree, output, engine, row)
        if source not in hazed:
            node = hazed[source] = tree.nodes.new("ShaderNodeGroup")
            node.node_tree, node[TAG], node.select = haze.node_group(), haze.NAME, False
            node.location = output.location
            node.inputs["Cloud Shadows"].default_value = 0.4 if MIRRORS in material else 1
            tree.links.new(source, node.inputs[0])
            _match_opacity(node)
        output.location.x += COLUMN_WIDTH
        tree.links.new(hazed[source].outputs[0], output.inputs["Surface"])
    if hazed:
        material[UNASKED] = is_unasked


def _copied(tree: Any, output: Any, engine: str, row: int) -> Any:
    active = tree.nodes.active
    copy = tree.nodes.new("ShaderNodeOutputMaterial")
    copy.target, copy.label, copy.select = engine, f"{engine.title()} Output", False
    copy.location = output.location.x, output.location.y - ROW_HEIGHT * row
    copy[SOURCES], tree.nodes.active = _sources(output), active
    for index, socket in enumerate(copy.inputs):
        _relink(socket, _source(output, index))
    return copy


def _sources(output: Any) -> list[str]:
    found = (_source(output, index) for index in range(len(output.inputs)))
    return [f"{each.node.name} {each.identifier}" if each else "" for each in found]


def _relink(socket: Any, source: Any) -> None:
    if source is None:
        for link in socket.links:
            socket.id_data.links.remove(link)
    elif [link.from_socket for link in socket.links] != [source]:
        socket.id_data.links.new(source, socket)


def _follow(tree: Any) -> None:
    """A link that the user has made to a copy stays, until they relink the original."""
    hazes = _hazes(tree)
    outputs = (each for each in tree.nodes if each.type == "OUTPUT_MATERIAL")
    shared = [each for each in outputs if each.target == "ALL"]
    original = max(shared, key=lambda each: each.is_active_output, default=None)
    for copy in [each for each in tree.nodes if original and SOURCES in each]:
        known, now = list(copy[SOURCES]), _sources(original)
        for index in (
            index for index, pair in enumerate(zip(known, now, strict=False)) if len({*pair}) > 1
        ):
            before = _source(copy, index)
            end = before.node if before and before.node in hazes else copy
            _relink(end.inputs[index], _source(original, index))
            copy[SOURCES] = now
    for node in hazes:
        _match_opacity(node)


def _match_opacity(node: Any) -> None:
    shader = _source(node)
    cutout = shader and _cutout(shader)
    if bool(cutout) != ("Alpha" in node.inputs):
        targets = [link.to_socket for link in node.outputs[0].links]
        node.node_tree = haze.node_group(is_cut_out=bool(cutout))
        for target in targets:
            _relink(target, node.outputs[0])
        _relink(node.inputs[0], shader)
    if cutout:
        opacity, is_inverted = cutout
        _relink(node.inputs["Alpha"], next((link.from_socket for link in opacity.links), None))
        for name, value in (("Alpha", opacity.default_value), ("Inverted", float(is_inverted))):
            if node.inputs[name].default_value != value:
                node.inputs[name].default_value = value


def _remove(material: Any) -> None:
    tree = material.node_tree
    _follow(tree)
    outputs = [each for each in tree.nodes if each.type == "OUTPUT_MATERIAL"]
    for node in _hazes(tree):
        for target in [link.to_socket for link in node.outputs[0].links]:
            _relink(target, _source(node))
            target.node.location.x -= COLUMN_WIDTH * (target.node in outputs)
        tree.nodes.remove(node)
    # A copy that the user has linked to something else is what they last saw rendered.
    originals = [_sources(each) for each in outputs if each.target == "ALL"]
    for copy in [each for each in outputs if SOURCES in each and _sources(each) in originals]:
        tree.nodes.remove(copy)
    del material[UNASKED]

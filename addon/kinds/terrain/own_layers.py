"""The user's own materials and PBR textures, in place of layers of the ground."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ... import versions
from ...bpy_types import Object
from ...live import materials
from ...live.materials import MaterialSpec
from ...nodes import copying, groups, ownership
from ...nodes.fingerprint import fingerprint
from ...nodes.maths import NodeMaths
from ...nodes.tree import TAG, Tree
from . import ground_material

OWN, MADE_FROM = "Own Ground", "shapewright_made_from"
UV_METRES = 2  # what one unit of a material's UVs covers
FRAME = {"Place": "Vector", "Along": "Vector", "Upwards": "Vector"}
# The words by which texture libraries name each map. The last in a file's name counts.
MAP_WORDS = {
    "colour": "albedo|base ?colou?r|colou?r|col|diffuse|diff",
    "roughness": "roughness|rough|rgh",
    "normal": "normal ?(gl|opengl|ogl)?|nor ?(gl)?|nrm",
    "normal_dx": "(normal|nor|nrm) ?(dx|directx)",
    "height": "height|displacement|disp|bump",
    "other": "ao|arm|orm|ambient ?occlusion|occlusion|metal(lic|ness)?|spec(ular)?|gloss|preview",
}
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr", ".tga", ".webp", ".bmp")


def wear(obj: Object, chosen: Mapping[str, Any], usual: MaterialSpec) -> None:
    """Put on a ground with these materials for layers; with none, the usual one again."""
    slots = obj.data.materials
    worn = slots[0] if len(slots) else None
    if worn is None or worn.get(TAG) not in (OWN, usual.name):
        return
    stamp = " ".join(f"{layer} {_stamp(each)}" for layer, each in chosen.items())
    if worn.get(MADE_FROM, "") == stamp:
        return
    ownership.keep_if_edited(worn)
    same = (each for each in bpy.data.materials if stamp and each.get(MADE_FROM) == stamp)
    made = next(same, None) or (_made(chosen, stamp) if chosen else materials.material_for(usual))
    inner = [node.node_tree for node in worn.node_tree.nodes if node.type == "GROUP"]
    slots[0] = made
    for child in obj.children:
        if child.type == "MESH" and child.data.materials[:1] == [worn]:
            child.data.materials[0] = made
    if worn.get(TAG) == OWN and ownership.is_disposable(worn):
        bpy.data.materials.remove(worn)
        bpy.data.batch_remove([each for each in inner if each and not each.users])


def _stamp(material: Any) -> str:
    tree = versions.node_tree(material)
    images = [node.image.name for node in tree.nodes if getattr(node, "image", None)]
    values = [node.outputs[0].default_value for node in tree.nodes if node.type == "VALUE"]
    return f"{material.name_full} {fingerprint(tree)} {images} {values}"


def _made(chosen: Mapping[str, Any], stamp: str) -> Any:
    usual = ground_material.GROUND
    nodes = partial(ground_material.build, over=partial(_laid_over, chosen))
    made = materials.new_material(MaterialSpec(OWN, usual.colour, usual.roughness, nodes=nodes))
    made[MADE_FROM] = stamp
    return made


def _laid_over(chosen: Mapping[str, Any], tree: Tree, layers: dict[str, Any]) -> Any:
    shader = layers["Shader"]
    for layer, material in chosen.items():
        frame = {"Place": layers["Position"], "Along": (1, 0, 0), "Upwards": (0, 1, 0)}
        if layer == "rock":
            frame = {name: layers[f"Rock {name}"] for name in FRAME}
        name = f"{material.name} on Ground"
        group = groups.group(
            name, "ShaderNodeTree", FRAME, {"Shader": "Shader"}, partial(_copied, material)
        )
        del group[TAG]  # each ground has its own copy, as the material now is
        own = groups.call(tree, group, frame)["Shader"]
        mixed = {"Fac": layers[layer.title()], "Shader": shader, "Shader_001": own}
        shader = tree.node("ShaderNodeMixShader", mixed)["Shader"]
    return shader


def _copied(material: Any, tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
    """The material's surface, with its textures laid on the land in metres."""
    source, m = material.node_tree, NodeMaths(tree)
    copies, frame = copying.copy_nodes(source, tree), m.terms(given)
    uv = (frame["Place"] * (1 / UV_METRES)).handle
    normal = m.node("ShaderNodeNewGeometry")["Normal"]
    for node in copies.values():
        if node.type.startswith("TEX_") and "Vector" in node.inputs:
            if not node.inputs["Vector"].is_linked:
                tree.links.new(uv, node.inputs["Vector"])
        elif node.type in ("TEX_COORD", "UVMAP"):
            for socket in (each for each in node.outputs if each.identifier in ("UV", "Generated")):
                _replace(tree, socket, uv)
        elif node.type == "NORMAL_MAP" and node.space == "TANGENT" and node.inputs[1].is_linked:
            # The mesh's own tangents do not follow the pictures round a cliff.
            x, y, z = m.parts(m.term(node.inputs[1].links[0].from_socket) - 0.5)
            lean = (frame["Along"] * x + frame["Upwards"] * y) * node.inputs[0].default_value
            _replace(tree, node.outputs[0], m.normalize(normal * z + lean).handle)
    output = source.get_output_node("CYCLES")
    links = output.inputs["Surface"].links if output else ()
    return {"Shader": copying.twin(links[0].from_socket, copies)} if links else {}


def _replace(tree: Tree, output: Any, other: Any) -> None:
    for socket in [link.to_socket for link in output.links]:
        tree.links.new(other, socket)


def from_textures(paths: Iterable[str]) -> Any:
    """A new material from the maps of a PBR set: these files, or those in these folders."""
    maps = _sorted_maps([Path(bpy.path.abspath(os.path.expanduser(each))) for each in paths])
    before = set(bpy.data.images)
    try:
        images = {role: _loaded(path, role != "colour") for role, path in maps.items()}
    except ShapewrightError:
        bpy.data.batch_remove(set(bpy.data.images) - before)
        raise
    material = bpy.data.materials.new(maps["colour"].stem)
    m = NodeMaths(Tree(versions.node_tree(material)))
    place = m.node("ShaderNodeMapping", {"Vector": m.node("ShaderNodeTexCoord")["UV"]})["Vector"]
    read = {
        role: m.node("ShaderNodeTexImage", {"Vector": place}, image=image)["Color"]
        for role, image in images.items()
    }
    inputs = {"Base Color": read["colour"], "Roughness": read.get("roughness", 0.85)}
    if "normal_dx" in read and "normal" not in read:
        read["normal"] = m.multiply_add(read["normal_dx"], m.vector(1, -1, 1), m.vector(0, 1, 0))
    if "normal" in read:
        inputs["Normal"] = m.node("ShaderNodeNormalMap", {"Color": read["normal"]})["Normal"]
    elif "height" in read:
        bump = {"Height": read["height"], "Distance": 0.05}
        inputs["Normal"] = m.node("ShaderNodeBump", bump)["Normal"]
    surface = m.node("ShaderNodeBsdfPrincipled", inputs)["BSDF"]
    m.node("ShaderNodeOutputMaterial", {"Surface": surface})
    m.tree.arrange()
    return material


def _sorted_maps(paths: list[Path]) -> dict[str, Path]:
    if missing := [each for each in paths if not each.exists()]:
        raise ShapewrightError(f"There is no file or folder {missing[0]}.")
    files = [
        file for each in paths for file in (sorted(each.iterdir()) if each.is_dir() else [each])
    ]
    files = [each for each in files if each.suffix.lower() in PICTURES]
    maps: dict[str, Path] = {}
    for file in files:
        words = re.sub(r"[^a-z]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", file.stem).lower())
        found = [
            (match.end(), role)
            for role, pattern in MAP_WORDS.items()
            for match in re.finditer(rf"\b({pattern})\b", words)
        ]
        role = max(found)[1] if found else "colour" if len(files) == 1 else "other"
        if role != "other" and maps.setdefault(role, file) != file and role == "colour":
            raise ShapewrightError(
                f"Both {maps[role].name} and {file.name} are colour maps. Choose one set."
            )
    if "colour" not in maps:
        raise ShapewrightError(
            "None of these pictures is a colour map: one needs albedo, color or diff in its name."
        )
    return maps


def _loaded(path: Path, is_data: bool) -> Any:
    try:
        image: Any = bpy.data.images.load(str(path))
    except RuntimeError:
        image = None
    if image is None or not image.size[0]:
        raise ShapewrightError(f"{path} cannot be read as a picture.")
    image.colorspace_settings.is_data = is_data
    return image

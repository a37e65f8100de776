"""Ordinary materials, made once for each file and shared by the objects that wear them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import bpy

from ...core.geometry.attribute_names import COLOUR
from .. import versions
from ..bpy_types import Object
from ..nodes import ownership
from ..nodes.tree import TAG, Tree
from .record import Record


@dataclass(frozen=True)
class MaterialSpec:
    """One material. `detail` gives further inputs of its Principled BSDF, or replaces these."""

    name: str
    colour: tuple[float, float, float]
    roughness: float
    metallic: float = 0
    detail: Callable[[Tree], dict[str, Any]] | None = None
    nodes: Callable[[Any, Tree], None] | None = None  # builds the whole material instead


STAND_IN = "Exported Look"


def assign(obj: Object, material_specs: Sequence[MaterialSpec], record: Record) -> None:
    """Fill new slots, and change those that still hold what we put there."""
    slots = obj.data.materials
    for index, spec in enumerate(material_specs):
        if index >= len(record.materials):
            if index < len(slots):
                continue
            slots.append(material_for(spec))
        elif index >= len(slots):
            continue
        elif spec.name == record.materials[index]:
            if slots[index] and slots[index].get(TAG) == spec.name:
                upgrade(slots[index], spec)
            continue
        elif slots[index] and slots[index].get(TAG) == record.materials[index]:
            ownership.keep_if_edited(slots[index])
            slots[index] = material_for(spec)
        if index == 0:
            obj.color = (*spec.colour, 1)  # what Solid shading shows beside vertex colours
    record.materials = [spec.name for spec in material_specs]


def material_for(spec: MaterialSpec) -> Any:
    create, build = partial(_empty, spec), partial(_build, spec)
    return ownership.shared(bpy.data.materials, spec.name, create, build)


def new_material(spec: MaterialSpec) -> Any:
    """One that no other object wears, for a kind whose settings are its nodes' inputs."""
    return ownership.shared((), spec.name, partial(_empty, spec), partial(_build, spec))


def upgrade(material: Any, spec: MaterialSpec) -> bool:
    """Build an outdated material again, unless edited. Returns whether it is current."""
    return ownership.upgrade(material, partial(_build, spec))


def _empty(spec: MaterialSpec) -> Any:
    material: Any = bpy.data.materials.new(spec.name)
    material.diffuse_color = (*spec.colour, 1)
    material.roughness, material.metallic = spec.roughness, spec.metallic
    return material


def _build(spec: MaterialSpec, material: Any) -> None:
    tree = Tree(versions.node_tree(material))
    if spec.nodes:
        spec.nodes(material, tree)
    else:
        _principled(spec, tree)
    tree.arrange()


def _principled(spec: MaterialSpec, tree: Tree) -> None:
    inputs = {
        "Base Color": (*spec.colour, 1),
        "Roughness": spec.roughness,
        "Metallic": spec.metallic,
    }
    surface = tree.node(
        "ShaderNodeBsdfPrincipled", inputs | (spec.detail(tree) if spec.detail else {})
    )
    tree.node("ShaderNodeOutputMaterial", {"Surface": surface["BSDF"]})


def add_stand_in(tree: Tree, inputs: dict[str, Any]) -> None:
    """A plain shader for exporters to find. Add it first, then an output for each engine.

    The glTF exporter walks every path back from the first Principled BSDF on the active output,
    and in a formula's nodes the paths are too many for it ever to finish.
    """
    surface = tree.node("ShaderNodeBsdfPrincipled", inputs)["BSDF"]
    surface.node[TAG] = surface.node.label = STAND_IN
    tree.node("ShaderNodeOutputMaterial", {"Surface": surface})


def vertex_colours(tree: Tree) -> dict[str, Any]:
    """A `detail` for a material that shows the mesh's own colours."""
    return {"Base Color": tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]}

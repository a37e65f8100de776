"""Ordinary materials, made once for each file and shared by the objects that wear them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import bpy

from .. import versions
from ..kinds import Paint
from ..nodes import TAG, Tree, ownership
from .record import Record

STAND_IN = "Exported Look"


def assign(obj: Any, paints: Sequence[Paint], record: Record) -> None:
    """Fill new slots, and change those that still hold what we put there."""
    slots = obj.data.materials
    for index, paint in enumerate(paints):
        if index >= len(record.materials):
            if index < len(slots):
                continue
            slots.append(material_for(paint))
        elif index >= len(slots):
            continue
        elif paint.name == record.materials[index]:
            if slots[index] and slots[index].get(TAG) == paint.name:
                ownership.upgrade(slots[index], partial(_build, paint))
            continue
        elif slots[index] and slots[index].get(TAG) == record.materials[index]:
            slots[index] = material_for(paint)
        if index == 0:
            obj.color = (*paint.colour, 1)  # what Solid shading shows beside vertex colours
    record.materials = [paint.name for paint in paints]


def material_for(paint: Paint) -> Any:
    def create() -> Any:
        material: Any = bpy.data.materials.new(paint.name)
        material.diffuse_color = (*paint.colour, 1)
        material.roughness, material.metallic = paint.roughness, paint.metallic
        return material

    return ownership.shared(bpy.data.materials, paint.name, create, partial(_build, paint))


def _build(paint: Paint, material: Any) -> None:
    tree = Tree(versions.node_tree(material))
    if paint.nodes:
        paint.nodes(material, tree)
    else:
        _principled(paint, tree)
    tree.arrange()


def _principled(paint: Paint, tree: Tree) -> None:
    inputs = {
        "Base Color": (*paint.colour, 1),
        "Roughness": paint.roughness,
        "Metallic": paint.metallic,
    }
    surface = tree.node(
        "ShaderNodeBsdfPrincipled", inputs | (paint.detail(tree) if paint.detail else {})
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

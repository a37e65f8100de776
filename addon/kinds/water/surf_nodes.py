"""The surf formula as a node group, and the nodes that read the shore's maps for it."""

from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.water.depths import MAX_DEPTH
from ....core.kinds.water.surf import Shore, Swell, surf
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.tree import TAG
from .wave_nodes import LOSSES, SHADER, SURF, TIME, group_name

SWELL = dict.fromkeys(("Surf Height", "Frequency", "Cell", "Shoaling"), "Float")
MAPS = {"Depths": "Image", "Approach": "Image", "South West": "Vector", "Extent": "Vector"}
LOOKS = dict.fromkeys(("Age", "Front", "Breaking", "Run Up"), "Float") | {"Drift": "Vector"}
PLACE = {"Rest": "Vector", "Depth": "Float", "Approach": "Vector", "Exposure": "Float"}
INPUTS, OUTPUTS = PLACE | TIME | SWELL | LOSSES, SURF | LOOKS | LOSSES


def node_group(tree_type: str) -> Any:
    """It hands on the losses too, so that their drivers outlast a change of the waves' group."""

    def body(m: NodeMaths, given: Terms) -> Terms:
        shore = Shore(given["Depth"], given["Approach"], given["Exposure"])
        swell = Swell(given["Surf Height"], given["Frequency"], given["Cell"])
        found = surf(m, given["Rest"], shore, swell, given["Share"], given["Period"])
        shape = (found.damping, found.offset, found.slope, found.compression)
        looks = (found.age, found.front, found.breaking, found.run_up, found.drift)
        return (
            {name: each * given["Shoaling"] for name, each in zip(SURF, shape, strict=True)}
            | dict(zip(LOOKS, looks, strict=True))
            | {name: given[name] for name in LOSSES}
        )

    return formula_group(group_name("Surf", tree_type), tree_type, INPUTS, OUTPUTS, body)


def open_sea_group() -> Any:
    """It stands in for the surf where there is no shore, and leaves a shader less to compile."""

    def body(_m: NodeMaths, given: Terms) -> Terms:
        return {name: given[name] for name in LOSSES}

    return formula_group("Open Sea", SHADER, INPUTS, OUTPUTS, body)


def named(name: str, outputs: Terms) -> Terms:
    node = next(iter(outputs.values())).handle.node
    node[TAG] = node.label = name
    return outputs


def shader_shore(m: NodeMaths, rest: Value) -> Terms:
    """Without maps, the water is deep and open."""
    place = named(
        "Chart Place", m.node("ShaderNodeMapping", {"Vector": rest}, vector_type="TEXTURE")
    )
    depths, approach = (
        named(name, m.node("ShaderNodeTexImage", place, extension="EXTEND"))
        for name in ("Chart", "Approach")
    )
    has_maps = named("Has Chart", m.node("ShaderNodeValue"))["Value"]
    has_maps.handle.default_value = 0
    lacks_maps = 1.0 - has_maps
    return {
        "Rest": rest,
        "Depth": m.multiply_add(m.parts(depths["Color"])[0], has_maps, lacks_maps * MAX_DEPTH),
        "Approach": approach["Color"] * has_maps,
        "Exposure": m.multiply_add(approach["Alpha"], has_maps, lacks_maps),
    }


def geometry_shore(m: NodeMaths, given: Terms, rest: Value) -> Terms:
    place = (rest - given["South West"]) / given["Extent"]
    depths, approach = (
        m.node(
            "GeometryNodeImageTexture", {"Image": given[name], "Vector": place}, extension="EXTEND"
        )
        for name in ("Depths", "Approach")
    )
    depth = m.parts(depths["Color"])[0]
    return {
        "Rest": rest,
        "Depth": depth,
        "Approach": approach["Color"],
        "Exposure": approach["Alpha"],
    }

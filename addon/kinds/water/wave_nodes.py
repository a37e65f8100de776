"""The wave formula as node groups, for shaders and for geometry.

There is one group for each number of waves, shared by the whole file. The waves themselves are its
inputs, so an edit changes values and never builds a node.
"""

from collections.abc import Callable
from typing import Any

from ....core.kinds.water import gerstner
from ....core.kinds.water.spectrum import Waves
from ...nodes import groups
from ...nodes.maths import NodeMaths
from ...nodes.tree import Tree

SHADER, GEOMETRY = "ShaderNodeTree", "GeometryNodeTree"
TIME = {"Share": "Float", "Period": "Float"}
SUMS = {"Offset": "Vector", "Slope": "Vector", "Squeeze": "Vector"}


def values(waves: Waves) -> dict[str, list[float]]:
    """The inputs that stand for these waves."""
    crests, orbits = (each.T.tolist() for each in waves.vectors())
    pairs = [vector for pair in zip(crests, orbits, strict=True) for vector in pair]
    return dict(zip(_wave_inputs(len(crests)), pairs, strict=True))


def _wave_inputs(count: int) -> dict[str, str]:
    return {f"{part} {n + 1}": "Vector" for n in range(count) for part in ("Crests", "Orbit")}


def _name(name: str, tree_type: str) -> str:
    return f"{name} (Shader)" if tree_type == SHADER else name


def _one_wave(tree_type: str) -> Any:
    def body(tree: Tree, sockets: dict[str, Any]) -> dict[str, Any]:
        m = NodeMaths(tree)
        given = {name: m.term(sockets[name]) for name in inputs}
        crests, orbit = given["Crests"], given["Orbit"]
        turned = gerstner.turned(m, orbit, given["Share"], given["Period"])
        angle = m.dot(crests, given["Place"]) - turned
        sine, cosine, weights = m.sin(angle), m.cos(angle), gerstner.weights(m, crests, orbit)
        # A wave that is shorter than a pixel would only sparkle, so it fades out of the shading.
        spanned = m.dot(crests, given["Pixel"])
        fade = m.multiply_add(spanned, spanned, 1.0)
        # Numbers are made vectors here. Left to convert them, Cycles 4 would finish no wave until
        # it had begun them all, run out of stack, and draw black.
        terms = {
            "Offset": (weights.sway + weights.lift, m.vector(sine, sine, cosine)),
            "Slope": (weights.slope, m.vector(*[sine / fade] * 3)),
            "Squeeze": (weights.squeeze, m.vector(*[cosine / fade] * 3)),
        }
        return {name: m.multiply_add(*term, given[name]).handle for name, term in terms.items()}

    inputs = dict.fromkeys(("Place", "Pixel", "Crests", "Orbit"), "Vector") | TIME | SUMS
    return groups.group(_name("Gerstner Wave", tree_type), tree_type, inputs, SUMS, body)


def summed(tree_type: str, count: int) -> Any:
    """From a place of rest: its Offset, its Normal, and the share of area lost to the Squeeze.

    Pixel is the level stretch of water that one pixel covers.
    """

    def body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
        m, wave = NodeMaths(tree), _one_wave(tree_type)
        # With a z of one, the dot product adds each wave's phase.
        place = m.multiply_add(m.term(given["Rest"]), (1.0, 1.0, 0.0), (0.0, 0.0, 1.0))
        common = {"Place": place.handle} | {name: given[name] for name in ("Pixel", *TIME)}
        sums: dict[str, Any] = {}
        for number in range(1, count + 1):
            own = {part: given[f"{part} {number}"] for part in ("Crests", "Orbit")}
            sums = groups.call(tree, wave, common | own | sums)
        slope, squeeze = m.term(sums["Slope"]), m.term(sums["Squeeze"])
        return {
            "Offset": sums["Offset"],
            "Normal": gerstner.normal(m, slope, squeeze).handle,
            "Squeeze": m.dot(squeeze, (1.0, 1.0, 0.0)).handle,
        }

    inputs = {"Rest": "Vector", "Pixel": "Vector", **TIME, **_wave_inputs(count)}
    outputs = {"Offset": "Vector", "Normal": "Vector", "Squeeze": "Float"}
    return groups.group(
        _name(f"{count} Gerstner Waves", tree_type), tree_type, inputs, outputs, body
    )


def mover(name: str, count: int, more: groups.Sockets, position: Callable[..., Any]) -> Any:
    """A modifier's group. `position(m, given, waves_at)` gives each vertex's new place."""

    def body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
        m = NodeMaths(tree)

        def waves_at(rest: Any) -> dict[str, Any]:
            passed = {each: given[each] for each in wave_inputs} | {"Rest": rest.handle}
            found = groups.call(tree, summed(GEOMETRY, count), passed)
            return {each: m.term(socket) for each, socket in found.items()}

        for item in tree.nodes.id_data.interface.items_tree:
            item.hide_in_modifier = item.name in wave_inputs
        moved = {"Geometry": given["Geometry"], "Position": position(m, given, waves_at).handle}
        return tree.node("GeometryNodeSetPosition", moved)

    geometry, wave_inputs = {"Geometry": "Geometry"}, TIME | _wave_inputs(count)
    inputs = {**geometry, **more, **wave_inputs}
    return groups.group(f"{name} ({count} Waves)", GEOMETRY, inputs, geometry, body)

"""The wave formula as node groups, for shaders and for geometry.

There is one group for each number of waves, shared by the whole file. The waves themselves are its
inputs, so an edit changes values and never builds a node.
"""

from collections.abc import Callable
from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.water import gerstner
from ....core.kinds.water.spectrum import Waves
from ...nodes import groups
from ...nodes.maths import NodeMaths, Terms, formula_group

SHADER, GEOMETRY = "ShaderNodeTree", "GeometryNodeTree"
TIME = {"Share": "Float", "Period": "Float"}
# Files store the names of sockets: Crests is `k_phase`, Orbit `motion` and Squeeze compression.
SUMS = {"Offset": "Vector", "Slope": "Vector", "Squeeze": "Vector"}

WavesAt = Callable[[Value], Terms]  # from a place of rest, the outputs of `summed`
Position = Callable[[NodeMaths, Terms, WavesAt], Value]


def values(waves: Waves) -> dict[str, list[float]]:
    """The inputs that stand for these waves."""
    k_phase, motions = (each.T.tolist() for each in waves.vectors())
    pairs = [vector for pair in zip(k_phase, motions, strict=True) for vector in pair]
    return dict(zip(_wave_inputs(len(k_phase)), pairs, strict=True))


def _wave_inputs(count: int) -> dict[str, str]:
    return {f"{part} {n + 1}": "Vector" for n in range(count) for part in ("Crests", "Orbit")}


def _name(name: str, tree_type: str) -> str:
    return f"{name} (Shader)" if tree_type == SHADER else name


def _one_wave(tree_type: str) -> Any:
    def body(m: NodeMaths, given: Terms) -> Terms:
        k_phase, motion = given["Crests"], given["Orbit"]
        turned = gerstner.turned(m, motion, given["Share"], given["Period"])
        angle = m.dot(k_phase, given["Place"]) - turned
        sine, cosine, weights = m.sin(angle), m.cos(angle), gerstner.weights(m, k_phase, motion)
        # A wave that is shorter than a pixel would only sparkle, so it fades out of the shading.
        spanned = m.dot(k_phase, given["Pixel"])
        fade = m.multiply_add(spanned, spanned, 1.0)
        # Numbers are made vectors here. Left to convert them, Cycles 4 would finish no wave until
        # it had begun them all, run out of stack, and draw black.
        terms = {
            "Offset": (weights.sway + weights.lift, m.vector(sine, sine, cosine)),
            "Slope": (weights.slope, m.vector(*[sine / fade] * 3)),
            "Squeeze": (weights.compression, m.vector(*[cosine / fade] * 3)),
        }
        return {name: m.multiply_add(*term, given[name]) for name, term in terms.items()}

    inputs = dict.fromkeys(("Place", "Pixel", "Crests", "Orbit"), "Vector") | TIME | SUMS
    return formula_group(_name("Gerstner Wave", tree_type), tree_type, inputs, SUMS, body)


def summed(tree_type: str, count: int) -> Any:
    """From a place of rest: its Offset, its Normal, and the fraction of area lost to the Squeeze.

    Pixel is the level stretch of water that one pixel covers.
    """

    def body(m: NodeMaths, given: Terms) -> Terms:
        wave = _one_wave(tree_type)
        # With a z of one, the dot product adds each wave's phase.
        place = m.multiply_add(given["Rest"], (1.0, 1.0, 0.0), (0.0, 0.0, 1.0))
        common = {"Place": place} | {name: given[name] for name in ("Pixel", *TIME)}
        sums: Terms = {}
        for number in range(1, count + 1):
            own = {part: given[f"{part} {number}"] for part in ("Crests", "Orbit")}
            sums = m.call(wave, common | own | sums)
        return {
            "Offset": sums["Offset"],
            "Normal": gerstner.normal(m, sums["Slope"], sums["Squeeze"]),
            "Squeeze": m.dot(sums["Squeeze"], (1.0, 1.0, 0.0)),
        }

    inputs = {"Rest": "Vector", "Pixel": "Vector", **TIME, **_wave_inputs(count)}
    outputs = {"Offset": "Vector", "Normal": "Vector", "Squeeze": "Float"}
    return formula_group(
        _name(f"{count} Gerstner Waves", tree_type), tree_type, inputs, outputs, body
    )


def mover(name: str, count: int, more: groups.Sockets, position: Position) -> Any:
    """A modifier's group, which moves each vertex to `position`."""

    def body(m: NodeMaths, given: Terms) -> Terms:
        def waves_at(rest: Value) -> Terms:
            passed = {each: given[each] for each in wave_inputs} | {"Rest": rest}
            return m.call(summed(GEOMETRY, count), passed)

        for item in m.tree.nodes.id_data.interface.items_tree:
            item.hide_in_modifier = item.name in wave_inputs
        moved = {"Geometry": given["Geometry"], "Position": position(m, given, waves_at)}
        return m.node("GeometryNodeSetPosition", moved)

    geometry, wave_inputs = {"Geometry": "Geometry"}, TIME | _wave_inputs(count)
    inputs = {**geometry, **more, **wave_inputs}
    return formula_group(f"{name} ({count} Waves)", GEOMETRY, inputs, geometry, body)

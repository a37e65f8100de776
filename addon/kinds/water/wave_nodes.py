"""The wave formula as node groups, for shaders and for geometry.

There is one group for each number of waves, shared by the whole file. The waves themselves are its
inputs, so an edit changes values and never builds a node. They are summed three at a time, one in
each part of a vector, which takes far fewer nodes.
"""

import math
from functools import reduce
from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.water import gerstner
from ....core.kinds.water.spectrum import Waves, long_count
from ....core.kinds.water.wave_time import turned
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.patterns import Sines
from ...nodes.shading import smooth, waiting_for

SHADER, GEOMETRY = "ShaderNodeTree", "GeometryNodeTree"
TIME = {"Share": "Float", "Period": "Float"}
# Files store the names of sockets: Crests is `k_phase`, Orbit `motion` and Squeeze compression.
PARTS = ("Crests", "Orbit")
# Each of these does nothing at zero, as in a file from before it.
LOSSES = {f"{name.replace('_', ' ').title()} Loss": "Float" for name in gerstner.Gains._fields}
SURF = {"Damping": "Float"} | {f"Surf {name}": "Vector" for name in ("Offset", "Slope", "Squeeze")}
SUMS = (*gerstner.Weights._fields, "quadrature")
AT_ONCE = 12  # waves that Cycles may have under way


def values(waves: Waves) -> dict[str, list[float]]:
    """The inputs that stand for these waves."""
    k_phase, motions = (each.T.tolist() for each in waves.vectors())
    pairs = [vector for pair in zip(k_phase, motions, strict=True) for vector in pair]
    return dict(zip(wave_inputs(len(k_phase)), pairs, strict=True))


def wave_inputs(count: int) -> dict[str, str]:
    return {f"{part} {n + 1}": "Vector" for n in range(count) for part in PARTS}


def group_name(name: str, tree_type: str) -> str:
    return f"{name} (Shader)" if tree_type == SHADER else name


def _three_waves(tree_type: str) -> Any:
    """Every input is a vector. Left to convert numbers, Cycles 4 would finish no wave until it had
    begun them all, run out of stack, and draw black."""

    def body(m: NodeMaths, given: Terms) -> Terms:
        (x, y, phase), (reach, amplitude, frequency) = (
            [
                m.vector(*each)
                for each in zip(*(m.parts(given[f"{part} {n}"]) for n in "123"), strict=True)
            ]
            for part in PARTS
        )
        turns = turned(m, frequency, given["Share"], given["Period"], given["Least Turns"])
        phase = m.multiply_add(turns, -math.tau, phase)
        angle = m.multiply_add(x, given["X"], m.multiply_add(y, given["Y"], phase))
        sine, cosine = m.sin(angle), m.cos(angle)
        weights = gerstner.weights(x, y, reach * given["Sway"], amplitude * given["Height"])
        fine_sine, fine_cosine = sine, cosine
        if tree_type == SHADER:
            # A wave that is shorter than a pixel would only sparkle, so it fades from the shading.
            spanned = m.multiply_add(x, given["Pixel X"], y * given["Pixel Y"])
            fade = m.multiply_add(spanned, spanned, 1.0)
            fine_sine, fine_cosine = sine / fade, cosine / fade
        factors = (sine, sine, cosine, *[fine_sine] * 2, *[fine_cosine] * 3, sine)
        terms = zip(sums, (*weights, weights.up), factors, strict=True)
        return {name: m.multiply_add(one, other, given[name]) for name, one, other in terms}

    sums = dict.fromkeys((name.replace("_", " ").title() for name in SUMS), "Vector")
    common = (
        "X",
        "Y",
        "Pixel X",
        "Pixel Y",
        *TIME,
        "Least Turns",
        "Sway",
        "Height",
    )
    inputs = dict.fromkeys(common, "Vector") | wave_inputs(3) | sums
    name = group_name("Three Gerstner Waves", tree_type)
    return formula_group(name, tree_type, inputs, sums, body)


def _warp(m: NodeMaths, given: Terms, count: int) -> Value:
    """Far away, where a few waves would make a lattice of glitter, their shading wanders."""
    length = math.tau / m.length(given[f"Crests {count * 5 // 8 + 1}"] * (1.0, 1.0, 0.0))
    wander = Sines(m).noise(given["Rest"] / length, 0.16, 2, 0.45)["Color"] - 0.5
    return wander * (smooth(m, 0.002, 0.03, m.length(given["Pixel"]) / length) * length * 3.5)


def _sums(m: NodeMaths, given: Terms, tree_type: str, count: int, is_shading: bool) -> list[Value]:
    rest, pixel = given["Rest"], given["Pixel"]
    if is_shading:
        rest = rest + _warp(m, given, count)
        pixel = waiting_for(m, pixel, rest)
    (x, y, _), (pixel_x, pixel_y, _) = m.parts(rest), m.parts(pixel)
    numbers = {"X": x, "Y": y, "Pixel X": pixel_x, "Pixel Y": pixel_y}
    numbers |= {name: given[name] for name in TIME} | {"Least Turns": m.less(0.0, given["Period"])}
    common = {name: m.vector(each, each, each) for name, each in numbers.items()}
    gains = [1.0 - given[name] for name in LOSSES]
    group, sums, lanes = _three_waves(tree_type), {}, {}
    for first in range(0, count, 3):
        if tree_type == SHADER and first and first % AT_ONCE == 0:
            done = reduce(m.add, list(sums.values())[2:] if is_shading else list(sums.values())[:3])
            common |= {name: waiting_for(m, common[name], done) for name in list(numbers)[:4]}
        starts = tuple(0 if first + lane < long_count(count) else 2 for lane in range(3))
        if starts not in lanes:
            lanes[starts] = {
                name: m.vector(*(gains[start + index] for start in starts))
                for index, name in enumerate(("Sway", "Height"))
            }
        own = {
            f"{part} {lane + 1}": given[f"{part} {first + lane + 1}"]
            for lane in range(min(count - first, 3))
            for part in PARTS
        }
        sums = m.call(group, common | lanes[starts] | own | sums)
    return [m.dot(each, (1.0, 1.0, 1.0)) for each in sums.values()]


def summed(tree_type: str, count: int) -> Any:
    """From a place of rest: its Offset, its Normal, and the fraction of area lost to the Squeeze.

    Pixel is the level stretch of water that one pixel covers. Swell is the height now and a
    quarter of a period ago, and the share of the short waves that is left.
    """

    def body(m: NodeMaths, given: Terms) -> Terms:
        kept = 1.0 - given["Damping"]

        def offset(west: Value, south: Value, up: Value) -> Value:
            factors = m.vector(-1.0, -1.0, 1.0) * kept
            return m.multiply_add(m.vector(west, south, up), factors, given["Surf Offset"])

        exact = _sums(m, given, tree_type, count, is_shading=False)
        *sums, quadrature = (
            _sums(m, given, SHADER, count, is_shading=True) if tree_type == SHADER else exact
        )
        slope = given["Surf Slope"] - m.vector(sums[3], sums[4], 0.0) * kept
        compression = m.vector(*sums[5:]) * kept
        normal = gerstner.normal(m, slope, compression + given["Surf Squeeze"])
        return {
            "Offset": offset(*exact[:3]),
            "Normal": waiting_for(m, normal, sums[2] + quadrature),
            "Squeeze": m.dot(compression, (1.0, 1.0, 0.0)),
            "Swell": m.vector(sums[2], quadrature, 1.0 - given["Short Height Loss"]) * kept,
        }

    inputs = {"Rest": "Vector", "Pixel": "Vector", **TIME, **wave_inputs(count), **LOSSES, **SURF}
    outputs = {"Offset": "Vector", "Normal": "Vector", "Squeeze": "Float", "Swell": "Vector"}
    name = group_name(f"{count} Gerstner Waves", tree_type)
    return formula_group(name, tree_type, inputs, outputs, body)

"""Stars, and the way in which each part of the sky becomes a node group of its own."""

import inspect
import math
from collections.abc import Callable

from ....core.fields.formula import Value, is_vector
from ....core.kinds.sky.ephemeris import direction
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import smooth

Formula = Callable[..., Value]


def grouped(name: str) -> Callable[[Formula], Formula]:
    """Run a formula that gives a vector as one node. Small trees are quick to build and to read."""

    def wrap(formula: Formula) -> Formula:
        _, *names = (
            each.replace("_", " ").title() for each in inspect.signature(formula).parameters
        )

        def body(m: NodeMaths, given: Terms) -> Terms:
            return {name: formula(m, *(given[each] for each in names))}

        def call(m: NodeMaths, *values: Value) -> Value:
            given = dict(zip(names, values, strict=True))
            inputs = {each: "Vector" if is_vector(given[each]) else "Float" for each in names}
            group = formula_group(f"Sky {name}", "ShaderNodeTree", inputs, {name: "Vector"}, body)
            return m.call(group, given)[name]

        return call

    return wrap


towards = grouped("Direction")(direction)


@grouped("Stars")
def starlight(m: NodeMaths, view: Value, latitude: Value, hour: Value) -> Value:
    axes = [(0.0, hour), (0.0, hour + math.pi / 2), (math.pi / 2, hour)]
    fixed = m.vector(*(m.dot(view, towards(m, latitude, *axis)) for axis in axes))
    cells = m.tree.node("ShaderNodeTexVoronoi", {"Vector": fixed.handle, "Scale": 75})
    size, warmth, _ = m.parts(m.term(cells["Color"]))
    spot = smooth(m, 0.12, 0.02, m.term(cells["Distance"]))
    tint = m.mix(m.vector(0.6, 0.78, 1.0), m.vector(1.0, 0.86, 0.7), warmth)
    stars = tint * (spot * (m.power(size, 7.0) * 7.0 + 0.3))
    off_plane = m.dot(fixed, (0.62, -0.63, 0.46))
    dust = smooth(m, 0.3, 0.8, m.term(m.tree.noise(fixed.handle, 5, 4, 0.7)))
    galaxy = m.exp(off_plane * off_plane * -40.0) * dust * (0.03, 0.034, 0.052)
    return (stars + galaxy) * smooth(m, 0.0, 0.16, m.parts(view)[2])

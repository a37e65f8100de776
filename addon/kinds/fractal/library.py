"""The pieces of distance fields, and the whole fractals, as node groups for users to combine."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ....core.fields import primitives
from ....core.fields.formula import Value
from ....core.kinds.fractal.kind import Fractal
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import keyed
from .raymarch_nodes import NodeField, group_name, title

POINT = {"Point": "Vector"}
PAIR = {"First": "Float", "Second": "Float"}
BLENDED = PAIR | {"Blend": ("Float", 0.2)}
CROSS = {"Half Length": ("Float", 1), "Half Width": ("Float", 1 / 3)}


def _fold(m: NodeMaths, point: Value, normal: Value) -> Value:
    return primitives.fold(m, point, primitives.unit(m, normal))


# By name: the formula, its inputs in order, and whether it gives a distance or a point.
PIECES: dict[str, tuple[Callable[..., Value], dict[str, Any], str]] = {
    "sphere": (primitives.sphere, POINT | {"Radius": ("Float", 1)}, "Distance"),
    "box": (primitives.box, POINT | {"Half Size": ("Vector", (1, 1, 1))}, "Distance"),
    "torus": (
        primitives.torus,
        POINT | {"Radius": ("Float", 0.7), "Tube": ("Float", 0.25)},
        "Distance",
    ),
    "cross": (primitives.cross, POINT | CROSS, "Distance"),
    "union": (primitives.union, PAIR, "Distance"),
    "subtraction": (primitives.subtraction, PAIR, "Distance"),
    "intersection": (primitives.intersection, PAIR, "Distance"),
    "smooth_union": (primitives.smooth_union, BLENDED, "Distance"),
    "smooth_subtraction": (primitives.smooth_subtraction, BLENDED, "Distance"),
    "smooth_intersection": (primitives.smooth_intersection, BLENDED, "Distance"),
    "fold": (_fold, POINT | {"Normal": ("Vector", (1, 0, 0))}, "Point"),
    "repeat": (primitives.repeat, POINT | {"Period": ("Vector", (2, 2, 2))}, "Point"),
}


def piece(name: str, tree_type: str) -> Any:
    formula, inputs, output = PIECES[name]
    return formula_group(
        group_name(f"Field {name.replace('_', ' ').title()}", tree_type),
        tree_type,
        inputs,
        {output: "Vector" if output == "Point" else "Float"},
        lambda m, given: {output: formula(m, *(given[each] for each in inputs))},
    )


def whole(fractal: Fractal, tree_type: str) -> Any:
    """The fractal of this formula and number of levels, in metres."""
    inputs: dict[str, Any] = POINT | {"Size": ("Float", 2)}
    for name in fractal.parameters:
        inputs[name.title()] = keyed.socket_type(name), getattr(fractal, name)
    name = group_name(f"Field {title(fractal)}", tree_type)
    outputs = {"Distance": "Float", "Fineness": "Float"}
    return formula_group(name, tree_type, inputs, outputs, partial(_whole, fractal))


def _whole(fractal: Fractal, m: NodeMaths, given: Terms) -> Terms:
    field = NodeField(m, fractal, lambda name: given[name.title()])
    half = given["Size"] * 0.5
    point = given["Point"] / half
    return {"Distance": field.distance(point) * half, "Fineness": field.trap(point)}

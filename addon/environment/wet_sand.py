"""The node group that tells a ground's material where the surf has wetted it.

It is dry until a sea fills it in, so land without a sea pays nothing for it.
"""

from collections.abc import Callable
from typing import Any

from ...core.fields.formula import Value
from ..nodes import ownership
from ..nodes.maths import NodeMaths, formula_group
from ..nodes.tree import Tree

NAME = "Wet Sand"
DAMP = 0.6


def wetness(m: NodeMaths) -> Value:
    """0 where dry, `DAMP` as far up as the waves reach, and 1 where one has just drawn back."""
    return m.call(node_group())["Wetness"]


def node_group() -> Any:
    return formula_group(
        NAME, "ShaderNodeTree", {}, {"Wetness": "Float"}, lambda _m, _given: {"Wetness": 0.0}
    )


def fill(formula: Callable[[NodeMaths], Value]) -> None:
    """Unless the user has edited the group."""

    def build(group: Any) -> None:
        m = NodeMaths(Tree(group))
        m.tree.feed(m.tree.nodes.new("NodeGroupOutput").inputs[0], m.plug(formula(m)))
        m.tree.arrange()

    ownership.upgrade(node_group(), build, is_outdated=True)

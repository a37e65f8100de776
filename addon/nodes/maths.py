"""The back end that turns a formula into Math and Vector Math nodes, for shaders or geometry."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...core.fields.formula import Operation, SymbolicMaths, Term, Value
from . import groups
from .tree import Tree

VECTOR_SPELLING = {"FRACT": "FRACTION"}
Terms = dict[str, Value]


class NodeMaths(SymbolicMaths):
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def term(self, socket: Any) -> Term:
        """An output, as a value for formulas. A colour is a vector."""
        return Term(self, socket, socket.type in ("VECTOR", "RGBA"))

    def plug(self, value: Value, as_vector: bool = False) -> Any:
        """A formula's value, as an input for `Tree.node`."""
        if isinstance(value, Term):
            return value.handle
        numbers = np.ravel(value).astype(float).tolist()
        return numbers if len(numbers) == 3 else numbers * 3 if as_vector else numbers[0]

    def node(self, node_type: str, inputs: Mapping[str, Value] = {}, **options: Any) -> Terms:
        """`Tree.node`, with values in and out."""
        plugged = {
            name: each.handle if isinstance(each, Term) else each for name, each in inputs.items()
        }
        return self.terms(self.tree.node(node_type, plugged, **options))

    def call(self, node_group: Any, inputs: Mapping[str, Value] = {}) -> Terms:
        """`groups.call`, with values in and out."""
        plugged = {name: self.plug(each) for name, each in inputs.items()}
        return self.terms(groups.call(self.tree, node_group, plugged))

    def terms(self, sockets: Mapping[str, Any]) -> Terms:
        return {name: self.term(socket) for name, socket in sockets.items()}

    def write(self, operation: Operation, operands: tuple[Value, ...], of_vectors: bool) -> Any:
        inputs = [self.plug(each, of_vectors) for each in operands]
        if operation.constant is not None:
            inputs.append(operation.constant)
        if not of_vectors:
            return self.tree.math(operation.node, *inputs)
        outputs = self.tree.node(
            "ShaderNodeVectorMath",
            dict(zip(("Vector", "Vector_001", "Vector_002"), inputs, strict=False)),
            operation=VECTOR_SPELLING.get(operation.node, operation.node),
        )
        return outputs["Value" if operation.gives_number else "Vector"]

    def write_vector(self, x: Value, y: Value, z: Value) -> Any:
        inputs = {"X": self.plug(x), "Y": self.plug(y), "Z": self.plug(z)}
        return self.tree.node("ShaderNodeCombineXYZ", inputs)["Vector"]

    def write_parts(self, vector: Term) -> list[Any]:
        return list(self.tree.node("ShaderNodeSeparateXYZ", {"Vector": vector.handle}).values())


def formula_group(
    name: str,
    tree_type: str,
    inputs: groups.Sockets,
    outputs: groups.Sockets,
    formula: Callable[[NodeMaths, Terms], Mapping[str, Value]],
) -> Any:
    """`groups.group`, for a body that takes and gives values."""

    def body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
        m = NodeMaths(tree)
        return {name: m.plug(value) for name, value in formula(m, m.terms(given)).items()}

    return groups.group(name, tree_type, inputs, outputs, body)

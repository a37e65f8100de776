"""The back end that turns a formula into Math and Vector Math nodes, for shaders or geometry."""

from typing import Any

import numpy as np

from ...core.formula import Operation, SymbolicMaths, Term, Value
from . import Tree

VECTOR_SPELLING = {"FRACT": "FRACTION"}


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

    def write(self, operation: Operation, operands: tuple[Value, ...], of_vectors: bool) -> Any:
        inputs = [self.plug(each, of_vectors) for each in operands]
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

"""Formulas written once, and run as numpy, as nodes or as GLSL.

A formula is a function whose first argument is a `Maths`. Its values are numbers and 3-vectors,
which take + - * / and mix freely: a number stands for a vector of three equal parts. It has no
branches; `less` and `mix` choose between values, and `iterate` loops.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Value = Any
State = list[Value]


@dataclass
class Operation:
    numpy: Callable[..., Any]
    glsl: str
    node: str  # the operation of a Math or Vector Math node
    gives_number: bool = False  # even of vectors
    constant: float | None = None  # a last input that only the node needs
    name: str = ""

    def __set_name__(self, _owner: type, name: str) -> None:
        self.name = name

    def __get__(self, maths: Maths, _owner: type | None = None) -> Callable[..., Value]:
        return lambda *operands: maths.apply(self.name, *operands)


def _dot(first: Any, second: Any) -> Any:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def _cross(a: Any, b: Any) -> Any:
    return np.stack([a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)])


class Maths:
    """Each operation is called as a method: `m.sin(x)`."""

    add = Operation(np.add, "{} + {}", "ADD")
    subtract = Operation(np.subtract, "{} - {}", "SUBTRACT")
    multiply = Operation(np.multiply, "{} * {}", "MULTIPLY")
    divide = Operation(np.divide, "{} / {}", "DIVIDE")
    multiply_add = Operation(lambda a, b, c: a * b + c, "{} * {} + {}", "MULTIPLY_ADD")
    min = Operation(np.minimum, "min({}, {})", "MINIMUM")
    max = Operation(np.maximum, "max({}, {})", "MAXIMUM")
    abs = Operation(np.abs, "abs({})", "ABSOLUTE")
    floor = Operation(np.floor, "floor({})", "FLOOR")
    fract = Operation(lambda a: a - np.floor(a), "fract({})", "FRACT")
    sin = Operation(np.sin, "sin({})", "SINE")
    cos = Operation(np.cos, "cos({})", "COSINE")
    # Of numbers only.
    sqrt = Operation(np.sqrt, "sqrt({})", "SQRT")
    exp = Operation(np.exp, "exp({})", "EXPONENT")
    log = Operation(np.log, "log({})", "LOGARITHM", constant=math.e)
    power = Operation(np.power, "pow({}, {})", "POWER")
    atan2 = Operation(np.arctan2, "atan({}, {})", "ARCTAN2")
    less = Operation(lambda a, b: np.less(a, b).astype(np.float32), "float({} < {})", "LESS_THAN")
    # Of vectors only.
    dot = Operation(_dot, "dot({}, {})", "DOT_PRODUCT", gives_number=True)
    length = Operation(lambda a: np.sqrt(_dot(a, a)), "length({})", "LENGTH", gives_number=True)
    cross = Operation(_cross, "cross({}, {})", "CROSS_PRODUCT")
    normalize = Operation(lambda a: a / np.sqrt(_dot(a, a)), "normalize({})", "NORMALIZE")

    def apply(self, name: str, *operands: Value) -> Value:
        raise NotImplementedError

    def vector(self, x: Value, y: Value, z: Value) -> Value:
        raise NotImplementedError

    def parts(self, vector: Value) -> tuple[Value, Value, Value]:
        raise NotImplementedError

    def clamp(self, value: Value, low: Value = 0.0, high: Value = 1.0) -> Value:
        return self.min(self.max(value, low), high)

    def mix(self, start: Value, end: Value, t: Value) -> Value:
        return self.multiply_add(end - start, t, start)

    def smoothstep(self, start: Value, end: Value, value: Value) -> Value:
        t = self.clamp((value - start) / (end - start))
        return t * t * self.multiply_add(t, -2.0, 3.0)

    def iterate(
        self, count: int, step: Callable[..., State], state: State, is_going: Callable[..., Value]
    ) -> State:
        """Apply `step` at most `count` times, and no more once `is_going` gives 0.

        Whatever they read that differs from point to point must be part of the state. Nodes cannot
        stop, so they go on and discard the results, which must therefore be finite.
        """
        for _ in range(count):
            going = is_going(*state)
            pairs = zip(state, step(*state), strict=True)
            state = [old if new is old else self.mix(old, new, going) for old, new in pairs]
        return state


OPERATIONS = {name: each for name, each in vars(Maths).items() if isinstance(each, Operation)}


class NumpyMaths(Maths):
    """Numbers are (n,) arrays and vectors (3, n), so that the two broadcast together."""

    def __init__(self) -> None:
        vars(self).update({name: each.numpy for name, each in OPERATIONS.items()})

    def vector(self, x: Value, y: Value, z: Value) -> Value:
        # Several times quicker than np.stack on the few points that a collision test has.
        stacked = np.empty((3, *np.broadcast(x, y, z).shape), np.result_type(x, y, z))
        stacked[0], stacked[1], stacked[2] = x, y, z
        return stacked.reshape(3, -1)

    def parts(self, vector: Value) -> tuple[Value, Value, Value]:
        return vector[0], vector[1], vector[2]

    def clamp(self, value: Value, low: Value = 0.0, high: Value = 1.0) -> Value:
        # Only on many points, and between plain numbers, is np.clip the quicker.
        if type(low) is type(high) is float and getattr(value, "size", 0) > 2000:
            return value.clip(low, high)
        return super().clamp(value, low, high)

    def iterate(
        self, count: int, step: Callable[..., State], state: State, is_going: Callable[..., Value]
    ) -> State:
        """Only the points still going are stepped."""
        width = np.broadcast(*state).shape[-1]
        results = [each + np.zeros(width) for each in state]
        state, active = results, np.arange(width)
        for _ in range(count):
            going = np.flatnonzero(is_going(*state))
            if len(going) < len(active):
                state, active = [each.take(going, axis=-1) for each in state], active[going]
            state = step(*state)
            for result, value in zip(results, state, strict=True):
                result[..., active] = value
        return results


NUMPY = NumpyMaths()


def _operator(name: str, flipped: bool = False) -> Callable[[Term, Value], Value]:
    return lambda term, other: term.maths.apply(
        name, *((other, term) if flipped else (term, other))
    )


class Term:
    """A value known only when the shader runs. `handle` is its socket or its GLSL."""

    __array_ufunc__ = None  # so that numpy's numbers leave the arithmetic to us

    def __init__(self, maths: SymbolicMaths, handle: Any, is_vector: bool) -> None:
        self.maths, self.handle, self.is_vector = maths, handle, is_vector

    __add__, __radd__ = _operator("add"), _operator("add", flipped=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", flipped=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", flipped=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", flipped=True)

    def __neg__(self) -> Value:
        return self * -1.0


def is_vector(value: Value) -> bool:
    return value.is_vector if isinstance(value, Term) else np.size(value) == 3


def _is_constant(*values: Value) -> bool:
    return not any(isinstance(value, Term) for value in values)


class SymbolicMaths(Maths):
    """Works out at once whatever is constant, and writes the rest for a shader to work out."""

    def write(self, operation: Operation, operands: tuple[Value, ...], of_vectors: bool) -> Any:
        raise NotImplementedError

    def write_vector(self, x: Value, y: Value, z: Value) -> Any:
        raise NotImplementedError

    def write_parts(self, vector: Term) -> list[Any]:
        raise NotImplementedError

    def apply(self, name: str, *operands: Value) -> Value:
        operation = OPERATIONS[name]
        if _is_constant(*operands):
            return operation.numpy(*operands)
        of_vectors = any(is_vector(each) for each in operands)
        handle = self.write(operation, operands, of_vectors)
        return Term(self, handle, of_vectors and not operation.gives_number)

    def vector(self, x: Value, y: Value, z: Value) -> Value:
        if _is_constant(x, y, z):
            return NUMPY.vector(x, y, z)
        return Term(self, self.write_vector(x, y, z), is_vector=True)

    def parts(self, vector: Value) -> tuple[Value, Value, Value]:
        if _is_constant(vector):
            return NUMPY.parts(vector)
        x, y, z = (Term(self, handle, is_vector=False) for handle in self.write_parts(vector))
        return x, y, z


class GlslMaths(SymbolicMaths):
    """Collects one statement for each operation in `statements`."""

    def __init__(self) -> None:
        self.statements: list[str] = []

    def text(self, value: Value) -> str:
        if isinstance(value, Term):
            return value.handle
        numbers = ", ".join(repr(float(number)) for number in np.ravel(value))
        return f"vec3({numbers})" if is_vector(value) else f"({numbers})"

    def call(self, function: str, *arguments: Value) -> Term:
        """The number that a GLSL function gives."""
        expression = f"{function}({', '.join(map(self.text, arguments))})"
        return Term(self, self._named(expression, is_vector=False), is_vector=False)

    def write(self, operation: Operation, operands: tuple[Value, ...], of_vectors: bool) -> str:
        texts = [
            f"vec3({self.text(each)})" if of_vectors and not is_vector(each) else self.text(each)
            for each in operands
        ]
        return self._named(operation.glsl.format(*texts), of_vectors and not operation.gives_number)

    def write_vector(self, x: Value, y: Value, z: Value) -> str:
        return self._named(f"vec3({self.text(x)}, {self.text(y)}, {self.text(z)})", True)

    def write_parts(self, vector: Term) -> list[str]:
        return [f"{vector.handle}.{axis}" for axis in "xyz"]

    def iterate(
        self, count: int, step: Callable[..., State], state: State, is_going: Callable[..., Value]
    ) -> State:
        variables = [self._copy(each) for each in state]
        self.statements.append(f"for (int i = 0; i < {count}; i++) {{")
        going = self.text(is_going(*variables))
        self.statements.append(f"if ({going} < 0.5) break;")
        results = [self._copy(each) for each in step(*variables)]
        for variable, result in zip(variables, results, strict=True):
            self.statements.append(f"{variable.handle} = {result.handle};")
        self.statements.append("}")
        return list(variables)

    def _copy(self, value: Value) -> Term:
        return Term(self, self._named(self.text(value), is_vector(value)), is_vector(value))

    def _named(self, expression: str, is_vector: bool) -> str:
        name = f"v{len(self.statements)}"
        self.statements.append(f"{'vec3' if is_vector else 'float'} {name} = {expression};")
        return name


def glsl_function(name: str, formula: Callable[..., Value], **parameters: str) -> str:
    """A formula as the text of a function. Each parameter is a "float" or a "vec3"."""
    m = GlslMaths()
    result = formula(m, *(Term(m, each, kind == "vec3") for each, kind in parameters.items()))
    listed = ", ".join(f"{kind} {each}" for each, kind in parameters.items())
    body = "\n    ".join([*m.statements, f"return {m.text(result)};"])
    return f"{'vec3' if is_vector(result) else 'float'} {name}({listed})\n{{\n    {body}\n}}\n"

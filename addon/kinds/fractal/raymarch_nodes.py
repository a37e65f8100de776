"""A fractal's field and the march along a ray, as node groups for shaders or for geometry."""

from collections.abc import Callable
from typing import Any

from ....core.fields import shading
from ....core.fields.distance_field import DistanceField
from ....core.fields.formula import Value, is_vector
from ....core.kinds.fractal.kind import Fractal
from ... import versions
from ...nodes import groups
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import keyed

SHADER, GEOMETRY = "ShaderNodeTree", "GeometryNodeTree"
BLOCK = 8  # steps in one group, where they are unrolled
RAY = {"Origin": "Vector", "Direction": "Vector", "Side": "Float", "End": "Float"}
TRAVELLED = {"Travelled": "Float"}


def title(fractal: Fractal) -> str:
    """It names every node tree whose structure follows from the formula."""
    optional = (name.title() for name in fractal.parameters if fractal.declared[name].unset)
    return " ".join([fractal.definition.label, str(fractal.levels), *optional])


def tolerance(m: NodeMaths, travelled: Value) -> Value:
    """A point this near the surface is on it."""
    return m.multiply_add(travelled, 2e-4, 2e-5)


class NodeField:
    """The field within one tree, in the space where the fractal's cube runs from -1 to 1."""

    def __init__(self, m: NodeMaths, fractal: Fractal, parameter: Callable[[str], Value]) -> None:
        """`parameter` gives the value of a setting that the formula reads."""
        self.m, self.fractal = m, fractal
        self.tree_type = m.tree.nodes.id_data.bl_idname
        self.sockets = {
            name: "Vector" if is_vector(value) else "Float"
            for name, value in fractal.shape.constants.items()
        }
        given = {name.title(): parameter(name) for name in fractal.parameters}
        inputs = {name.title(): keyed.socket_type(name) for name in fractal.parameters}
        self.constants: Terms = {}
        if self.sockets:
            self.constants = m.call(
                self._group("Set-Up", inputs, self.sockets, self._set_up), given
            )

    def distance(self, point: Value) -> Value:
        return self._sampled(self.m, self.constants, "Distance", point)

    def trap(self, point: Value) -> Value:
        return self._sampled(self.m, self.constants, "Fineness", point)

    def march(
        self, origin: Value, direction: Value, start: Value, end: Value, side: Value, steps: int
    ) -> Value:
        """How far the ray gets, at most `end`. `side` is -1 for one that starts in the solid."""
        m = self.m
        ray = dict(zip(RAY, (origin, direction, side, end), strict=True)) | self.constants
        inputs = RAY | TRAVELLED | self.sockets
        step = self._group("Step", inputs, TRAVELLED, self._step)
        if self.tree_type == GEOMETRY or versions.HAS_SHADER_LOOPS:

            def once(travelled: Any, earlier: Any) -> list[Any]:
                further = _chain(m, [step], ray, m.term(travelled))
                return [further.handle, m.min(m.term(earlier), further).handle]

            # Cycles unrolls the zone and walks it by recursion, first inputs first. Through the
            # running minimum it meets the steps in order, and never goes deeper than one of them.
            last, least = groups.repeat(m.tree, steps, [m.plug(start)] * 2, once)
            return m.max(m.term(least), m.term(last)) if self.tree_type == SHADER else m.term(last)

        def several(m: NodeMaths, given: Terms) -> Terms:
            same = {name: given[name] for name in ray}
            return {"Travelled": _chain(m, [step] * BLOCK, same, given["Travelled"])}

        block = self._group(f"{BLOCK} Steps", inputs, TRAVELLED, several)
        travelled = least = start
        for each in [block] * (steps // BLOCK) + [step] * (steps % BLOCK):
            travelled = _chain(m, [each], ray, travelled)
            least = m.min(least, travelled)
        return m.max(least, travelled)

    def ambient_occlusion(self, point: Value, facing: Value, side: Value) -> Value:
        slope = self.fractal.definition.slope
        return shading.ambient_occlusion(
            self.m, lambda at: self.distance(at) * side, point, facing, slope
        )

    def side(self, point: Value) -> Value:
        return self.m.multiply_add(self.m.less(self.distance(point), 0.0), -2.0, 1.0)

    def span(self, origin: Value, direction: Value) -> tuple[Value, Value]:
        return shading.span(self.m, origin, direction, self.fractal.is_endless)

    def _set_up(self, m: NodeMaths, given: Terms) -> Terms:
        parameters = {name: given[name.title()] for name in self.fractal.parameters}
        return self.fractal.definition.field(m, self.fractal.levels, parameters).constants

    def _step(self, m: NodeMaths, given: Terms) -> Terms:
        point = m.multiply_add(given["Direction"], given["Travelled"], given["Origin"])
        distance = self._sampled(m, given, "Distance", point)
        further = m.multiply_add(distance, given["Side"], given["Travelled"])
        return {"Travelled": m.min(further, given["End"])}

    def _sampled(self, m: NodeMaths, known: Terms, output: str, point: Value) -> Value:
        def formula(m: NodeMaths, given: Terms) -> Terms:
            shape = DistanceField(self.fractal.definition, self.fractal.levels, given)
            found = shape.sample(m, given["Point"])
            return {output: found.distance if output == "Distance" else found.trap()}

        group = self._group(output, {"Point": "Vector"} | self.sockets, {output: "Float"}, formula)
        return m.call(group, {"Point": point} | {name: known[name] for name in self.sockets})[
            output
        ]

    def _group(
        self, part: str, inputs: Any, outputs: Any, formula: Callable[[NodeMaths, Terms], Terms]
    ) -> Any:
        name = group_name(f"{title(self.fractal)} {part}", self.tree_type)
        return formula_group(name, self.tree_type, inputs, outputs, formula)


def group_name(name: str, tree_type: str) -> str:
    return f"{name} (Geometry)" if tree_type == GEOMETRY else name


def _chain(m: NodeMaths, steps: list[Any], ray: Terms, travelled: Value) -> Value:
    for step in steps:
        travelled = m.call(step, ray | {"Travelled": travelled})["Travelled"]
    return travelled

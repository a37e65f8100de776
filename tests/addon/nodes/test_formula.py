import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.nodes import groups, modifiers
from shapewright.addon.nodes.maths import NodeMaths
from shapewright.core.fields.formula import NUMPY, OPERATIONS
from support import scene_positions

OF_NUMBERS = {"sqrt": 1, "exp": 1, "log": 1, "power": 2, "atan2": 2, "less": 2}


@pytest.mark.parametrize("name", OPERATIONS)
def test_nodes_agree_with_numpy(name):
    def formula(m, point, gain):
        x, y, z = m.parts(point)
        other = m.vector(y + 1, 0.71, gain + 0.1) - m.vector(1, -2, 3) * z
        operands = (x, y) if name in OF_NUMBERS else (1.7 * point, other, x)
        result = getattr(m, name)(*operands[: OPERATIONS[name].glsl.count("{}")])
        return m.mix(point, -result / 2, m.smoothstep(0.0, 4.0, x))

    def body(tree, given):
        m = NodeMaths(tree)
        point = m.term(tree.node("GeometryNodeInputPosition")["Position"])
        moved = m.plug(formula(m, point, m.term(given["Gain"])))
        inputs = {"Geometry": given["Geometry"], "Position": moved}
        return tree.node("GeometryNodeSetPosition", inputs)

    obj = sw.add(sw.Sheet(offset=(0.31, 0.43, 0.2), u=(2, 0, 0.3)))
    geometry = {"Geometry": "Geometry"}
    group = groups.group(name, "GeometryNodeTree", geometry | {"Gain": "Float"}, geometry, body)
    modifiers.ensure(obj, group, {"Gain": 1.5})
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    expected = formula(NUMPY, scene_positions(obj).T, 1.5).T
    np.testing.assert_allclose(scene_positions(evaluated), expected, atol=1e-5)

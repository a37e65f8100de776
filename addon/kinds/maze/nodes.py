"""The Geometry Nodes that compare stored step numbers with the scene's time."""

import math
from collections.abc import Callable
from typing import Any

from ....core.geometry.attribute_names import VELOCITY
from ....core.kinds.maze import timeline
from ....core.kinds.maze.settings import MAX_CELLS
from ...bpy_types import Object
from ...nodes import groups, modifiers
from ...nodes.maths import NodeMaths
from ...nodes.tree import Tree
from .materials import STATES

# A chain of leaders has at most log₂(cells) links, and each jump halves it.
JUMPS = math.ceil(math.log2(math.log2(MAX_CELLS)))


class ModifierNodes(NodeMaths):
    """Builds a modifier's nodes, each acting on the geometry that the last one left."""

    def __init__(self, tree: Tree, given: dict[str, Any]) -> None:
        super().__init__(tree)
        self.geometry, self.given = given["Geometry"], given
        self.now = self.term(tree.node("GeometryNodeInputSceneTime")["Seconds"])

    def input(self, name: str) -> Any:
        return self.term(self.given[name])

    def attribute(self, name: str, data_type: str = "INT") -> Any:
        return self.term(self.tree.attribute(name, data_type))

    def of_cell(self, value: Any, cell: Any) -> Any:
        inputs = {"Value": self.plug(value), "Index": self.plug(cell)}
        node = self.tree.node("GeometryNodeFieldAtIndex", inputs, data_type="INT", domain="FACE")
        return self.term(node["Value"])

    def then(self, node_type: str, inputs: dict[str, Any], **options: Any) -> None:
        plugged = {
            name: value if isinstance(value, str) else self.plug(value)
            for name, value in inputs.items()
        }
        node = self.tree.node(node_type, {"Geometry": self.geometry} | plugged, **options)
        self.geometry = node["Geometry"]

    def store(self, name: str, value: Any) -> None:
        self.geometry = self.tree.with_attribute(
            self.geometry, name, self.plug(value), "INT", "FACE"
        )

    def delete(self, domain: str, where: Any) -> None:
        self.then("GeometryNodeDeleteGeometry", {"Selection": where}, domain=domain)


def _falling(m: ModifierNodes) -> None:
    begins = m.multiply_add(
        m.attribute(timeline.FALLS) - 1, m.input("Build Step"), m.input("Build Start")
    )
    sunk = (m.now - begins) / m.input("Sinking")
    m.delete("POINT", m.less(0.9999, sunk))
    sink = m.attribute(timeline.SINK, "FLOAT_VECTOR")
    rate = m.max(6 * sunk * (1 - sunk), 0.0) / m.input("Sinking")  # of the smoothstep
    m.geometry = m.tree.with_attribute(m.geometry, VELOCITY, m.plug(sink * rate), "FLOAT_VECTOR")
    m.then("GeometryNodeSetPosition", {"Offset": sink * m.smoothstep(0.0, 1.0, sunk)})


def _tinting(m: ModifierNodes) -> None:
    def has_come(name: str, step: Any) -> Any:
        return m.less(m.attribute(name), m.min(m.floor(step) + 1, timeline.NEVER))

    # Colours merge when the wall between them is halfway down.
    fallen = (m.now - m.input("Build Start") - m.input("Sinking") / 2) / m.input("Build Step") + 1
    itself, leader = (
        m.term(m.tree.node("GeometryNodeInputIndex")["Index"]),
        m.attribute(timeline.LEADER),
    )
    m.store(timeline.LEADER, m.mix(itself, leader, has_come(timeline.JOINS, fallen)))
    for _ in range(JUMPS):
        m.store(timeline.LEADER, m.of_cell(leader, leader))
    region = m.of_cell(m.attribute(timeline.HUE), leader) + len(STATES)

    searched = (m.now - m.input("Search Start")) / m.input("Search Step")
    state = has_come(timeline.VISITED, searched) + has_come(timeline.ABANDONED, searched)
    is_building = m.less(m.now, m.input("Build End"))
    m.then("GeometryNodeSetMaterialIndex", {"Material Index": m.mix(state, region, is_building)})
    m.delete("FACE", 1 - m.max(is_building, has_come(timeline.SEEN, searched)))


def _drawing(m: ModifierNodes) -> None:
    fraction = m.max((m.now - m.input("Draw Start")) / m.input("Drawing"), 0.0)
    m.delete("FACE", m.less(fraction * 1.0001, m.attribute(timeline.DRAWN, "FLOAT")))


# By the companion's role: the group's name, its body, and its inputs from the `Timeline`.
BUILDING = ("build_start", "build_step", "sinking")
MODIFIERS: dict[str, tuple[str, Callable[[ModifierNodes], None], tuple[str, ...]]] = {
    "walls": ("Maze Falling Walls", _falling, BUILDING),
    "cells": (
        "Maze Cell Colours",
        _tinting,
        (*BUILDING, "build_end", "search_start", "search_step"),
    ),
    "solution": ("Maze Route Drawing", _drawing, ("draw_start", "drawing")),
}


def play(child: Object, role: str, times: timeline.Timeline) -> None:
    """Give a companion its modifier, with these times."""
    name, body, fields = MODIFIERS[role]
    values = {field.replace("_", " ").title(): float(getattr(times, field)) for field in fields}

    def build(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
        body(stage := ModifierNodes(tree, given))
        return {"Geometry": stage.geometry}

    geometry = {"Geometry": "Geometry"}
    inputs = geometry | dict.fromkeys(values, "Float")
    modifiers.ensure(
        child,
        groups.group(name, "GeometryNodeTree", inputs, geometry, build),
        values,
        settings=values,
    )

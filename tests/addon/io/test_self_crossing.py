"""Solids that would pass through themselves come out clean."""

import bpy
import numpy as np
import pytest
import trimesh
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.core import libraries
from shapewright.core.geometry.intersections import crosses_itself
from shapewright.core.steps import finish
from support import assert_clean_solid, assert_closed, crossing_pairs, welded

POINTS = st.lists(st.tuples(*[st.integers(-3, 3)] * 2, st.integers(0, 1)), min_size=3, max_size=7)


@settings(max_examples=25)
@given(POINTS, st.sampled_from([0.08, 0.3]))
def test_any_tube_is_clean_and_keeps_to_its_curve(points, radius):
    assume(len(set(points)) > 2)
    tube = sw.Bezier(points=points, radius=radius, samples=48, sides=8)
    surface = assert_clean_solid(tube.mesh())
    gaps = KDTree(tube.at(np.linspace(0, 1, 4000))).query(surface.vertices)[0]
    assert gaps.max() == pytest.approx(radius, 0.1)


def test_a_tube_with_no_crossing_needs_no_union(monkeypatch):
    monkeypatch.setattr(libraries, "_provided", [])
    for name in sw.Bezier.presets:
        assert len(sw.Bezier.preset(name).mesh().positions)


@given(st.tuples(*[st.floats(-1.5, 1.5)] * 3))
def test_the_check_agrees_with_blenders(shift):
    ball = trimesh.creation.icosphere(1, 0.5)
    both = ball + ball.copy().apply_scale(0.8).apply_translation(np.add(shift, 0.013))
    assert finish(crosses_itself(both.vertices, both.faces)) == (crossing_pairs(both) > 0)


def test_a_maze_on_suzanne():
    bpy.ops.mesh.primitive_monkey_add()
    bpy.ops.shapewright.add_maze_on_mesh()
    mesh = sw.settings(bpy.context.object).mesh()
    assert assert_clean_solid(mesh).body_count == 1
    assert set(mesh.layers["material_index"].values()) == {0, 1}


def test_the_lesson_prints_as_one_solid(tmp_path):
    assert main(["bezier", "--preset", "lesson", "-o", "a.stl"]) == 0
    solid = welded((tmp_path / "a.stl").read_bytes())
    assert_closed(solid)
    assert (solid.body_count, crossing_pairs(solid)) == (1, 0)
    assert solid.extents[2] > 2800  # the control polygon is there


def test_an_empty_fractal_says_why(capsys):
    empty = ["fractal", "--output", "mesh", "--box-size", "1,1,1", "--resolution", "8"]
    assert main([*empty, "-o", "a.stl"]) == 2
    assert "another box" in capsys.readouterr().err

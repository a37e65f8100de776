import bpy
import numpy as np
import pytest
import trimesh

import shapewright as sw
from shapewright.addon.kinds.fractal import keyed, library, packs
from shapewright.addon.kinds.fractal.adapter import FractalAdapter
from shapewright.addon.live import attributes, stored
from shapewright.addon.live.live_object import LiveObject
from shapewright.addon.nodes import modifiers
from shapewright.addon.nodes.maths import formula_group
from shapewright.core.fields.formula import NUMPY
from shapewright.core.fields.fractals import FORMULAS
from shapewright.core.geometry.attribute_names import COLOUR
from support import ROOT, scene_positions, welded

POINTS = np.random.default_rng(0).uniform(-150, 150, (50, 3))


def proxy_drivers(obj):
    return [each for each in obj.animation_data.drivers if each.data_path.startswith("modifiers")]


def keyframe_turn(obj):
    for frame, turn in ((1, 90), (11, 30)):
        obj["fractal_turn"] = float(turn)
        obj.keyframe_insert('["fractal_turn"]', frame=frame)


def test_keyframes_reach_the_settings_the_collisions_and_a_mesh():
    obj = sw.add(sw.Fractal(resolution=12))
    keyframe_turn(obj)
    bpy.context.scene.frame_set(6)
    halfway = sw.Fractal(resolution=12, turn=60)
    assert sw.settings(obj) == halfway
    assert not stored.is_stale(obj)
    np.testing.assert_array_equal(
        FractalAdapter().distance_field(LiveObject.of(obj))(POINTS), halfway.distance(POINTS)
    )
    sw.update(obj, output="mesh")
    expected = halfway.replace(output="mesh").mesh().positions
    np.testing.assert_array_equal(scene_positions(obj), expected)
    beyond_its_box = FractalAdapter().distance_field(LiveObject.of(obj))(
        POINTS + np.array([1000, 0, 0])
    )
    assert beyond_its_box.min() > 700
    assert (len(obj.modifiers), obj.display_type, obj.visible_shadow) == (0, "TEXTURED", True)
    assert not obj.animation_data.drivers


def test_a_dragged_value_outlasts_other_edits_but_not_a_preset():
    obj = sw.add(sw.Fractal())
    obj["fractal_plane"][0] = 0.5
    obj.shapewright.fractal.levels = 1
    obj["fractal_glow"] = -3.0
    assert sw.settings(obj) == sw.Fractal(levels=1, plane=(0.5, -1, 1), glow=0)
    bpy.ops.shapewright.apply_preset(preset="world")
    assert sw.settings(obj) == sw.Fractal.preset("world")
    obj.shapewright.fractal.turn = 12
    assert obj["fractal_turn"] == 12


def test_copies_and_neighbours_are_independent():
    first = sw.add(sw.Fractal())
    keyframe_turn(first)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.animation_data.action = None
    sw.update(copy, turn=10, size=50, colour=(0, 1, 0))
    other = sw.add(sw.Fractal(turn=20))
    sw.update(other, levels=1)
    bpy.context.scene.frame_set(1)
    assert sw.settings(first) == sw.Fractal()
    assert sw.settings(copy) == sw.Fractal(turn=10, size=50, colour=(0, 1, 0))
    assert first.active_material == copy.active_material != other.active_material
    for obj in (first, copy, other):
        drivers = obj.animation_data.drivers
        assert {each.driver.variables[0].targets[0].id for each in drivers} == {obj}
        assert len(proxy_drivers(obj)) == 4
        assert len(obj.modifiers) == 1


def test_a_julia_constant_is_keyed_while_it_is_set():
    obj = sw.add(sw.Fractal(formula="mandelbulb", levels=1, steps=8))
    assert len(proxy_drivers(obj)) == 1
    sw.update(obj, julia=(0.5, 0, 0))
    obj["fractal_julia"][1], obj["fractal_power"] = 0.25, 3.0
    assert (sw.settings(obj).julia, sw.settings(obj).power) == ((0.5, 0.25, 0), 3)
    assert len(proxy_drivers(obj)) == 4
    obj.shapewright.fractal.use_julia = False
    assert (sw.settings(obj).julia, sw.settings(obj).power) == (None, 3)
    assert len(proxy_drivers(obj)) == 1
    sw.update(obj, formula="mandelbox", julia=(1, 0, 0))
    obj["fractal_growth"] = -0.5  # as a curve from -2 to 2 would have it
    assert sw.settings(obj).growth == -1.25
    bpy.context.view_layer.update()
    assert len(proxy_drivers(obj)) == 5
    assert all(each.driver.is_valid for each in obj.animation_data.drivers)


@pytest.mark.parametrize("formula", list(FORMULAS))
def test_a_material_reads_no_more_properties_than_eevee_gives_it(formula):
    def read_by(tree):
        for node in tree.nodes:
            if node.type == "GROUP":
                yield from read_by(node.node_tree)
            elif node.type == "ATTRIBUTE" and node.attribute_type == "OBJECT":
                yield node.attribute_name

    obj = sw.add(sw.Fractal(formula=formula, levels=1, steps=8, julia=(0, 0, 0), lattice=4))
    assert 4 < len(set(read_by(obj.active_material.node_tree))) <= 8


def test_the_material_of_a_fractal_from_format_1_follows_its_properties():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/fixtures/format-1/every-kind.blend"))
    obj = next(each for each in bpy.data.objects if keyed.is_marched(each))
    obj["fractal_glow"] = 2.5
    obj.update_tag()
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert shown[packs.KEYS[0]][:2] == (obj["fractal_size"], 2.5)


def test_a_ray_marched_fractal_exports_as_its_mesh(tmp_path):
    obj = sw.add(sw.Fractal(formula="menger", levels=2, size=0.09), location=(1, 0, 0))
    sw.export(obj, "a.stl")
    surface = welded((tmp_path / "a.stl").read_bytes())
    assert surface.is_watertight
    assert surface.volume == pytest.approx(400 * 10**3, rel=1e-4)
    np.testing.assert_allclose(surface.centroid, (1000, 0, 0), atol=0.01)
    sw.export(obj, "a.glb")
    assert len(trimesh.load_mesh("a.glb").faces) == len(surface.faces)
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (1, 1)
    assert bpy.context.object == obj


@pytest.mark.parametrize("formula", ["menger", "sierpinski"])
def test_a_sculpted_mesh_takes_new_colours(formula):
    obj = sw.add(sw.Fractal(formula=formula, levels=1, output="mesh", resolution=12))
    obj.data.vertices[0].co.x += 1
    sw.update(obj, colour=(0, 0, 1), fine_colour=(0, 1, 0))
    colours = np.unique(attributes.read(obj.data, COLOUR), axis=0)
    assert colours.tolist() == [[0, 0, 1, 1], [0, 1, 0, 1]]


def evaluated_by_nodes(group, inputs):
    """The group's first output at each vertex of a sheet, and those vertices."""

    def moved(m, given):
        point = m.node("GeometryNodeInputPosition")["Position"]
        result = next(iter(m.call(group, inputs(m, point)).values()))
        return m.node(
            "GeometryNodeSetPosition", {"Geometry": given["Geometry"], "Position": result}
        )

    obj = sw.add(sw.Sheet(offset=(0.11, 0.23, 0.37), u=(2.3, 0, 0.9)))
    geometry = {"Geometry": "Geometry"}
    modifiers.ensure(obj, formula_group(obj.name, "GeometryNodeTree", geometry, geometry, moved))
    result = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return scene_positions(result).T, scene_positions(obj).T


def test_the_pieces_as_node_groups_agree_with_numpy():
    for name, (formula, sockets, _) in library.PIECES.items():

        def inputs(m, point, sockets=sockets):
            given = {"Point": point, "First": m.parts(point)[0], "Second": m.parts(point)[1]}
            return {each: value for each, value in given.items() if each in sockets}

        found, points = evaluated_by_nodes(library.piece(name, "GeometryNodeTree"), inputs)
        defaults = [np.reshape(spec[1], (-1, 1)) for spec in sockets.values() if len(spec) == 2]
        defaults = [each if each.size == 3 else each.item() for each in defaults]
        expected = formula(NUMPY, *inputs(NUMPY, points).values(), *defaults)
        np.testing.assert_allclose(found, expected + 0 * found, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("formula", list(FORMULAS))
def test_the_fractals_as_node_groups_agree_with_numpy(formula):
    fractal = sw.Fractal(formula=formula, levels=3, size=2)
    group = library.whole(fractal, "GeometryNodeTree")
    found, points = evaluated_by_nodes(group, lambda m, point: {"Point": point})
    np.testing.assert_allclose(found[0], fractal.shape.sample(NUMPY, points).distance, atol=1e-5)

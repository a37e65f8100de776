"""What the material draws in Cycles and EEVEE, against numpy and against meshes."""

import os

import bpy
import numpy as np
import pytest
from fractal_support import (
    SKEWED,
    VIEWS,
    added,
    assert_same_points,
    glowing,
    numpy_hits,
    rendered,
    set_up_scene,
    unprojected,
)

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.kinds.fractal import proxy
from shapewright.addon.nodes import groups
from shapewright.core.fields.fractals import FORMULAS


def swap_outputs(material):
    """EEVEE's marches every ray in full."""
    for node in material.node_tree.nodes:
        if node.type == "OUTPUT_MATERIAL" and node.target != "ALL":
            node.target = "CYCLES" if node.target == "EEVEE" else "EEVEE"


def show_depths(material):
    """Red is how far the material marched, and green how far away the proxy is."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    swap_outputs(material)
    hit = next(node for node in nodes if "Distance" in node.outputs)
    surface = hit.outputs["Glow"].links[0].to_node
    colour = nodes.new("ShaderNodeCombineXYZ")
    links.new(hit.outputs["Distance"], colour.inputs[0])
    links.new(nodes.new("ShaderNodeCameraData").outputs["View Z Depth"], colour.inputs[1])
    links.new(colour.outputs[0], surface.inputs["Glow"])
    links.remove(surface.inputs["Haze"].links[0])
    surface.inputs["Haze"].default_value = 1


@pytest.mark.parametrize("view", VIEWS)
def test_the_material_hits_where_numpy_does_without_the_extension(view):
    fractal, eye, kind = VIEWS[view]
    obj = added(fractal.replace(turn=0))
    obj.matrix_world = SKEWED
    obj.keyframe_insert('["fractal_turn"]', frame=1)
    obj["fractal_turn"] = fractal.turn
    obj.keyframe_insert('["fractal_turn"]', frame=5)
    set_up_scene(eye, kind)
    bpy.context.scene.frame_set(5)
    expected = numpy_hits(obj)
    bpy.context.scene.frame_set(1)
    show_depths(obj.active_material)
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend", use_scripts=False)
    bpy.context.scene.frame_set(5)
    picture = rendered()

    near, ahead = unprojected(0), -np.array(bpy.context.scene.camera.matrix_world)[:3, 2]
    heading = unprojected(0.5) - near
    heading /= np.linalg.norm(heading, axis=-1, keepdims=True)
    slant = (heading @ ahead)[..., None]
    start = near - heading * bpy.context.scene.camera.data.clip_start / slant
    start[picture[..., 3] < 0.5] = np.nan
    assert_same_points(start + heading * picture[..., :1], expected, 0.005, share=0.95)
    # The proxy is flat between its vertices, so it is off at the surface's edges.
    assert_same_points(start + heading * picture[..., 1:2] / slant, expected, 0.1, share=0.7)


def assert_both_outputs_agree(view):
    fractal, eye, kind = VIEWS[view]
    obj = added(fractal)
    set_up_scene(eye, kind)
    surface = next(each for each in bpy.data.node_groups if each.name == "Fractal Surface")
    given = next(each for each in surface.nodes if each.type == "GROUP_INPUT").outputs
    output = next(each for each in surface.nodes if each.type == "GROUP_OUTPUT").inputs[0]
    surface.links.new(given["Colour"], output)
    quick = rendered()
    swap_outputs(obj.active_material)
    full = rendered()
    assert full[..., :3].std() > 0.05
    assert (np.abs(quick - full).max(axis=-1) < 0.1).mean() > 0.95


@pytest.mark.parametrize("view", ["outside", "inside", "mandelbulb"])
def test_what_the_screen_stores_gives_the_picture_of_a_full_march(view):
    assert_both_outputs_agree(view)


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_largest_march_leaves_eevee_fewer_sockets_than_crash_it(formula):
    tree = sw.add(sw.Fractal(formula=formula, levels=12, steps=256)).active_material.node_tree
    reached, waiting = set(), [tree.get_output_node("EEVEE")]
    while waiting:
        reached.add(node := waiting.pop())
        waiting += [link.from_node for each in node.inputs for link in each.links]
    used = [node.node_tree for node in reached if node.type == "GROUP"]
    assert 500 < sum(map(groups.unrolled_sockets, used)) < 30_000


def test_a_march_too_long_for_eevee_finds_the_same_surface_from_the_screen(monkeypatch):
    monkeypatch.setattr(versions, "HAS_SHADER_LOOPS", False)
    monkeypatch.setattr(groups, "MOST_SOCKETS", 6000)
    assert_both_outputs_agree("mandelbulb")
    assert any(each.name.endswith("from Screen") for each in bpy.data.node_groups)


@pytest.mark.skipif(not os.environ.get("EEVEE"), reason="slow in software: set EEVEE=1")
def test_eevee_gives_the_formula_with_most_parameters_the_colours_that_cycles_does():
    look = {"accent": 1, "bands": 2, "glow": 0.5, "size": 2, "levels": 1, "steps": 8}
    obj = added(sw.Fractal(levels=1, steps=8, lattice=4))
    sw.update(obj, formula="kaleidoscope", angles=(10, 0, 20), offset=(1, 1, 0), **look)
    obj["fractal_growth"] = 1.8
    set_up_scene((2.5, -3.5, 2))
    bpy.context.scene.world = bpy.data.worlds.new("World")
    swap_outputs(obj.active_material)
    traced = rendered()
    swap_outputs(obj.active_material)
    bpy.context.scene.render.engine = versions.EEVEE
    drawn, is_hit = rendered(), ~np.isnan(numpy_hits(obj)[..., 0])
    assert is_hit.sum() > 100 and (np.abs(drawn - traced)[..., 3] > 0.5).sum() < 30
    np.testing.assert_allclose(*(np.median(each[is_hit], 0) for each in (drawn, traced)), rtol=0.1)


@pytest.mark.parametrize("engine", ["CYCLES", versions.EEVEE])
def test_a_cube_half_in_the_sponge_hides_it_and_is_hidden(engine):
    if engine != "CYCLES" and bpy.app.version[:2] == (4, 5):
        pytest.skip("EEVEE is slow without a graphics card, and 4.2 shows the same")
    obj = added(sw.Fractal(formula="menger", levels=1, size=2, steps=16))
    bpy.ops.mesh.primitive_cube_add(size=1.1, location=(0.2, -0.9, 0.1))
    cube = bpy.context.object
    cube.data.materials.append(glowing((1, 0, 0, 1)))
    set_up_scene((2.5, -3.5, 2), engine=engine)
    marched = rendered()
    bpy.context.scene.render.engine = "CYCLES"
    sw.update(obj, output="mesh")
    meshed = rendered()
    obj.hide_render = True
    shows_cube, should_show, alone = (each[..., 0] > 0.99 for each in (marched, meshed, rendered()))
    assert should_show.sum() > 100 and (alone & ~should_show).sum() > 40
    assert (shows_cube != should_show).sum() <= 6
    assert (np.abs(marched - meshed)[..., 3] > 0.5).sum() <= 6


def test_a_surface_within_its_rough_shadow_caster_is_still_lit(monkeypatch):
    def brightness(gap):
        bpy.ops.wm.read_homefile(use_empty=True)
        monkeypatch.setattr(proxy, "SHADOW_GAP", gap)
        added(sw.Fractal(formula="mandelbulb", levels=1, size=2, steps=16, glow=0))
        bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, 0.6))
        set_up_scene((2.5, -3.5, 2))
        return rendered()[..., :3].mean()

    assert brightness(-0.05) > 0.9 * brightness(0.05) > 0.005

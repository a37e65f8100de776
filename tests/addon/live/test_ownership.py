"""Shapewright resets or deletes only what it made and the user has not touched."""

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.live import attributes, companions
from shapewright.addon.nodes import groups
from support import scene_positions

BLOB = sw.Metaballs(balls=[(x, 0, 0, 0.3) for x in range(9)], cell_size=0.3)
MAZE = sw.Maze(columns=3, rows=3, animate=True)
SEA = sw.Water(resolution=5, components=4, geometry=True)


def select(*objects):
    bpy.context.view_layer.update()
    for each in bpy.context.view_layer.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[0]


def empty(name, parent=None):
    made = bpy.data.objects.new(name, None)
    made.parent = parent
    bpy.context.collection.objects.link(made)
    return made


def names():
    bpy.context.view_layer.update()
    return set(bpy.data.objects.keys())


def reopen():
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")


def is_keyed(block):
    return bool(block.animation_data.action and len(versions.fcurves(block)))


def test_worlds_that_were_copied_edited_or_the_users_all_survive():
    scene = bpy.context.scene
    sky = sw.add(sw.Sky())
    copy = scene.world = scene.world.copy()
    kept = {copy.name}
    bpy.ops.shapewright.switch_world()
    scene.world.node_tree.nodes.new("ShaderNodeGamma")
    kept.add(scene.world.name)
    bpy.data.objects.remove(sky)
    for name in ("Mine", "Mine Too"):
        sw.add(sw.Sky())
        scene.world = bpy.data.worlds.new(name)
    sw.add(sw.Sky())
    reopen()
    assert set(bpy.data.worlds.keys()) >= kept | {"Mine", "Mine Too"}


def test_a_preset_keeps_strokes():
    obj = sw.add(sw.Lathe(rings=16, segments=8))
    sw.carve(obj, [(0, 0.1, 0.03), (1, 0.1, 0.03)])
    strokes = sw.settings(obj).strokes
    bpy.ops.shapewright.apply_preset(preset="vase")
    assert (sw.settings(obj).template, sw.settings(obj).strokes) == ("vase", strokes)


@pytest.mark.parametrize("from_mesh", [False, True])
def test_a_preset_keeps_keyframes(from_mesh):
    obj = sw.add(BLOB)
    keyed = [each.name for each in obj.children[::4]]
    for name in keyed:
        bpy.data.objects[name].keyframe_insert("location")
    if from_mesh:
        bpy.ops.mesh.primitive_plane_add()
        select(obj)
        bpy.ops.shapewright.balls_from_mesh(source="Plane")
        obj.keyframe_insert('["metaballs_mass"]')
    bpy.ops.shapewright.apply_preset(preset="dented")
    assert len(sw.settings(obj).balls) == 2
    assert all(is_keyed(bpy.data.objects[name]) for name in keyed)
    assert not from_mesh or is_keyed(obj)


@pytest.mark.parametrize("settings", [BLOB, sw.Bezier()], ids=lambda each: each.kind)
def test_a_child_empty_is_no_handle_until_it_is_made_one(settings):
    obj = sw.add(settings)
    target = empty("Target", obj)
    bpy.ops.object.effector_add()
    bpy.context.object.parent = obj
    select(obj)
    assert sw.settings(obj) == settings
    select(obj, target)
    bpy.ops.shapewright.make_handles()
    assert sw.settings(obj) != settings
    bpy.ops.shapewright.apply_preset(preset="dented" if settings is BLOB else "arch")
    assert {"Target", "Force"} <= names()


def multires_twin(obj):
    bpy.ops.object.duplicate(linked=True)
    bpy.context.object.modifiers.new("Multires", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Multires")
    return lambda: any(
        m.total_levels for o in bpy.data.objects for m in o.modifiers if len(o.data.polygons) == 4
    )


def hook(obj):
    obj.modifiers.new("Hook", "HOOK").vertex_indices_set([4])
    return lambda: [len(o.data.polygons) for o in bpy.data.objects if o.modifiers] == [4]


def vertex_child(obj):
    child = empty("Flag", obj)
    child.parent_type, child.parent_vertices = "VERTEX", (4, 0, 0)
    return lambda: names() and child.matrix_world.translation[:] == (1, 1, 0)


def freestyle_mark(obj):
    if versions.HAS_FREESTYLE_ATTRIBUTES:
        obj.data.attributes.new("freestyle_edge", "BOOLEAN", "EDGE").data[0].value = True
    else:
        obj.data.edges[0].use_freestyle_mark = True
    return lambda: "Sheet (hand work)" in names()


@pytest.mark.parametrize("work", [multires_twin, hook, vertex_child, freestyle_mark])
def test_work_tied_to_vertices_holds_back_new_faces_or_moves_to_the_copy(work):
    obj = sw.add(sw.Sheet(columns=2, rows=2))
    is_whole = work(obj)
    with pytest.raises(sw.HandWorkError):
        sw.update(obj, columns=5)
    sw.update(obj, columns=5, keep_copy=True)
    assert len(obj.data.polygons) == 10
    assert is_whole()
    copies = [each for each in bpy.data.objects if "hand work" in each.name]
    assert not any(each.visible_get() or each.select_get() for each in copies)


@pytest.mark.parametrize("style", [{}, {"solid": True}])
def test_tiles_keep_paint_groups_materials_and_modifiers(style):
    whole = sw.add(sw.Terrain(resolution=5, tiles=2, erosion=0, **style))
    x = scene_positions(whole)[:, 0]
    attributes.write(whole.data, "Paint", "POINT", x)
    attributes.write(whole.data, "Corner", "CORNER", x[attributes.read(whole.data, ".corner_vert")])
    whole.vertex_groups.new(name="East").add(np.flatnonzero(x > 1).tolist(), 0.5, "REPLACE")
    whole.data.materials[0] = mine = bpy.data.materials.new("Mine")
    whole.modifiers.new("Smooth", "SMOOTH").iterations = 7
    bpy.ops.shapewright.cut_tiles()
    tile = bpy.data.objects["Terrain_x1_y1"]
    x = scene_positions(tile)[:25, 0]
    np.testing.assert_array_equal(attributes.read(tile.data, "Paint")[:25], x)
    corners = attributes.read(tile.data, ".corner_vert")[:64]
    np.testing.assert_array_equal(attributes.read(tile.data, "Corner")[:64], x[corners])
    assert [bool(each.groups) for each in tile.data.vertices[:25]] == (x > 1).tolist()
    assert (tile.data.materials[0], tile.modifiers[0].iterations) == (mine, 7)
    assert tile.visible_get()


def test_animation_children_with_the_users_work_wait_hidden_and_come_back():
    obj = sw.add(MAZE)
    walls, cells = companions.find(obj, "walls"), companions.find(obj, "cells")
    walls.modifiers.new("Bevel", "BEVEL")
    cells.keyframe_insert("location")
    sw.update(obj, animate=False)
    assert not (walls.visible_get() or cells.visible_get())
    sw.update(obj, animate=True, seed=2)
    assert (companions.find(obj, "walls"), companions.find(obj, "cells")) == (walls, cells)
    assert "Bevel" in walls.modifiers
    assert is_keyed(cells)
    assert walls.visible_get()


def test_edits_of_the_sun_last():
    obj = sw.add(sw.Sky())
    sun = companions.find(obj, "Sun").data
    sun.driver_remove("energy")
    sun.energy, sun.angle = 7, 0.25
    sun.keyframe_insert("energy")
    sun.animation_data.drivers.find("color", index=2).driver.expression = "0.5"
    sw.update(obj, clouds=0.9, start_time="12:00")
    bpy.context.scene.frame_set(2)
    assert (sun.energy, sun.angle, sun.color[2]) == (7, 0.25, 0.5)
    sw.update(obj, disc_size=1)
    assert sun.angle == pytest.approx(np.radians(1))


def test_edits_of_ripples_and_screen_faces_last():
    sea = sw.add(SEA)
    surface = next(each for each in sea.active_material.node_tree.nodes if each.label == "Surface")
    surface.inputs["Ripples"].default_value = 0.125
    sw.update(sea, foam=0.75, wave_height=1)
    assert [surface.inputs[name].default_value for name in ("Ripples", "Crest Foam")] == [
        0.125,
        0.75,
    ]

    fractal = sw.add(sw.Fractal(levels=1, steps=8))

    def screen_faces():
        modifier = fractal.modifiers[0]
        return modifier, groups.identifiers(modifier.node_group)["Screen Faces"]

    versions.set_modifier_input(*screen_faces(), 1234)
    sw.update(fractal, steps=16, levels=2)
    owner, path = versions.modifier_input(*screen_faces())
    assert (owner.path_resolve(path), len(fractal.modifiers)) == (1234, 1)


def test_applied_waves_are_not_added_again():
    sea = sw.add(SEA)
    bpy.ops.object.modifier_apply(modifier=sea.modifiers[0].name)
    sw.update(sea, foam=0.9)
    assert not sea.modifiers
    sw.update(sea, keep_copy=True)
    assert len(sea.modifiers) == 1


@pytest.mark.parametrize(
    "settings", [MAZE, BLOB, sw.Sky(), sw.Bezier.preset("lesson")], ids=lambda s: s.kind
)
def test_children_go_with_their_object_and_come_with_its_copy(settings):
    bpy.ops.ed.undo_push()
    obj = sw.add(settings, name="First")
    before = names()
    bpy.ops.object.duplicate()
    assert len(names()) == 2 * len(before)
    bpy.ops.ed.undo_push()
    bpy.ops.object.delete()
    bpy.ops.ed.undo_push()  # as in a window, before the scene is evaluated
    assert names() == before
    bpy.ops.ed.undo()
    assert len(names()) == 2 * len(before)
    bpy.ops.ed.redo()
    assert names() == before

    obj = bpy.data.objects["First"]
    touched = obj.children[0]
    touched.keyframe_insert("scale")
    empty("Mine", obj)
    select(obj)
    bpy.ops.object.delete()
    assert names() == {"Mine", touched.name}


def test_children_that_were_taken_away_or_detached_stay():
    maze, blob = sw.add(MAZE), sw.add(BLOB)
    before = names() - {maze.name, blob.name}
    for child in maze.children:
        child.parent = None
    sw.detach(blob)
    select(maze, blob)
    bpy.ops.object.delete()
    assert names() == before


def test_an_edited_material_outlives_being_swapped_for_another():
    obj = sw.add(sw.Lathe(rings=8, segments=8, material="wood"))
    obj.active_material.node_tree.nodes.new("ShaderNodeGamma")
    edited = obj.active_material.name
    sw.update(obj, material="ice")
    untouched = obj.active_material.name
    sw.update(obj, material="metal")
    reopen()
    assert untouched not in bpy.data.materials
    sw.update(obj := bpy.data.objects["Lathe"], material="wood")
    assert obj.active_material.name == edited
    assert any(node.type == "GAMMA" for node in obj.active_material.node_tree.nodes)


def test_a_child_that_outlives_its_owner_stays_where_it_was():
    obj = sw.add(BLOB, location=(7, 0, 0))
    handle = obj.children[2]
    handle.name, obj.scale = "Mine", (2, 2, 2)
    select(obj)
    before = np.array(handle.matrix_world)
    bpy.ops.object.delete()
    assert names() == {"Mine"}
    np.testing.assert_allclose(handle.matrix_world, before, atol=1e-6)

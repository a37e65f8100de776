"""A maze in a scene: its companions, its animation, its pictures and the meshes that it lies on."""

import subprocess
import sys
from pathlib import Path

import bpy
import networkx as nx
import numpy as np
import pytest
from maze_support import graph_of, plan_of
from PIL import Image

import shapewright as sw
from shapewright.addon.kinds.maze import materials
from shapewright.addon.live import attributes, companions
from support import assert_closed, assert_matches_settings, scene_positions, welded


def roles(obj):
    return sorted(child[companions.ROLE] for child in companions.of(obj))


def shown(child, seconds):
    scene = bpy.context.scene
    frame = seconds * scene.render.fps
    scene.frame_set(int(frame), subframe=frame % 1)
    return child.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def colours(child, seconds, centres):
    """The name of the material over each cell that has one."""
    data = shown(child, seconds)
    return {
        int(np.linalg.norm(centres[:, :2] - face.center.xy, axis=1).argmin()): name.split()[-1]
        for face in data.polygons
        for name in [materials.CELLS[face.material_index].name]
    }


def exported_stl(obj):
    sw.export(obj, "maze.stl")
    return welded(Path("maze.stl").read_bytes())


def test_the_solution_is_its_own_object_and_easy_to_hide():
    obj = sw.add(sw.Maze(columns=4, rows=4))
    (solution,) = obj.children
    assert [slot.name for slot in obj.data.materials] == ["Maze Floor", "Maze Wall"]
    assert not solution.data.validate()
    before = scene_positions(solution)
    solution.hide_render = True
    sw.update(obj, columns=6)
    assert np.ptp(scene_positions(solution)[:, 0]) > np.ptp(before[:, 0]) + 1.5
    assert solution.hide_render
    for show in (False, True):
        obj.shapewright.maze.show_solution = show
        assert (solution.visible_get(), solution.hide_render) == (show, not show)


def test_a_copy_gets_companions_of_its_own():
    original = sw.add(sw.Maze(columns=3, rows=3, animate=True))
    bpy.ops.object.duplicate()
    copy = bpy.context.view_layer.objects.active
    copy.data.materials[1] = hedge = bpy.data.materials.new("Hedge")
    sw.update(copy, build_time=1)
    assert companions.find(copy, "walls").active_material == hedge
    assert roles(copy) == roles(original) == ["cells", "solution", "walls"]
    sw.update(copy, animate=False)
    assert roles(copy) == ["solution"]
    assert not copy.children[0].modifiers
    assert len(bpy.data.objects) == len(bpy.data.meshes) == 6


def test_the_animation_plays_without_the_extension():
    timing = {"delay": 1, "build_step": 1, "solve_step": 1}
    maze = sw.Maze(columns=6, rows=5, solver="dfs", seed=3, animate=True, **timing)
    obj, plan = sw.add(maze), plan_of(maze)
    names = {child[companions.ROLE]: child.name for child in obj.children}
    searching, facts = 1 + 29 + 2, maze.mesh().facts  # after the delay, the walls and the doors
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend", use_scripts=False)
    cells, solution, walls = (bpy.data.objects[names[role]] for role in sorted(names))
    centres, order = plan.tiling.centres, plan.carving.order()

    hues = attributes.read(cells.data, "maze_hue")
    for fallen in (20, 0, 29, 7):  # out of order, as when scrubbing
        assert len(shown(walls, 1.01 + fallen).polygons) == 5 * (31 - fallen)
        graph = nx.empty_graph(30)
        graph.add_edges_from(np.c_[plan.tiling.first, plan.tiling.second][order[:fallen]])
        tints = colours(cells, 1.01 + fallen, centres)
        for region in nx.connected_components(graph):
            (tint,) = {tints[cell] for cell in region}
            assert int(tint) in hues[list(region)]
    heights = attributes.read(shown(walls, 1.5), "position")[:, 2]
    assert np.unique(heights.round(4)).tolist() == pytest.approx([0.15, 0.45, 0.75])

    ((start, (goal,)),) = plan.journeys
    assert colours(cells, searching + 0.5, centres) == {start: "Frontier"}
    found = searching + facts["search_steps"]
    states = colours(cells, found + 0.01, centres)
    trail = {cell for cell, state in states.items() if state == "Visited"}
    assert trail == set(nx.shortest_path(graph_of(plan), start, goal))
    assert "Abandoned" in states.values()
    drawn = [len(shown(solution, seconds).polygons) for seconds in (0, found, found + 3, 999)]
    assert 0 < drawn[0] == drawn[1] < drawn[2] < drawn[3] == len(solution.data.polygons)


def test_total_times_skipping_and_the_button():
    obj = sw.add(sw.Maze(columns=5, rows=5, delay=0, build_time=10, solve_time=10))
    finished = exported_stl(obj)
    bpy.ops.shapewright.animate_maze()
    assert bpy.context.scene.frame_end == pytest.approx(20 * 24, abs=2)
    np.testing.assert_array_equal(exported_stl(obj).vertices, finished.vertices)
    cells, solution, walls = (companions.find(obj, role) for role in roles(obj))

    def counts(seconds):
        return [len(shown(child, seconds).polygons) for child in (walls, cells, solution)]

    whole = len(solution.data.polygons)
    assert counts(9.9)[:2] == [5, 25]
    assert counts(10.01)[:2] == [0, 1]
    assert counts(19.8)[2] < counts(20.01)[2] == whole
    sw.update(obj, build_time=0)
    assert counts(0.01)[:2] == [0, 1]
    sw.update(obj, solve_time=0)
    assert counts(0.01) == [0, 0, whole]


@pytest.mark.parametrize(
    "add",
    [
        lambda: bpy.ops.mesh.primitive_uv_sphere_add(),
        lambda: bpy.ops.mesh.primitive_torus_add(),
        lambda: bpy.ops.mesh.primitive_cylinder_add(end_fill_type="NOTHING"),
    ],
    ids=["sphere", "torus", "tube"],
)
def test_a_maze_on_a_picked_mesh_outlives_it(add):
    add()
    picked = bpy.context.object
    picked.location, picked.scale, picked.rotation_euler = (3, 0, 0), (-2, 2, 2), (0.5, 0, 0)
    faces = len(picked.data.polygons)
    bpy.ops.shapewright.add_maze_on_mesh()
    obj = bpy.context.view_layer.objects.active
    assert not picked.visible_get()
    bpy.context.view_layer.update()
    corners = [
        obj.matrix_world.inverted() @ picked.matrix_world @ v.co for v in picked.data.vertices
    ]
    assert np.abs(scene_positions(obj)).max() > np.abs(corners).max()
    np.testing.assert_allclose(sw.settings(obj).surface.points, corners, atol=1e-5)
    bpy.data.objects.remove(picked)
    sw.update(obj, seed=5)
    assert_matches_settings(obj)
    assert sw.settings(obj).mesh().facts["cells"] == faces
    assert_closed(exported_stl(obj))
    bpy.ops.shapewright.flatten_maze()
    assert sw.settings(obj) == sw.Maze(seed=5)


@pytest.mark.parametrize("preset", ["honeycomb", "labyrinth", "triangles"])
def test_every_grid_prints(preset):
    surface = exported_stl(sw.add(sw.Maze.preset(preset, rows=5)))
    assert_closed(surface)
    assert surface.body_count == 1
    assert surface.area_faces.min() > 0


def test_a_mask_file():
    pixels = np.full((4, 7), 255, np.uint8)
    pixels[:, :2] = pixels[:2, 4:] = 0
    Image.fromarray(pixels).resize((70, 40), Image.NEAREST).save("mask.png")
    obj = sw.add(sw.Maze(source="mask.png", columns=7))
    assert not obj.data.validate()
    assert exported_stl(obj).body_count == 2
    sw.export(obj, "a.blocks.txt")
    cells = [line[1::2] for line in Path("a.blocks.txt").read_text().splitlines()[1::2]]
    np.testing.assert_array_equal(np.array(list(map(list, cells))) == "#", pixels > 0)


def test_flat_files_need_no_blender():
    names = [f"a{suffix}" for suffix in sorted(sw.Maze.formats)]
    arguments = ["maze", *(word for name in names for word in ("-o", name))]
    code = (
        "import sys; from shapewright.addon.cli.main import main; "
        f"sys.exit(main({arguments}) or 'bpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert len({Path(name).read_bytes() for name in names}) == len(names) == 8


def test_a_label_typed_in_the_panel_leaves_nothing_behind(tmp_path):
    obj = sw.add(sw.Maze.preset("marble"))
    before = [len(each) for each in (bpy.data.objects, bpy.data.curves, bpy.data.fonts)]
    obj.shapewright.maze.label = "Zoë"
    assert [len(each) for each in (bpy.data.objects, bpy.data.curves, bpy.data.fonts)] == before
    worn = {obj.data.materials[face.material_index].name for face in obj.data.polygons}
    assert worn == {f"Maze {name}" for name in ("Floor", "Wall", "Label", "Start", "Goal")}
    sw.export([obj, sw.add(sw.Maze.preset("puzzle_box"))], tmp_path / "both.pdf")
    assert b"/Count 3" in (tmp_path / "both.pdf").read_bytes()

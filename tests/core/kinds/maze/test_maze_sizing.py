"""Balls, plates, cups, traps and labels, measured on slices of the solid."""

import re

import networkx as nx
import numpy as np
import pytest
from manifold3d import CrossSection, Manifold, Mesh64
from maze_support import graph_of, plan_of
from PIL import Image, ImageDraw
from scipy import ndimage

import shapewright as sw
from shapewright.core.geometry.attribute_names import MATERIAL
from shapewright.core.kinds.maze import drawing, fittings, formats
from shapewright.core.kinds.maze.surface import globe
from support import assert_clean_solid

GRIDS = pytest.mark.parametrize("grid", ["square", "hex", "triangle", "polar"])
PIXEL = 0.0001


def solid_of(mesh):
    return Manifold(Mesh64(mesh.positions.astype(float), mesh.triangles().astype(np.uint64)))


def regions_of_cells(mesh, centres, ball):
    """Where the ball's centre can be, by a distance transform: the region that each cell is in."""
    low, high = mesh.positions[:, :2].min(axis=0), mesh.positions[:, :2].max(axis=0)
    picture = Image.new("1", tuple(((high - low) / PIXEL).astype(int) + 2), 0)
    for contour in solid_of(mesh).slice(mesh.positions[:, 2].max() * 0.8).to_polygons():
        points = ((contour - low) / PIXEL).round().tolist()
        ImageDraw.Draw(picture).line([*map(tuple, points), tuple(points[0])], 1)
    free = ndimage.distance_transform_edt(~np.array(picture)) * PIXEL >= ball / 2
    x, y = ((centres[:, :2] - low) / PIXEL).round().astype(int).T
    return set(ndimage.label(free, np.ones((3, 3)))[0][y, x].tolist())


@GRIDS
@pytest.mark.parametrize("wall", [None, "1.6mm"])
def test_the_ball_reaches_every_cell_of_a_plate_of_that_size(grid, wall):
    maze = sw.Maze(grid=grid, ball="6mm", plate="90mm", wall_thickness=wall, doors=False)
    mesh, plan = maze.mesh(), plan_of(maze)
    centres, largest = plan.tiling.centres * plan.cell_size, mesh.facts["largest_ball"]
    assert np.ptp(mesh.positions, axis=0).max() == pytest.approx(0.09, abs=2e-5)
    assert mesh.facts["plate"] == pytest.approx(0.09, abs=2e-5)
    assert 0.006 <= largest < 0.01
    (region,) = regions_of_cells(mesh, centres, largest + maze.clearance - 2.5 * PIXEL)
    assert region > 0
    jammed = regions_of_cells(mesh, centres, (largest + maze.clearance) * 1.15)
    assert len(jammed) > 1 or jammed == {0}


@GRIDS
def test_a_ball_or_a_plate_alone_keeps_the_cells(grid):
    values = {"grid": grid, "columns": 7, "rows": 4, "wall_thickness": "1mm"}
    ball, plate = sw.Maze(ball="6mm", **values).mesh(), sw.Maze(plate="80mm", **values).mesh()
    assert ball.facts["cells"] == plate.facts["cells"] == sw.Maze(**values).mesh().facts["cells"]
    assert ball.facts["largest_ball"] == pytest.approx(0.006)
    assert np.ptp(plate.positions, axis=0).max() == pytest.approx(0.08, abs=2e-5)


@pytest.mark.parametrize(
    ("values", "pattern", "name"),
    [
        ({"ball": "30mm", "plate": "50mm"}, r"rolls is (.*);", "ball"),
        ({"ball": "30mm", "plate": "50mm", "grid": "polar"}, r"plate of (.*)\.", "plate"),
        ({"ball": 0.03, "plate": 0.05, "wall_thickness": 0.002}, r"plate of (.*)\.", "plate"),
        ({"plate": "20mm", "wall_thickness": "2mm"}, r"under (.*) for", "wall_thickness"),
        ({"surface": globe(3, 1), "ball": 1}, r"rolls is (.*);", "ball"),
        ({"plate": 0.1, "label": "Ada", "label_size": 0.09}, r"size of (.*) would", "label_size"),
    ],
)
def test_an_impossible_request_names_a_limit_that_works(values, pattern, name):
    with pytest.raises(sw.ShapewrightError, match=pattern) as refusal:
        sw.Maze(**values).mesh()
    assert sw.Maze(**values | {name: re.search(pattern, str(refusal.value))[1]}).mesh().solid


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"ball": "1mm", "plate": 100}, "too many cells"),
        ({"cups": True, "floor_thickness": 0}, "floor_thickness above zero"),
        ({"traps": 1, "grid": "polar", "rows": 3, "wall_thickness": 0.8}, "No ball fits"),
        ({"label": "Ada", "columns": 2}, "at any size"),
        ({"label": "Ada", "font": "missing.ttf"}, "missing.ttf"),
        ({"label": "Ada", "font": __file__}, "as a font"),
    ],
)
def test_what_cannot_be_made_is_refused(values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Maze(**values).mesh()


@GRIDS
@pytest.mark.parametrize("style", ["raised", "sunk"])
def test_a_labelled_marble_maze_is_one_clean_solid(grid, style):
    maze = sw.Maze.preset("marble", grid=grid, label="Bo 8", label_style=style, seed=len(style))
    mesh, plan = maze.mesh(), plan_of(maze)
    surface, slots = assert_clean_solid(mesh), mesh.layers[MATERIAL].values()
    assert (surface.body_count, surface.euler_number) == (1, 2 - 2 * maze.traps)
    assert surface.extents.max() == pytest.approx(0.15, abs=2e-5)
    assert surface.bounds[:, 2] == pytest.approx([0, 0.0094])
    assert nx.is_tree(graph_of(plan))
    assert not len(plan.doors)

    start, (goal,) = plan.journeys[0]
    for cell, slot in ((start, fittings.START_CUP), (goal, fittings.GOAL_CUP)):
        cup = surface.triangles[slots == slot].reshape(-1, 3)
        bottom = cup[cup[:, 2].argmin()]
        assert bottom[:2] == pytest.approx(plan.tiling.centres[cell, :2] * plan.cell_size, abs=1e-6)
        assert (bottom[2], cup[:, 2].max()) == pytest.approx((0.0015, 0.0024))
    letters = surface.triangles[slots == fittings.LABEL].reshape(-1, 3)
    assert np.ptp(letters[:, 1]) == pytest.approx(mesh.facts["label_size"], rel=1e-3)
    assert (letters[:, 2].max() > 0.00939) == (style == "raised")
    holes = solid_of(mesh).slice(0.001).to_polygons()
    assert min(np.ptp(each, axis=0).min() for each in holes) > maze.ball


def test_no_door_opens_onto_the_plaque():
    maze = sw.Maze(label="Hi", ends="centre")
    plan = plan_of(maze)
    assert plan.behind(plan.doors).tolist() == [plan.journeys[0].start]
    assert formats.block_text(maze).count("#") > formats.block_text(sw.Maze()).count("#")


@GRIDS
def test_the_lid_that_is_cut_rests_within_the_lip(grid):
    maze = sw.Maze.preset("marble", grid=grid, plate="70mm", lid="2mm", kerf=0)
    mesh = maze.mesh()
    surface = assert_clean_solid(mesh)
    assert surface.body_count == 1
    assert surface.extents[2] == pytest.approx(0.0094 + 0.002)
    (path,) = re.findall(r'label="lid"><path .* d="(.*)"', drawing.laser_svg(maze))
    points = np.array(re.findall(r"[-\d.]+", path), float).reshape(-1, 2)
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * (1, -1) / 1000
    solid = solid_of(mesh)
    lip, lid = solid.slice(0.0104), CrossSection([points])
    hole = np.concatenate(lip.to_polygons())
    lid = lid.translate((hole.min(axis=0) + hole.max(axis=0)) / 2)
    assert (lid ^ lip).area() < 1e-9 < (lid.offset(0.0004) ^ lip).area()

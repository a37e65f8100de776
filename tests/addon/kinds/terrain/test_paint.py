import os

import bpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.core.heightfield.heightfield import Heightfield
from shapewright.core.kinds.terrain.brush import Canvas, first_hit

LAND = sw.Terrain(seed=3, resolution=65, height=200, base_level=0)


def west(target):
    canvas = Canvas(LAND.rain_paint, 1000)
    canvas.begin(target)
    for y in (-600, 600):
        canvas.drag_to(np.array([-400, y, 0]), 400, 1)
    return canvas.paint()


@pytest.mark.parametrize(("name", "sign"), [("rain_paint", 1), ("hardness_paint", -1)])
def test_paint_stops_erosion_or_deepens_it(name, sign):
    def wear(land):
        return land.mesh().layers["wear"].values().reshape(65, 65)[:, 2:18].mean()

    assert wear(LAND.replace(**{name: west(-sign)})) == 0
    assert wear(LAND.replace(**{name: west(sign)})) > 1.1 * wear(LAND)


def test_a_stroke_does_not_build_up_and_can_be_erased_and_undone():
    canvas = Canvas(LAND.rain_paint, 1000)
    canvas.begin(1)
    for x in (0, 200, 0, 200):
        canvas.drag_to(np.array([x, 100, 0]), 50, 0.5)
    half = canvas.paint()
    x, y = np.array([100, 100, 100]), np.array([100, 151, -100])
    assert half.over(np.full(3, 0.2), x, y, 1000) == pytest.approx([0.6, 0.2, 0.2], abs=0.005)
    canvas.begin(0)
    canvas.drag_to(np.zeros(3), 2000, 1)
    assert not canvas.paint()
    canvas.undo()
    assert canvas.paint() == half


@given(st.floats(-40, 40), st.floats(-40, 40), st.floats(-2, 2))
def test_a_ray_meets_a_slope_where_the_plane_does(x, y, lean):
    slope = Heightfield(
        np.tile(np.linspace(-10, 10, 11, dtype="f4"), (11, 1)), (-50, -50), (10, 10)
    )
    point, direction = np.array([x, y, x / 5]), np.array([lean, 0, -1])
    assert first_hit(slope, point - 300 * direction, direction) == pytest.approx(point, abs=1e-3)
    assert first_hit(slope, point - 300 * direction, -direction) is None


def test_paint_travels_beside_a_recipe_and_can_be_cleared():
    land = sw.add(LAND.replace(rain_paint=west(-1)))
    sw.export(land, "a/land.toml")
    sw.export(land, "live.r16")
    os.rename("a", "b")
    picture = np.array(Image.open("b/land.rain_paint.png"))
    assert (picture[0, 50], picture[0, -1]) == (1, 32768)
    with open("b/land.toml", "a") as recipe:
        recipe.write('outputs = ["again.r16"]\n')
    assert main(["run", "b/land.toml"]) == 0
    np.testing.assert_array_equal(np.fromfile("b/again.r16", "<u2"), np.fromfile("live.r16", "<u2"))
    bpy.ops.shapewright.clear_mask(mask="rain_paint")
    assert sw.settings(land) == LAND


def test_any_picture_is_paint_and_a_missing_one_is_named():
    Image.fromarray(np.uint8([[0, 128, 255]])).save("a.png")
    assert LAND.replace(rain_paint={"file": "a.png"}).rain_paint.values[0].tolist() == [-1, 0, 1]
    with pytest.raises(sw.ShapewrightError, match=r"rain_paint: Cannot read .*b\.png"):
        LAND.replace(rain_paint={"file": "b.png"})

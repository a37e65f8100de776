import math

import bpy
import numpy as np
import pytest
from PIL import Image

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.kinds.terrain import stamp_geometry
from support import scene_positions

FLAT = sw.Terrain(resolution=41, size=400, height=1e-3, erosion=0)


def heights(obj):
    bpy.context.view_layer.update()
    return scene_positions(obj)[:, 2].reshape(41, 41)


@pytest.fixture
def ramp():
    """Black in the south, white in the north."""
    Image.fromarray(np.uint16(np.linspace(65535, 0, 33)[:, None] * np.ones(33))).save("ramp.png")
    return "ramp.png"


def test_a_heightmap_fills_its_box_in_python_and_in_recipes(ramp):
    stamp = {"kind": "stamp", "heightmap": ramp, "points": [(-100, -100, 10), (100, 100, 50)]}
    land = FLAT.replace(guides=[stamp])
    assert land.heights()[11:30, 20] == pytest.approx(np.linspace(12, 48, 19), abs=0.01)
    with open("a.toml", "w") as recipe:
        recipe.write(
            "[[terrain]]\nresolution = 41\nsize = 400\nheight = 1e-3\nerosion = 0\n"
            'outputs = "a.r16"\n'
            'guides = [{kind="stamp", heightmap="ramp.png", points=[[-100,-100,10],[100,100,50]]}]'
        )
    assert main(["run", "a.toml"]) == 0
    sw.export(sw.add(land), "b.r16")
    np.testing.assert_array_equal(np.fromfile("a.r16", "<u2"), np.fromfile("b.r16", "<u2"))
    for change, cause in (
        ({"points": [(0, 0, 0)]}, "two opposite corners"),
        ({"heightmap": "none.png"}, "Cannot read"),
        ({"kind": "road"}, "only a stamp"),
    ):
        with pytest.raises(sw.ShapewrightError, match=cause):
            FLAT.replace(guides=[stamp | change])


def test_a_heightmap_stamp_turns_with_its_box_and_needs_its_file_no_more(ramp, tmp_path):
    land = sw.add(FLAT)
    bpy.ops.shapewright.add_heightmap_stamp(filepath=str(tmp_path / ramp))
    (tmp_path / ramp).unlink()
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    land, box = bpy.data.objects["Terrain"], bpy.data.objects["ramp"]
    box.scale.z = 40 / box.dimensions.z
    box.rotation_euler.z, box.location.x = math.pi / 2, 50
    assert heights(land)[20, 16:35] == pytest.approx(np.linspace(38, 2, 19), abs=0.01)


@pytest.mark.parametrize(("mode", "sign"), [("raise", 1), ("lower", -1)])
def test_a_dense_mesh_is_rasterised_once_however_it_is_dragged(monkeypatch, mode, sign):
    land = sw.add(FLAT)
    bpy.ops.mesh.primitive_uv_sphere_add(segments=96, ring_count=48, radius=100)
    ball = bpy.context.object
    sw.add_guide(land, ball, mode=mode)
    x = np.linspace(-80, 80, 17)
    with monkeypatch.context() as patched:
        patched.delattr(stamp_geometry, "top_heights")
        ball.location.x, ball.rotation_euler.z, ball.scale.z = 50, 1, 0.5
        assert heights(land)[20, 17:34] == pytest.approx(sign * np.sqrt(1e4 - x * x) / 2, abs=0.3)
    ball.rotation_euler = math.pi / 2, 0, 0
    assert heights(land)[20, 17:34] == pytest.approx(sign * np.sqrt(1e4 - x * x), abs=0.5)


@pytest.mark.parametrize(("name", "kind"), [("a.R16", "<u2"), ("a.r32", "<f4"), ("a.r32", ">f4")])
def test_a_raw_heightmap_stamps_as_its_picture_does(name, kind):
    y, x = np.mgrid[-1:1:33j, -1:1:33j]
    hill = np.uint16(30_000 * np.exp(-3 * (x * x + (y - 0.3) ** 2)))
    hill.astype(kind).tofile(name)
    Image.fromarray(hill).save(png := "a.png")
    stamp = {"kind": "stamp", "points": [(-100, -100, 10), (100, 100, 50)]}
    raw, picture = (FLAT.replace(guides=[stamp | {"heightmap": each}]) for each in (name, png))
    assert raw.heights() == pytest.approx(picture.heights(), abs=0.01)


def test_a_sculpt_layer_takes_a_unit_and_refuses_metres_and_stray_keys(ramp):
    assert FLAT.replace(sculpt={"file": ramp, "reach": "2 km"}).sculpt.reach == 2000
    Image.fromarray(np.float32([[300, 310], [320, 330]])).save("metres.tif")
    with pytest.raises(sw.ShapewrightError, match="runs from 300 to 330"):
        FLAT.replace(sculpt={"file": "metres.tif", "reach": 9})
    with pytest.raises(sw.ShapewrightError, match="strength"):
        FLAT.replace(sculpt={"file": ramp, "reach": 9, "strength": 1})

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

import shapewright as sw
from shapewright.addon.cli import progress, scratch_scene
from shapewright.addon.cli.main import main
from shapewright.addon.cli.recipes import OUTPUT_KEYS, PLACEMENT
from shapewright.addon.ui.raymarch.renderer import Renderer
from shapewright.core.kinds.registry import KINDS
from support import ROOT, assert_matches_settings, esri_text, welded


def run(command):
    scratch_scene._open.cache_clear()
    return main(shlex.split(command))


def reported(path):
    return json.loads(Path(path).read_text())


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "maze --columns 3 --cell-size=2 --solver DFS",
            sw.Maze(columns=3, cell_size=2, solver="dfs"),
        ),
        (
            "sheet --u -1,0,0.1 --v 0 -2 0 --triangles",
            sw.Sheet(u=(-1, 0, 0.1), v=(0, -2, 0), triangles=True),
        ),
        ("bezier --points '0,0,0; 1,2,3'", sw.Bezier(points=[(0, 0, 0), (1, 2, 3)])),
        ("bezier --points -1,0,0 1,2,3", sw.Bezier(points=[(-1, 0, 0), (1, 2, 3)])),
        (
            "metaballs --balls '[[0, 0, 0, 1], [1, 0, 0, -0.5]]'",
            sw.Metaballs(balls=[(0, 0, 0, 1), (1, 0, 0, -0.5)]),
        ),
        ("lathe --preset pawn --rings 9", sw.Lathe.preset("pawn", rings=9)),
    ],
)
def test_flags_are_the_settings(command, expected):
    assert run(command + " -o a.json") == 0
    report, mesh = reported("a.json"), expected.mesh()
    assert type(expected)(**report["settings"]) == expected
    assert (report["vertices"], report["faces"]) == (len(mesh.positions), mesh.topology.face_count)


@pytest.mark.parametrize("command", [*KINDS, "run", ""])
def test_help(command, capfd):
    assert run(f"{command} --help") == 0
    assert "usage: shapewright" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("mase -o a.stl", "Did you mean 'maze'"),
        ("maze --colums 3 -o a.stl", "Did you mean '--columns'"),
        ("maze --columns 0 -o a.stl", "columns must be"),
        ("maze --columns -4 -o a.stl", "columns must be"),
        ("maze --columns many -o a.stl", "'many'"),
        ("maze --cell-size nan -o a.stl", "cell_size must be"),
        ("maze --columns", "expected one argument"),
        ("maze", "Nothing to write"),
        ("maze -o a.stl -o ./a.stl", "twice"),
        ("maze -o a.stl -o a.doc", "Unknown format"),
        ("maze -o a.stl --render a.gif", "picture format"),
        ("maze -o a.stl -o /dev/null/a.glb", "Cannot write"),
        ("maze --source gone.txt -o new/a.stl", "No such file"),
        ("metaballs --balls 0,0,0,-1 -o a.json -o a.stl", "no surface"),
        ("run gone.toml", "No such file"),
    ],
)
def test_mistake_gives_one_line_and_no_file(command, message, capfd):
    assert run(command) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert message in line
    assert os.listdir() == []


@pytest.mark.parametrize("size", ["--size 100000", "--size 0.01"])
def test_render_frames_the_object_at_any_scale(size):
    assert (
        run(f"terrain --resolution 33 {size} --render a.png --render-size 96x64 --render-samples 4")
        == 0
    )
    pixels = np.asarray(Image.open("a.png").convert("HSV"))
    coloured = pixels[..., 1] > 90
    assert pixels.shape == (64, 96, 3)
    assert coloured.mean() > 0.15
    assert not (coloured[[0, -1]].any() or coloured[:, [0, -1]].any())


def test_gallery_holds_every_mesh_kind_with_camera_and_light():
    assert run(f"run {ROOT}/examples/gallery.toml -o gallery.blend") == 0
    bpy.ops.wm.open_mainfile(filepath="gallery.blend")
    meshes = [obj for obj in bpy.context.scene.objects if obj.type == "MESH" and not obj.parent]
    kinds = {sw.settings(obj).kind for obj in meshes}
    assert kinds >= {"sheet", "terrain", "maze", "bezier", "metaballs", "lathe"}
    assert bpy.context.scene.camera
    assert bpy.data.lights
    for obj in meshes:
        assert_matches_settings(obj)


def test_recipe_paths_sweeps_and_loose_spelling():
    Path("project").mkdir()
    Path("project/land.asc").write_text(esri_text([[1, 2], [3, 4]]))
    Path("project/scene.toml").write_text(
        "\ufeff[Terrain]\r\nSource = 'land.asc'\r\noutputs = '{source}.json'\r\n"
        "[[maze]]\ncolumns = 2\nprint-size = 40\nsweep.seed = { from = 9, to = 10 }\n"
        "sweep.solver = ['bfs', 'dfs']\noutputs = ['mazes/{seed:03}-{solver}.stl']\n"
    )
    assert run("run project/scene.toml") == 0
    assert reported("project/land.json")["highest"] == 4
    paths = sorted(Path("project/mazes").glob("*.stl"))
    assert [path.stem for path in paths] == ["009-bfs", "009-dfs", "010-bfs", "010-dfs"]
    assert welded(paths[0].read_bytes()).extents.max() == pytest.approx(40)
    assert not bpy.data.objects


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("[[mazes]]", "Did you mean 'maze'"),
        ("[[maze]]\n[[maze]]\ncolums = 3", "maze 2: Unknown key 'colums'. Did you mean 'columns'"),
        ("[[maze]]\ncolumns = ", "scene.toml: Invalid value"),
        ("[[maze]]\nrows = 1\nRows = 2", "twice"),
        ("[[maze]]\noutputs = [3]", "path in quotes"),
        ("[[maze]]\noutputs = ['{sead}.stl']", "Did you mean 'seed'"),
        ("[[maze]]\nsweep.seed = [1, 2]\noutputs = ['a.stl']", "twice"),
        ("[[maze]]\nsweep.seed = { from = 1, to = 999999999 }", "at most"),
        ("[[maze]]\noutputs = ['a.json']\n[[maze]]\nsource = 'x'\noutputs = ['b.json']", "No such"),
        ("version = 9\n[[maze]]", "versions 1 to 2, and the recipe has 9"),
        ("maze = 3", "Expected a table"),
        ("# nothing", "no objects"),
    ],
)
def test_bad_recipe_writes_nothing(recipe, message, capfd):
    Path("scene.toml").write_text(recipe)
    assert run("run scene.toml") == 2
    assert message in capfd.readouterr().err
    assert os.listdir() == ["scene.toml"]


@pytest.mark.parametrize("kind", KINDS.values())
def test_every_setting_has_a_flag_and_a_recipe_key_of_its_own(kind, capfd):
    assert run(f"{kind.kind} --help") == 0
    said = capfd.readouterr().out
    assert all(f"--{name.replace('_', '-')}" in said for name in kind.declared)
    assert not kind.declared.keys() & {*OUTPUT_KEYS, *PLACEMENT, "name", "preset", "sweep", "files"}
    assert run(f"{kind.kind} -o a.json") == 0
    assert kind(**reported("a.json")["settings"]) == kind()


def test_a_setting_may_be_called_output():
    assert run("fractal --formula menger --levels 1 --output mesh -o a.json") == 0
    assert reported("a.json")["faces"] == 72


def test_an_interrupted_fractal_render_writes_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Renderer, "tile", interrupt)
    assert run("fractal --preset sponge --render-size 32,20 --render a.png") != 0
    assert not os.path.exists("a.png")


def test_a_fractal_picture_builds_no_nodes_and_shows_progress(monkeypatch):
    seen = []
    monkeypatch.setattr(
        progress.ProgressBar,
        "update",
        lambda _, done: seen.append((done, len(bpy.data.node_groups))),
    )
    command = "fractal --preset sponge --levels 1 --steps 8 --render-size 32,20 --render-samples 2"
    assert run(f"{command} --render bare.png") == 0
    assert {(0.5, 0), (1, 0)} <= set(seen)
    # A saved file needs them.
    assert run(f"{command} --render full.png -o a.blend") == 0
    assert seen[-1][1]
    np.testing.assert_array_equal(Image.open("bare.png"), Image.open("full.png"))


def test_a_fractal_picture_prints_only_its_result():
    command = "fractal --preset sponge --levels 1 --render-size 32,20 --render a.png"
    ended = subprocess.run(
        [sys.executable, "-m", "shapewright", *command.split()], capture_output=True, text=True
    )
    assert (ended.stdout, ended.stderr) == ("Wrote a.png\n", "")


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="that wheel crashes at exit")
def test_a_script_that_adds_an_object_exits():
    script = "import shapewright as sw; sw.add(sw.Sheet())"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)

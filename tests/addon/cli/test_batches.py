import json
import os
import pty
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.cli import progress
from shapewright.addon.cli.main import main
from shapewright.core.kinds.registry import KINDS
from support import assert_closed, esri_text, scene_positions, welded

MAZES = """[[maze]]
columns = 3
rows = 3
sweep.seed = { from = 1, to = %d }
outputs = ['out/{seed}.%s']
"""
RUN = [sys.executable, "-m", "shapewright", "run", "a.toml"]


def run(recipe, *flags):
    Path("a.toml").write_text(recipe)
    return main(["run", "a.toml", *flags])


def test_rerun_builds_only_what_is_missing_or_changed(capfd):
    Path("land.asc").write_text(esri_text([[1, 2], [3, 4]]))
    recipe = MAZES % (4, "json") + "[[terrain]]\nsource = 'land.asc'\noutputs = ['out/land.r16']\n"

    def counts(recipe, *flags):
        assert run(recipe, *flags) == 0
        return capfd.readouterr().out.splitlines()[-1].removesuffix(" up to date, 0 failed.")

    assert counts(recipe, "--jobs", "2") == "5 built, 0"
    assert counts(recipe) == "0 built, 5"
    os.remove("out/1.json")
    Path("out/2.json").write_text("{}")
    Path("land.asc").write_text(esri_text([[1, 2], [3, 40]]))
    with open("out/.shapewright-finished", "a") as ledger:
        ledger.write('\n{"cut sh')
    assert counts(recipe) == "3 built, 2"
    assert counts(recipe.replace("rows = 3", "rows = 4")) == "4 built, 1"
    assert counts(recipe) == "4 built, 1"
    assert counts(recipe, "--force") == "5 built, 0"
    assert (
        json.loads(Path("out/2.json").read_text())["settings"]
        == sw.Maze(columns=3, rows=3, seed=2).plain()
    )


def test_a_failed_job_is_reported_and_the_others_go_on(capfd):
    Path("good.asc").write_text(esri_text([[1, 2], [3, 4]]))
    Path("bad.asc").write_text("ncols 2")
    sweep = "sweep.source = ['bad.asc', 'good.asc']\noutputs = ['{source}.r16', '{source}.json']"
    assert run(f"[[terrain]]\n{sweep}") == 2
    said = capfd.readouterr()
    assert "bad.r16" in said.err and "no nrows" in said.err and "1 failed" in said.out
    assert sorted(path.name for path in Path().glob("*.[rj]*")) == ["good.json", "good.r16"]


def test_every_tile_of_a_world():
    world = "[[terrain]]\ntiles = 2\nresolution = 5\nsweep.tile = 'all'\n"
    assert run(world + "outputs = ['t_x{tile[0]}_y{tile[1]}.r16']") == 0
    south, north = (np.fromfile(f"t_x1_y{row}.r16", "<u2").reshape(5, 5) for row in (0, 1))
    np.testing.assert_array_equal(south[0], north[-1])


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_only_whole_files(how):
    Path("a.toml").write_text(MAZES % (300, "stl"))
    process = subprocess.Popen(
        [*RUN, "--jobs", "2"], stdout=subprocess.PIPE, start_new_session=True
    )
    for _ in range(3):
        process.stdout.readline()
    os.killpg(process.pid, how)
    process.communicate()
    time.sleep(0.5)
    written = list(Path("out").glob("*.stl"))
    assert 3 <= len(written) < 300
    for path in written:
        assert_closed(welded(path.read_bytes()))


def test_temp_dirs_of_dead_runs_are_cleared():
    script = "import os; from shapewright.core.io.atomic_write import AtomicWrite\n"
    script += "open(AtomicWrite().path_for('out/half.stl'), 'w').close(); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert list(Path("out").rglob("half.stl"))
    assert run(MAZES % (1, "json")) == 0
    assert sorted(os.listdir("out")) == [".shapewright-finished", "1.json"]


def test_a_terminal_shows_a_progress_bar():
    Path("a.toml").write_text(MAZES % (2, "json"))
    screen, terminal = pty.openpty()
    subprocess.run(RUN, stderr=terminal, check=True)
    assert "[" + "#" * 15 + "." * 15 + "] 1/2" in os.read(screen, 4096).decode()


def test_one_long_job_shows_its_progress_and_leaves_only_its_result(monkeypatch, capfd):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress, "INTERVAL", 0)
    command = "terrain --resolution 65 -o land.ply -o land.obj -o land.fbx"
    assert main(command.split()) == 0
    assert capfd.readouterr() == ("Wrote land.ply\nWrote land.obj\nWrote land.fbx\n", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(f"{command} --seed 3".split()) == 0
    *lines, last, _ = capfd.readouterr().err.split("\r")
    shares = [int(line.split("%")[0][-3:]) for line in lines if "% Making land.ply" in line]
    assert len(set(shares)) > 5 and shares == sorted(shares) and last.isspace()


def test_scene_saved_as_a_recipe_is_rebuilt():
    Path("land.asc").write_text(esri_text([[1, 2], [3, 4]]))
    objects = [sw.add(kind.preset(next(iter(kind.presets)))) for kind in KINDS.values()]
    objects.append(
        sw.add(sw.Terrain(source="land.asc"), name='A "b"\n\\ ü\x7f', location=(1, 2, 3))
    )
    objects[-1].rotation_euler, objects[-1].scale = (0.1, 0.2, 0.3), (-1, 2, 3)
    bpy.context.view_layer.update()
    before = {
        each.name: (sw.settings(each), scene_positions(each), np.array(each.matrix_world))
        for each in objects
    }

    assert sw.export(list(bpy.context.scene.objects), "recipes/scene.toml") == ""
    assert (
        tomllib.loads(Path("recipes/scene.toml").read_text())["terrain"][1]["source"]
        == "../land.asc"
    )
    bpy.ops.wm.read_homefile(use_empty=True)
    assert main(["run", "recipes/scene.toml", "-o", "scene.blend"]) == 0
    bpy.ops.wm.open_mainfile(filepath="scene.blend")
    for name, (settings, positions, matrix) in before.items():
        assert sw.settings(bpy.data.objects[name]) == settings
        np.testing.assert_array_equal(scene_positions(bpy.data.objects[name]), positions)
        np.testing.assert_allclose(bpy.data.objects[name].matrix_world, matrix, atol=1e-5)


def test_recipe_names_what_it_cannot_hold():
    obj = sw.add(sw.Sheet(), name="Sheet\nrows = 0")
    obj.data.vertices[0].co.z = 1
    obj.modifiers.new("Thick", "SOLIDIFY")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.shapewright.save_recipe(filepath="scene")
    text = Path("scene.toml").read_text()
    assert all(
        word in text for word in ("sculpting", "modifiers (Thick)", "Cube: the whole object")
    )
    assert tomllib.loads(text).keys() == {"version", "sheet"}

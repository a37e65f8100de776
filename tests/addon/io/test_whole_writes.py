"""A write is whole or absent, and never replaces an input."""

import os
import subprocess
import sys

import pytest

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.core.io.completeness import require_complete

LAND = ["terrain", "--resolution", "129", "--erosion", "0"]
# Writes fail past a size, as on a full disk. Python ignores the signal that goes with that.
CRAMPED = """
import resource, sys
from shapewright.addon.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
print([main([*sys.argv[1].split(), "-o", name]) for name in sys.argv[2:]], file=sys.stderr)
"""
SUFFIXES = ["stl", "ply", "obj", "png", "exr", "r16", "asc", "glb", "gltf", "fbx", "blend"]


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


def test_no_room_leaves_every_good_file(tmp_path):
    names = [f"a.{suffix}" for suffix in SUFFIXES]
    for name in names:
        (tmp_path / name).write_text("good")
    command = [sys.executable, "-B", "-c", CRAMPED, " ".join(LAND), *names]
    done = subprocess.run(command, capture_output=True, text=True)
    assert str([2] * len(names)) in done.stderr
    assert "Wrote" not in done.stdout
    assert "Traceback" not in done.stderr
    assert contents(tmp_path) == dict.fromkeys(names, b"good")


@pytest.mark.parametrize("suffix", ["stl", "ply", "obj", "png", "glb"])
def test_a_file_cut_short_is_known_though_there_is_room_again(suffix):
    sw.export(sw.add(sw.Terrain(resolution=9)), name := f"a.{suffix}")
    require_complete(name)
    os.truncate(name, os.path.getsize(name) - 3)
    with pytest.raises(OSError, match="cut short"):
        require_complete(name)


def test_a_later_failure_rolls_the_earlier_files_back(tmp_path, monkeypatch):
    (tmp_path / "a.r16").write_text("old")
    real = os.replace

    def refusing(source, target):
        if str(target).endswith("c.r16"):
            raise PermissionError(13, "It is open elsewhere")
        real(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    assert main([*LAND, "-o", "a.r16", "-o", "b.r16", "-o", "c.r16"]) == 2
    assert contents(tmp_path) == {"a.r16": b"old"}


def test_no_output_replaces_an_input(tmp_path):
    assert main([*LAND, "-o", "land_x0_y0.r16"]) == 0
    (tmp_path / "m.toml").write_text("[[maze]]")
    (tmp_path / "two.toml").write_text(
        "[[terrain]]\ntiles = 2\nresolution = 9\noutputs = ['land.r16']\n"
        "[[terrain]]\nsource = 'land_x0_y0.r16'\noutputs = ['other/a.r16']"
    )
    before = contents(tmp_path)
    assert main(["terrain", "--source", "land_x0_y0.r16", "--tiles", "2", "-o", "land.r16"]) == 2
    assert main(["run", "m.toml", "-o", "m.toml"]) == 2
    assert contents(tmp_path) == before
    assert main(["run", "two.toml"]) == 2
    assert (tmp_path / "land_x0_y0.r16").read_bytes() == before["land_x0_y0.r16"]


@pytest.mark.parametrize(
    "name", ["x.cavity.png", "x.AO.png", "x.curvature.png", "x.normal.exr", "x.unity.png"]
)
def test_a_map_that_cannot_be_written_is_refused(name, tmp_path, capsys):
    assert main([*LAND, "-o", name]) == 2
    assert ".splat.png" in capsys.readouterr().err
    assert not contents(tmp_path)
    assert main([*LAND, "-o", "v1.2.png", "-o", "slope.png"]) == 0


@pytest.mark.parametrize("path", [r"out\tiles\new.stl", r"C:\Users\a.stl", r"out\maze.stl"])
def test_backslashes_in_double_quotes_are_explained(path, tmp_path, capsys):
    (tmp_path / "a.toml").write_text(f'[[maze]]\noutputs = ["{path}"]')
    assert main(["run", "a.toml"]) == 2
    assert "single quotes" in capsys.readouterr().err
    assert list(contents(tmp_path)) == ["a.toml"]


def test_files_are_staged_in_a_folder_of_ordinary_permissions(monkeypatch, tmp_path):
    modes, real = [], os.replace
    monkeypatch.setattr(
        os, "replace", lambda a, b: (modes.append(os.stat(os.path.dirname(a)).st_mode), real(a, b))
    )
    assert main([*LAND, "-o", "a.r16"]) == 0
    (tmp_path / "usual").mkdir()
    assert modes == [(tmp_path / "usual").stat().st_mode]


def test_a_pipe_that_lacks_a_character_still_gets_the_message():
    command = [sys.executable, "-m", "shapewright", *LAND, "-o", "a.r16"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1251"}, capture_output=True
    )
    assert (done.returncode, b"129 ? 129" in done.stdout) == (0, True)


def test_a_graph_is_never_of_another_maze_than_the_mesh(tmp_path):
    assert main(["maze", "-o", "a.txt"]) == 0
    obj = sw.add(sw.Maze(source="a.txt"))
    sw.export(obj, "a.graph.json")
    assert main(["maze", "--seed", "2", "-o", "a.txt"]) == 0
    with pytest.raises(sw.ShapewrightError, match="has changed"):
        sw.export(obj, "b.graph.json")
    sw.update(obj)
    sw.export(obj, "b.graph.json")
    assert (tmp_path / "a.graph.json").read_text() != (tmp_path / "b.graph.json").read_text()

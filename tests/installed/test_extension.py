import json
import tomllib
import zipfile

import pytest

from support import ROOT, assert_closed, assert_real_sizes, source_files, welded


def test_zip_holds_the_source_and_nothing_else(bare_blender, extension_zip):
    bare_blender.run("-c", "extension", "validate", extension_zip)
    files = {name for name in zipfile.ZipFile(extension_zip).namelist() if name[-1] != "/"}
    wheels = {name for name in files if name.startswith("wheels/")}
    assert files - wheels == source_files() | {"blender_manifest.toml", "LICENSE", "README.md"}
    assert {name.split("-")[0] for name in wheels} >= {"wheels/rasterio", "wheels/manifold3d"}


def test_real_sizes_and_the_wheels(blender, tmp_path):
    assert_real_sizes(
        lambda *words: blender.run("-b", "-c", "shapewright", *words, cwd=tmp_path), tmp_path
    )


def test_checkout_without_wheels_installs_and_says_what_it_lacks(bare_blender, tmp_path):
    plain = type(bare_blender)(bare_blender.program, tmp_path / "profile")
    plain.run("-c", "extension", "build", "--output-filepath", tmp_path / "a.zip")
    plain.run("-c", "extension", "install-file", "-r", "user_default", "-e", tmp_path / "a.zip")
    command = ("-b", "-c", "shapewright", "terrain", "--resolution", 17, "-o", "a.png")
    plain.run(*command, cwd=tmp_path)
    assert "rasterio" in plain.run(
        *command[:-1], "b.r16", "--source", "a.png", cwd=tmp_path, status=2
    )


def test_no_cluster_is_reached_while_blender_is_offline(blender, tmp_path):
    (tmp_path / "a.toml").write_text("[[maze]]\noutputs = ['a.stl']")
    command = ("-b", "--offline-mode", "-c", "shapewright", "run", "a.toml")
    said = blender.run(*command, "--scheduler", "tcp://127.0.0.1:9", cwd=tmp_path, status=2)
    assert "Allow Online Access" in said
    assert "network" in tomllib.loads((ROOT / "blender_manifest.toml").read_text())["permissions"]


def test_manifest_and_wheel_have_one_version():
    manifest, project = (
        tomllib.loads((ROOT / name).read_text())
        for name in ("blender_manifest.toml", "pyproject.toml")
    )
    assert manifest["version"] == project["project"]["version"]


def test_enabling_loads_no_bundled_library(blender):
    check = (
        "import sys, bpy, addon_utils;"
        "addon_utils.enable('bl_ext.user_default.shapewright', default_set=True);"
        "assert bpy.ops.shapewright.add_maze.poll();"
        "assert not {'rasterio', 'manifold3d', 'pydyf', 'svgelements'} & set(sys.modules)"
    )
    blender.run("-b", "--factory-startup", "--python-exit-code", 1, "--python-expr", check)


def test_command_line(blender, tmp_path):
    maze = ("-b", "-c", "shapewright", "maze", "--columns", 30)
    outputs = ("-o", "maze.stl", "-o", "maze.json", "--print-size", 150)
    blender.run(*maze, "--rows", 20, *outputs, cwd=tmp_path)
    solid = welded((tmp_path / "maze.stl").read_bytes())
    assert_closed(solid)
    assert solid.extents.max() == pytest.approx(150)
    assert json.loads((tmp_path / "maze.json").read_text())["settings"]["rows"] == 20
    assert "Did you mean '--rows'" in blender.run(*maze, "--rwos", 2, cwd=tmp_path, status=2)


def test_example_script(blender, tmp_path):
    script = ROOT / "examples" / "island.py"
    assert "seed=8" in blender.run("-b", "--python-exit-code", 1, "-P", script, cwd=tmp_path)
    assert (tmp_path / "island.glb").read_bytes().startswith(b"glTF")
    assert_closed(welded((tmp_path / "maze.stl").read_bytes()))


def test_batch_starts_workers_of_the_same_blender(blender, tmp_path):
    (tmp_path / "a.toml").write_text("[[maze]]\nsweep.seed = [1, 2]\noutputs = ['{seed}.stl']")
    said = blender.run("-b", "-c", "shapewright", "run", "a.toml", "--jobs", 2, cwd=tmp_path)
    assert "2 built" in said
    assert_closed(welded((tmp_path / "2.stl").read_bytes()))

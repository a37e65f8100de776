"""The wheel and an install from git each bring their bpy, and run outside the checkout."""

import json
import os
import subprocess
import zipfile

import pytest
from PIL import Image

from support import ROOT, assert_closed, assert_real_sizes, source_files, welded

UV = ROOT / "scripts" / "uv.sh"


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python = run(UV, "find-python", "3.13", cwd=ROOT)
    run(UV, "build", "--python", python, "--out-dir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_wheel_holds_every_module(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    modules = {
        name.removeprefix("shapewright/") for name in names if name.endswith((".py", ".jpg"))
    }
    assert modules == source_files() | {"__main__.py"}


@pytest.mark.parametrize(
    ("way", "python", "bpy"), [("wheel", "3.13", "5.2"), ("git", "3.11", "4.5")]
)
def test_install_runs_the_main_job(way, python, bpy, wheel, tmp_path):
    run(UV, "venv", "--python", run(UV, "find-python", python, cwd=ROOT), "env", cwd=tmp_path)
    package = wheel if way == "wheel" else f"git+file://{ROOT}"
    run(UV, "pip", "install", "--python", "env", package, cwd=tmp_path)

    outputs = "-o a.stl -o a.json --render a.png --render-size 64x48 --render-samples 1"
    run("env/bin/shapewright", "maze", "--seed", "3", *outputs.split(), cwd=tmp_path)
    assert_closed(welded((tmp_path / "a.stl").read_bytes()))
    assert json.loads((tmp_path / "a.json").read_text())["solution_steps"] > 0
    assert Image.open(tmp_path / "a.png").size == (64, 48)
    assert_real_sizes(lambda *words: run("env/bin/shapewright", *words, cwd=tmp_path), tmp_path)
    script = "import shapewright as sw, bpy; sw.add(sw.Lathe()); print(bpy.app.version_string)"
    assert run("env/bin/python", "-c", script, cwd=tmp_path).startswith(bpy)

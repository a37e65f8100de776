"""Work past a limit is refused before it takes memory, and work within one does not crash."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image

import shapewright as sw
from shapewright.addon.cli.main import main
from support import esri_text


@pytest.fixture
def refused(capsys):
    def run(command):
        tracemalloc.start()
        status = main(command.split())
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (status, peak < 50e6) == (2, True)
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("use", ["terrain --source", "terrain --rain-mask", "maze --source"])
def test_a_huge_picture_is_refused_from_its_header(use, refused):
    Image.new("1", (30_000, 3000)).save("a.png")
    assert "30,000 × 3,000" in refused(f"{use} a.png -o a.json")


def test_outputs_too_large_or_too_many(refused, tmp_path):
    (tmp_path / "a.asc").write_text(
        esri_text([[1, 2, 3]] * 3).replace("cellsize 10", "dx 1\ndy 1e8")
    )
    assert "limit" in refused("terrain --source a.asc -o a.godot.exr")
    assert "16,000,000 tiles" in refused("terrain --tiles 4000 --resolution 2 -o a.r16")
    assert "25,000,000 faces" in refused("terrain --resolution 5001 -o a.glb")


def test_a_recipe_nested_too_deep(refused, tmp_path):
    (tmp_path / "a.toml").write_text("a = " + "[" * 5000 + "]" * 5000)
    assert "nested" in refused("run a.toml")


def test_endless_work_is_estimated_first():
    stroke = {"spin": 20, "path": [(0, 0, 0.05), (14_040, 0.24, 0.04)]}
    with pytest.raises(sw.ShapewrightError, match="slower spin"):
        sw.Lathe(strokes=[stroke]).mesh()


def test_a_deep_march_renders_on_a_small_stack(tmp_path):
    render = "fractal --levels 5 --steps 128 --render a.png --render-size 16x16 --render-samples 1"
    # With no graphics driver to be found, it falls back on the material in Cycles.
    limited = f'ulimit -s 1024; __EGL_VENDOR_LIBRARY_FILENAMES=none "$0" -m shapewright {render}'
    subprocess.run(["bash", "-c", limited, sys.executable])
    assert np.ptp(np.array(Image.open(tmp_path / "a.png"))) > 20

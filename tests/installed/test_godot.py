"""The island's package in a real Godot 4, named by GODOT."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import shapewright as sw
from support import ROOT


@pytest.mark.skipif(not os.environ.get("GODOT"), reason="set GODOT to Godot 4's command")
def test_the_island_stands_in_godot(tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        return done.stdout + done.stderr

    run(sys.executable, "-m", "shapewright", "terrain", "--preset", "island", "-o", "a.godot.zip")
    zipfile.ZipFile(tmp_path / "a.godot.zip").extractall(tmp_path)
    shutil.copy(Path(__file__).with_name("godot_probe.gd"), tmp_path)
    samples = np.random.default_rng(0).integers(1, 512, (500, 2))
    (tmp_path / "probe.json").write_text(json.dumps((samples * 1000 / 512 - 499.999).tolist()))
    said = run(os.environ["GODOT"], "--headless", "--import")
    window = (
        "--rendering-driver opengl3 --audio-driver Dummy --resolution 900x506 -s godot_probe.gd"
    )
    said += run("xvfb-run", "-a", os.environ["GODOT"], *window.split())
    assert not re.search(r"(ERROR|WARNING).*res://", said)

    stated = float(re.search(r"within ([\d.]+) m", (tmp_path / "a/README.txt").read_text())[1])
    expected = sw.Terrain.preset("island").heights()[samples[:, 1], samples[:, 0]]
    heights = json.loads((tmp_path / "heights.json").read_text())
    np.testing.assert_allclose(heights, expected, atol=stated + 0.01)
    (ROOT / "build" / "screenshots").mkdir(parents=True, exist_ok=True)
    shutil.copy(tmp_path / "godot.png", ROOT / "build" / "screenshots")
    red, green, blue = np.array(Image.open(tmp_path / "godot.png"), int).T[:3]
    is_green = ndimage.binary_opening(green > np.maximum(red, blue) + 8)
    assert is_green.mean() > 0.03 and (blue > red + 40).mean() > 0.3

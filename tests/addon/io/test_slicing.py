"""A 3MF as PrusaSlicer prints it."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import shapewright as sw

pytestmark = pytest.mark.skipif(not shutil.which("prusa-slicer"), reason="needs PrusaSlicer")
LAYER = 0.3
SOLID = "--fill-density 100% --fill-pattern rectilinear --skirts 0"


def sliced(obj, options=""):
    sw.export(obj, "a.3mf")
    heights = f"--layer-height {LAYER} --first-layer-height {LAYER}"
    command = f"prusa-slicer --export-gcode --datadir . {heights} {SOLID} {options} a.3mf"
    subprocess.run(
        [*command.split(), "-o", "a.gcode"], check=True, capture_output=True, timeout=300
    )
    return Path("a.gcode").read_text()


def numbers(gcode, name):
    return [float(each) for each in re.search(rf"; {re.escape(name)} = (.*)", gcode)[1].split(",")]


@pytest.mark.parametrize(
    "settings",
    [
        sw.Maze.preset("marble", plate="90mm", label="A"),
        sw.Lathe(hollow=True, length="9mm", radius="15mm", wall="1.6mm", rings=2, segments=24),
    ],
    ids=["marble", "cup"],
)
def test_the_print_has_the_models_height_and_volume(settings):
    obj = sw.add(settings)
    found, gcode = sw.check_print(obj), sliced(obj)
    heights = np.array(re.findall(r";Z:(.*)", gcode), float)
    assert np.diff(heights) == pytest.approx(LAYER, abs=1e-3)
    assert heights[-1] == pytest.approx(found["size"][2], abs=LAYER)
    assert 1000 * sum(numbers(gcode, "filament used [cm3]")) == pytest.approx(found["volume"], 0.06)


def test_a_maze_of_two_colours_takes_two_filaments():
    obj = sw.add(sw.Maze.preset("print", columns=3, rows=3))
    gcode = sliced(obj, "--nozzle-diameter 0.4,0.4")
    floor, walls = numbers(gcode, "filament used [mm]")
    assert min(floor, walls) > 0.25 * (floor + walls)
    assert re.findall(r"^T\d", gcode, re.MULTILINE)[-1] == "T1"

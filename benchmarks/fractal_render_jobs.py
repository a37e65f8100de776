"""A whole process that renders one picture, beside Debian's `mandelbulber2` on the same view."""

import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Row, beside

EYE = (1.7, -3.6, 1.7)  # in halves of the fractal's size
# Ours, and then Mandelbulber's number for the formula and its half size. Its bulb fills our ball.
SHAPES = {"sponge": ("menger", 5, 7, 1), "Mandelbulb": ("mandelbulb", 8, 2, 2 ** (1 / 7))}
# Its "fast" ambient occlusion is marched, as ours is. Its field of view is a height, one ahead.
SCENE = """# Mandelbulber settings file
# version 2.20
# only modified parameters
[main_parameters]
ambient_occlusion_enabled true;
ambient_occlusion_mode 0;
camera {camera};
camera_top {top};
formula_1 {formula};
fov {fov};
glow_enabled false;
image_height 1080;
image_width 1920;
target 0 0 0;
[fractal_1]
power 8;
"""


def commands(shape: str, folder: Path) -> tuple[list[str], list[str]]:
    formula, levels, number, half = SHAPES[shape]
    x, y, z = EYE
    top = (-x * z, -y * z, x * x + y * y)
    scene = SCENE.format(
        camera=" ".join(str(each * half) for each in EYE),
        top=" ".join(str(each / math.hypot(*top)) for each in top),
        formula=number,
        fov=36 / 26 * 1080 / 1920,
    )
    (folder / "scene.fract").write_text(scene)
    ours = [
        # As when installed, its modules are compiled once: in the run that warms up.
        *("env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPYCACHEPREFIX={folder}"),
        *(sys.executable, "-m", "shapewright", "fractal", "--formula", formula, "--glow", "0"),
        *("--levels", str(levels), "--size", "2", "--view-from", ",".join(map(str, EYE))),
        *("--render", str(folder / "ours.png"), "--render-size", "1920,1080"),
        *("--render-samples", "1"),
    ]
    theirs = ["mandelbulber2", "-n", "-f", "png", "-o", str(folder / "theirs.png")]
    return ours, ["env", f"HOME={folder}", *theirs, str(folder / "scene.fract")]


def rows() -> Iterator[Row]:
    if not shutil.which("mandelbulber2"):
        print("Install mandelbulber2 to time the render beside it.", file=sys.stderr)
        return
    run = partial(subprocess.run, check=True, capture_output=True)
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = (partial(run, each) for each in commands(shape, Path(folder)))
            job = f"Render, {shape}, 1920×1080, whole process"
            yield beside(job, ours, "Mandelbulber", theirs, "2×", runs=3)

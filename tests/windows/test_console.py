"""The command line on Windows, under Wine. `script` gives it a console."""

import re
import shlex
import subprocess
from itertools import pairwise

import pytest

from support import ROOT, assert_closed, assert_real_sizes, welded

PYTHON = ROOT / "scripts" / "wine-python.sh"


@pytest.fixture
def console(tmp_path):
    def run(*arguments, status=0, program=("-m", "shapewright")):
        command = shlex.join([str(PYTHON), *program, *arguments])
        done = subprocess.run(
            ["script", "-qec", f"stty cols 500; {command}", "/dev/null"],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        said = " ".join(re.sub(r"\x1b\[[\d;?]*[A-Za-z]", " ", done.stdout).split())
        assert done.returncode == status, said
        assert "Traceback" not in said
        return said

    return run


def test_readme_commands(console, tmp_path):
    commands = re.findall(r"^shapewright (.*)", (ROOT / "README.md").read_text(), re.MULTILINE)
    for command in commands:
        words = shlex.split(command)
        assert "Wrote" in console(*words, "--render-size", "64x48", "--render-samples", "1")
        written = [after for before, after in pairwise(words) if before == "-o"]
        assert all((tmp_path / name).stat().st_size for name in written)
    assert len(commands) == 2


def test_geotiff_lengths_and_unions(console, tmp_path):
    assert_real_sizes(console, tmp_path)


def test_batch(console, tmp_path):
    (tmp_path / "a.toml").write_text(
        "[[maze]]\nsweep.seed = [1, 2, 3]\noutputs = ['out\\{seed}.stl']"
    )
    assert "3 built" in console("run", "a.toml", "--jobs", "2")
    assert_closed(welded((tmp_path / "out" / "3.stl").read_bytes()))
    assert "3 up to date" in console("run", "a.toml")


def test_names_that_differ_in_case_and_a_missing_drive(console, tmp_path):
    land = "terrain", "--resolution", "9"
    assert "twice" in console(*land, "-o", "b.r16", "-o", "B.R16", status=2)
    assert "no drive" in console(*land, "-o", "Q:\\maps\\b.r16", status=2)
    assert not list(tmp_path.iterdir())


def test_a_later_target_that_is_open_elsewhere_leaves_the_earlier(console, tmp_path):
    for name in ("a.r16", "b.r16"):
        (tmp_path / name).write_text("old")
    script = (
        "import subprocess, sys; held = open('b.r16'); sys.exit(subprocess.call([sys.executable, "
        "*'-m shapewright terrain --resolution 9 -o a.r16 -o b.r16'.split()]))"
    )
    assert "Cannot write" in console(script, program=["-c"], status=2)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old", "old"]

"""A profile from an SVG file, by each way in."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh

import shapewright as sw
from shapewright.addon.cli.main import main

CUP = "M 100,150 h 40 v -50 h -20 v 10 h 10 v 30 h -30"


def svg(body, size='width="20cm" height="20cm"', name="a.svg"):
    page = f'xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 200 200"'
    Path(name).write_text(f"<svg {page}>{body}</svg>")
    return name


def size_of(lathe):
    return np.ptp(lathe.mesh().positions, axis=0) * 1000


@pytest.mark.parametrize(
    "body",
    [
        f'<path fill="none" d="{CUP}"/>',
        f'<rect width="200" height="200" fill="white"/><path d="{CUP}"/><circle r="1"/>',
        f'<g transform="translate(200) scale(-1 1)"><path d="{CUP}"/></g>',
        '<path d="M 140,150 v -50 h -20 v 10 h 10 v 30 h -60 v -30 h 10 v -10 h -20 v 50 Z"/>',
    ],
)
def test_a_drawing_is_revolved_at_its_size(body):
    found = sw.check_print(sw.add(sw.Lathe(outline_file=svg(body))))
    assert found["size"] == pytest.approx([80, 80, 50], rel=1e-3)
    assert found["volume"] == pytest.approx(1000 * np.pi * (16 * 5 - 9 * 3 - 4), rel=3e-3)


def test_an_arc_gives_a_ball_in_inches():
    path = svg('<path d="M 50,0 a 50,50 0 0 1 0,100 Z"/>', 'width="2in" height="2in"')
    found = sw.check_print(sw.add(sw.Lathe(outline_file=path, hollow=False)))
    assert found["volume"] == pytest.approx(np.pi / 6 * 25.4**3, rel=4e-3)


def test_a_stated_size_wins_and_a_presets_does_not():
    path = svg(f'<path d="{CUP}"/>')
    for lathe, expected in (
        (sw.Lathe(outline_file=path, length="100mm"), [160, 160, 100]),
        (sw.Lathe(outline_file=path, length="100mm", radius="10mm"), [20, 20, 100]),
        (sw.Lathe.preset("pawn", outline_file=path), [80, 80, 50]),
        (sw.Lathe.preset("pawn", outline_file=path, radius="20mm"), [40, 40, 25]),
    ):
        assert size_of(lathe) == pytest.approx(expected, rel=1e-3)


def test_the_command_a_recipe_the_operator_and_an_update_agree():
    Path("job").mkdir()
    path = svg(f'<path d="{CUP}"/>', name="job/cup.svg")
    Path("job/r.toml").write_text('[[lathe]]\noutline_file = "cup.svg"\noutputs = "../b.stl"\n')
    assert main(["lathe", "--outline-file", path, "-o", "a.stl"]) == 0
    assert main(["run", "job/r.toml"]) == 0
    assert trimesh.load("a.stl").extents == pytest.approx([80, 80, 50], rel=1e-3)
    assert Path("a.stl").read_bytes() == Path("b.stl").read_bytes()
    bpy.ops.shapewright.add_lathe(preset="vase", outline_file=str(Path(path).resolve()))
    added, updated = bpy.context.object, sw.add(sw.Lathe.preset("pawn"))
    sw.update(updated, outline_file=path)
    assigned = sw.add(sw.Lathe())
    assigned.shapewright.lathe.outline_file = str(Path(path).resolve())
    Path(path).unlink()
    for obj in (added, updated, assigned):
        sw.update(obj, segments=64)
        assert sw.check_print(obj)["size"] == pytest.approx([80, 80, 50], rel=1e-3)


@pytest.mark.parametrize(
    ("body", "message"),
    [('<path d="M 0,0 v 50"/>', "straight line"), ("<g>", "as an SVG"), ("", "no paths")],
)
def test_a_drawing_of_no_use_is_refused(body, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Lathe(outline_file=svg(body))

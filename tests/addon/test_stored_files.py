"""Files of every released format must go on opening. Never write the fixtures again.

Each folder has a recipe, the .blend that Blender 4.2 built from it, and the report of that build.
"""

import json

import bpy
import pytest

import shapewright as sw
from shapewright.addon.headless.cli import main
from shapewright.addon.scene import stored
from support import ROOT, assert_matches_settings

FORMATS = sorted((ROOT / "tests" / "fixtures").iterdir())


def assert_holds(found, stored_report):
    """Later releases may add settings."""
    reports = json.loads(stored_report.read_text())["objects"]
    for report in reports:
        assert any(
            kind == report["kind"]
            and report["settings"].items() <= values.items()
            and faces == report["faces"]
            for kind, values, faces in found
        ), report["kind"]
    assert len(found) == len(reports)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_blend_opens_whole_and_stays_editable(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "every-kind.blend"))
    objects = list(stored.editable_objects())
    found = [(o.shapewright.kind, sw.settings(o).plain(), len(o.data.polygons)) for o in objects]
    assert_holds(found, folder / "every-kind.json")
    for obj in objects:
        assert not stored.is_behind(obj)
        sw.update(obj)
        assert_matches_settings(obj)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_recipe_builds_the_same(folder, tmp_path):
    assert main(["run", str(folder / "every-kind.toml"), "-o", "a.json"]) == 0
    reports = json.loads((tmp_path / "a.json").read_text())["objects"]
    found = [(each["kind"], each["settings"], each["faces"]) for each in reports]
    assert_holds(found, folder / "every-kind.json")

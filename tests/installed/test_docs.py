"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

PAGES = sorted((ROOT / "docs").rglob("*.md"))
BLOCK = re.compile(r"^```(python|sh|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.stem
)
def test_examples_run(page, tmp_path):
    """A page's Python is one script. Its commands find the TOML above them as recipe.toml."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    def run(*command):
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    blocks = BLOCK.findall(page.read_text())
    if script := "".join(code for language, code in blocks if language == "python"):
        run(sys.executable, "-c", f"import bpy\nimport shapewright as sw\nsw.register()\n{script}")
    for language, code in blocks:
        if language == "toml":
            (tmp_path / "recipe.toml").write_text(code)
        elif language == "sh":
            run("bash", "-ec", code)


def test_links_and_pictures_exist():
    shown = set()
    for page in (ROOT / "README.md", *PAGES):
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
            shown.add((page.parent / link).resolve())
    pictures = set((ROOT / "docs" / "pictures").iterdir())
    assert shown >= pictures | set(PAGES)
    assert sum(each.stat().st_size for each in pictures) < 8e6


def test_settings_reference_is_current():
    fresh = subprocess.check_output([sys.executable, ROOT / "scripts" / "reference.py"], text=True)
    assert (ROOT / "docs" / "settings.md").read_text() == fresh

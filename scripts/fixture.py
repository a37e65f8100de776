"""Write this release's fixture, from the recipe that is in its folder. Run it on the oldest bpy."""

import json
import sys
from pathlib import Path

import bpy

from shapewright.addon.cli.main import main
from shapewright.core.kinds.registry import KINDS
from shapewright.core.settings.base import FORMAT_VERSION

TESTS = Path(__file__).resolve().parents[1] / "tests"
FOLDER = TESTS / "fixtures" / f"format-{FORMAT_VERSION}"
# So that the tests stay quick.
COARSER = {"terrain": 129, "water": 33, "fractal": 32}

sys.path.append(str(TESTS))
from shapes import measures  # noqa: E402


def pinned(kind: str, preset: str) -> str:
    settings = KINDS[kind].preset(preset)
    if kind in COARSER and not getattr(settings, "blocks", False):
        settings = settings.replace(resolution=COARSER[kind])
    entry = {"kind": kind, "preset": preset, "settings": settings.plain()}
    found = json.loads(
        json.dumps(measures(settings)), parse_float=lambda text: float(f"{float(text):.6g}")
    )
    return json.dumps(entry | {"measures": found}, separators=(",", ":"))


entries = [pinned(name, preset) for name, kind in KINDS.items() for preset in kind.presets]
(FOLDER / "presets.json").write_text("[\n" + ",\n".join(entries) + "\n]\n")
recipe, blend, report = (str(FOLDER / f"every-kind.{each}") for each in ("toml", "blend", "json"))
if main(["run", recipe, "-o", blend, "-o", report, "--force"]):
    sys.exit("The recipe failed.")
(FOLDER / ".shapewright-finished").unlink()
bpy.ops.wm.open_mainfile(filepath=blend)
bpy.context.preferences.filepaths.save_version = 0
bpy.ops.wm.save_as_mainfile(filepath=blend, compress=True)

"""Print each job beside its peer, as a Markdown table. Arguments pick the groups to run.

Each `NAME_jobs.py` in this folder is a group, whose `rows()` yields its results.
"""

import sys
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np
from timing import Row, fresh_scene

import shapewright as sw
from shapewright.addon.cli.silence import silenced


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def line(row: Row) -> str:
    peer = ratio = ""
    if row.peer is not None:
        peer, ratio = f"{figure(row.peer)} {row.unit}", f"{figure(row.peer / row.ours)}×"
    cells = row.job, f"{figure(row.ours)} {row.unit}", row.peer_name, peer, ratio, row.target
    return "| " + " | ".join(cells) + " |"


groups = sorted(path.stem.removesuffix("_jobs") for path in Path(__file__).parent.glob("*_jobs.py"))
sw.register()
print(f"Blender {bpy.app.version_string}, numpy {np.__version__}\n")
print("| Job | Shapewright | Peer | Its time | Ratio | Target |\n" + "| --- " * 6 + "|")
for group in sys.argv[1:] or groups:
    fresh_scene()
    with silenced("stdout"):  # Blender's exporters talk
        rows = list(import_module(f"{group}_jobs").rows())
    print(*map(line, rows), sep="\n", flush=True)

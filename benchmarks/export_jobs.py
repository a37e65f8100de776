import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Row, alone

import shapewright as sw


def rows() -> Iterator[Row]:
    lands = {
        "bare": sw.Terrain(resolution=1025),
        "island": sw.Terrain.preset("island", resolution=1025),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, settings in lands.items():
            obj = sw.add(settings)
            for suffix in (".ply", ".glb", ".stl"):
                write = partial(sw.export, obj, Path(folder, "land" + suffix))
                target = "" if suffix == ".stl" else "under 1 s"
                yield alone(f"Write a 1025² terrain, {name}, as {suffix}", write, target, runs=3)

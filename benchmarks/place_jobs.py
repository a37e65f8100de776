import tempfile
import time
from collections.abc import Iterator

import bpy
import numpy as np
import rasterio
from pydelatin import Delatin
from rasterio.windows import Window
from timing import Row, beside, evaluated, fresh_scene, in_new_process

import shapewright as sw
from shapewright.core.heightfield.adaptive import adaptive_meshes
from shapewright.core.steps import finish


def _adaptive() -> Iterator[Row]:
    land, job = sw.Terrain.preset("alps", resolution=1025), "Adaptive mesh of 1025², within 1 m"
    heights = land.heights()
    ours = lambda: finish(adaptive_meshes(heights, [1]))[0].triangles  # noqa: E731
    theirs = lambda: Delatin(heights, max_error=1).triangles  # noqa: E731
    yield (row := beside(job, ours, "pydelatin", theirs, runs=3))
    yield Row(f"{job}, triangles", len(ours()), "pydelatin", len(theirs()), "0.8×", unit="")
    obj = sw.add(land)
    obj.modifiers.new("Decimate", "DECIMATE").ratio = len(ours()) / 2 / 1024**2
    start = time.perf_counter()
    evaluated()
    yield Row(job, row.ours, "Decimate", 1000 * (time.perf_counter() - start), "20×")
    fresh_scene()
    bpy.data.orphans_purge()


def _crop(folder: str) -> Iterator[Row]:
    side, path = 20_000, f"{folder}/large.tif"
    block = sw.Terrain(resolution=1000, erosion=0).heights().astype(np.int16)
    layout = {"width": side, "height": side, "count": 1, "dtype": "int16", "tiled": True}
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(1e-4, 0, 10, 0, -1e-4, 47)}
    with rasterio.open(path, "w", compress="deflate", zlevel=1, **layout, **place) as file:
        for row in range(0, side, 1000):
            file.write(np.tile(block, 20), 1, window=Window(0, row, side, 1000))
    crop = 11.00005, 46.00005, 11.10245, 46.10245
    seconds, gigabytes = in_new_process(
        f"assert sw.Terrain(source={path!r}, crop={crop}).mesh().facts['grid'] == (1025, 1025)"
    )
    job = "A 1025² crop of a 20,000² GeoTIFF, whole process"
    yield Row(job, seconds, target="2 s", unit="s")
    yield Row(f"{job}, memory", 1000 * gigabytes, target="500 MB", unit="MB")


def _packages(folder: str) -> Iterator[Row]:
    obj = sw.add(sw.Terrain.preset("island", resolution=2049))
    for engine in ("unreal", "unity", "godot"):
        start = time.perf_counter()
        sw.export(obj, f"{folder}/island.{engine}.zip")
        seconds = time.perf_counter() - start
        yield Row(f"The island's {engine.title()} package, 2049²", seconds, target="15 s", unit="s")


def rows() -> Iterator[Row]:
    yield from _adaptive()
    with tempfile.TemporaryDirectory() as folder:
        yield from _crop(folder)
        yield from _packages(folder)

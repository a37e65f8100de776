"""OpenEXR pictures, decoded by Blender."""

import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Floats
from ..core.errors import ShapewrightError
from ..core.heightfield.grids import resampled
from ..core.io.files import require_file
from ..core.io.image_tags import exr_attributes
from ..core.libraries import Georeference, Raster
from ..core.map_grid import Patch

MAX_HEADER = 1 << 20
MAX_SIDE = 8193  # since Blender decodes all of it


@contextmanager
def open_exr(path: str) -> Iterator[Raster]:
    yield ExrRaster(path)


class ExrRaster:
    full_scale: int | None = None
    georeference: Georeference | None = None
    is_colour, has_void_value, is_photograph = True, False, False

    def __init__(self, path: str) -> None:
        self.path = path
        self.unreadable = ShapewrightError(f"Cannot read {path}: it is cut off, or not a picture.")
        require_file(path, sys.maxsize)
        with open(path, "rb") as file:
            try:
                header = exr_attributes(file.read(MAX_HEADER))[0]
                left, top, right, bottom = struct.unpack("<4i", header["dataWindow"])
            except (ValueError, KeyError, struct.error):
                raise self.unreadable from None
        self.shape = bottom - top + 1, right - left + 1
        self.tags = {name: value.decode(errors="replace") for name, value in header.items()}
        if max(self.shape) > MAX_SIDE:
            rows, columns = self.shape
            raise ShapewrightError(
                f"{path} is {columns:,} × {rows:,} pixels; the limit is {MAX_SIDE:,} a side."
            )

    def read(
        self, shape: tuple[int, int], colour: bool, patch: Patch | None = None
    ) -> tuple[Floats, Floats]:
        image: Any = bpy.data.images.load(self.path)
        try:
            image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
            columns, rows = image.size
            if not columns:
                raise self.unreadable
            pixels = np.empty((rows, columns, image.channels), np.float32)
            image.pixels.foreach_get(pixels.ravel())
        finally:
            bpy.data.images.remove(image)
        if patch:
            pixels = pixels[patch[0].start : patch[0].stop, patch[1].start : patch[1].stop]
        bands = np.moveaxis(pixels, 2, 0)
        opacity = bands[3] if len(bands) == 4 else np.ones_like(bands[0])
        wanted = bands[: 3 if colour and len(bands) >= 3 else 1]
        return np.array([resampled(each, *shape) for each in wanted]), resampled(opacity, *shape)

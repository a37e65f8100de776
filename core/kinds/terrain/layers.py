"""Hand work as settings: grids of sculpted metres, of paint, and of a stamp's heights."""

from __future__ import annotations

import base64
import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError, unknown
from ...heightfield.grids import resampled, sampled, shrunk, voids_filled
from ...io import images
from ...io.raw import RAW_SUFFIXES, read_raw
from ...settings.base import setting
from ...settings.specs import FARTHEST, Document, File, Structured, length

MAX_SIDE = 1025
STEPS, HOLE = 32767, -32768
EMPTY = "{}"


class Layer(Document):
    """Stored as 16-bit steps from one sample to the next, compressed, in base64.

    `values` is (rows, columns), south row first, with NaN in any holes.
    """

    def __init__(self, steps: Any, reach: float, data: str = "") -> None:
        self.steps, self.reach, self._data = steps, reach, data
        self.values = steps.astype(np.float32) * np.float32(reach / STEPS)
        self.values[steps == HOLE] = np.nan

    @classmethod
    def of(cls, values: Floats, reach: float | None = None) -> Any:
        """`reach` is the value of the highest step, where that is not the grid's largest."""
        if not (largest := float(np.nanmax(np.abs(values)))):
            return cls(np.zeros((2, 2), "<i2"), 0)
        steps = np.nan_to_num(np.rint(values * (STEPS / (reach or largest))), nan=HOLE)
        return cls(steps.astype("<i2"), reach or largest)

    def __bool__(self) -> bool:
        return bool(self.reach)

    def plain(self) -> dict[str, Any]:
        if not self:
            return {}
        if not self._data:
            changes = np.diff(self.steps.ravel(), prepend=np.int16(0))
            self._data = base64.b64encode(zlib.compress(changes.tobytes(), 1)).decode()
        rows, columns = self.steps.shape
        return {"rows": rows, "columns": columns, "reach": self.reach, "data": self._data}

    def beside(self, path_for: Callable[[str], str]) -> dict[str, Any]:
        if not self:
            return {}
        path = path_for(".png")
        libraries.provided().write_image(path, (self.steps - np.float32(HOLE)) / 65535, 16)
        return {"file": os.path.basename(path), "reach": self.reach}


class Paint(Layer):
    """From -1, for none of something, to 1, for the most. 0 leaves the land to decide.

    It covers a square as wide as the world's longer side, centred on the origin.
    """

    def at(self, x: Floats, y: Floats, size: float) -> Floats:
        """The paint at places in metres, which broadcast together."""
        rows, columns = (
            ((np.asarray(places) / size + 0.5).clip(0, 1) * (count - 1)).astype(np.float32)
            for places, count in zip((y, x), self.values.shape, strict=True)
        )
        return sampled(self.values, *np.broadcast_arrays(rows, columns))

    def over(self, amount: Floats, x: Floats, y: Floats, size: float) -> Floats:
        """An amount of 0 to 1, taken towards either end by the paint."""
        if not self:
            return amount
        paint = self.at(x, y, size)
        return amount * (1 - np.abs(paint)) + np.maximum(paint, 0)


def read_picture(path: Any) -> Floats:
    """From 0 for black to 1 for white, of at least 2 and at most MAX_SIDE samples a side."""
    if (path := File().check(path)).lower().endswith(RAW_SUFFIXES):
        samples, kind = read_raw(path, None, None, images.MAX_SIDE)
        grey = samples / np.float32(1 if kind == "float32" else np.iinfo(kind).max)
        alpha = np.abs(samples) < FARTHEST
    else:
        grey, alpha = images.read(path)
    if not (alpha > 0).any() or np.isnan(grey).all():
        raise ShapewrightError(f"{path} is empty: every pixel is missing or clear.")
    grey = voids_filled(np.where(alpha > 0, grey, np.float32("nan")))
    return shrunk(resampled(grey, *np.maximum(grey.shape, 2)), MAX_SIDE)


def _black_to_white(path: Any) -> Floats:
    grey = read_picture(path)
    if grey.min() < -0.5 or grey.max() > 1.5:  # metres, which clipping would flatten
        raise ShapewrightError(
            f"{path} runs from {grey.min():.4g} to {grey.max():.4g}, and must run from 0 for black "
            "to 1 for white. For heights, use a stamp."
        )
    return grey.clip(0, 1)


@dataclass(frozen=True)
class LayerSpec(Structured):
    default: Any = EMPTY
    layer: ClassVar[type[Layer]] = Layer
    file_keys = ("file",)

    def load(self, data: Any) -> Layer:
        if isinstance(data, self.layer):
            return data
        if data is None or (isinstance(data, Mapping) and not data):
            return self.layer.of(np.zeros((2, 2)))
        try:
            reach = self._reach(data)
            if not 0 < reach < FARTHEST:
                raise ValueError
            if "file" in data:
                if unknown_keys := sorted(set(data) - {"file", "reach"}):
                    raise unknown("key", unknown_keys[0], ("file", "reach"))
                steps = np.rint(_black_to_white(data["file"]) * 65535.0) + HOLE
                # Mid-grey in a picture of 8 bits is 128, which is half a step too bright.
                steps[steps == 128] = 0 if not ((steps - HOLE) % 257).any() else 128
                return self.layer(steps.clip(-STEPS, STEPS).astype("<i2"), reach)
            shape = int(data["rows"]), int(data["columns"])
            if not 2 <= min(shape) <= max(shape) <= MAX_SIDE:
                raise ValueError
            packed = base64.b64decode(data["data"])
            raw = zlib.decompressobj().decompress(packed, 2 * shape[0] * shape[1])
            steps = np.frombuffer(raw, "<i2").cumsum(dtype=np.int16).reshape(shape)
        except (TypeError, KeyError, IndexError, OverflowError, zlib.error, ValueError) as error:
            if isinstance(error, ShapewrightError):
                raise
            raise ValueError(f"must be {self.describe()}") from None
        return self.layer(steps, reach, str(data["data"]))

    def _reach(self, data: Any) -> float:
        reach = data["reach"]
        return length(1).check(reach) if isinstance(reach, str) else float(reach)

    def describe(self) -> str:
        return "a table of a picture's file and its reach: the metres that white adds; {} for none"


@dataclass(frozen=True)
class PaintSpec(LayerSpec):
    layer = Paint

    def _reach(self, data: Any) -> float:
        return 1

    def describe(self) -> str:
        return "a table of a picture's file, white for more and black for less; {} for none"


@dataclass(frozen=True)
class HeightmapSpec(LayerSpec):
    """Heights from 0 to 1."""

    side: int = MAX_SIDE

    def check(self, value: Any) -> Any:
        if isinstance(value, os.PathLike) or (isinstance(value, str) and value[:1] != "{"):
            grey = shrunk(read_picture(value), self.side)
            if not (relief := np.ptp(grey)):
                raise ShapewrightError(f"{value} is all one shade, so it holds no shape.")
            return Layer.of((grey - grey.min()) / relief, 1)
        return super().check(value)

    def describe(self) -> str:
        return "a picture's path"


def painted(help: str, **more: Any) -> Any:
    """Declares a `Paint` setting. The sidebar gives it a brush, and a recipe a file."""
    return setting(PaintSpec(), help, hand_work=True, **more)

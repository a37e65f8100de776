"""Sculpting as a setting: metres to add to the uneroded land, stretched over the world."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats
from ...settings.specs import FARTHEST, Document, Structured

MAX_SIDE = 1025
STEPS = 32767


class SculptLayer(Document):
    """Stored as 16-bit steps from one sample to the next, compressed, in base64."""

    def __init__(self, table: dict[str, Any], metres: Floats) -> None:
        self.table, self.metres = table, metres

    @staticmethod
    def of(metres: Floats) -> "SculptLayer":
        if not (reach := float(np.abs(metres).max())):
            return SculptSpec().load({})
        steps = np.rint(metres.ravel() * (STEPS / reach)).astype("<i2")
        packed = zlib.compress(np.diff(steps, prepend=steps[:1] * 0).tobytes())
        rows, columns = metres.shape
        data = base64.b64encode(packed).decode()
        return SculptSpec().load({"rows": rows, "columns": columns, "reach": reach, "data": data})

    def __bool__(self) -> bool:
        return bool(self.table)

    def plain(self) -> dict[str, Any]:
        return self.table


@dataclass(frozen=True)
class SculptSpec(Structured):
    default: Any = "{}"

    def load(self, data: Any) -> SculptLayer:
        if isinstance(data, SculptLayer):
            return data
        if data is None or (isinstance(data, Mapping) and not data):
            return SculptLayer({}, np.zeros((2, 2), np.float32))
        try:
            rows, columns, reach = int(data["rows"]), int(data["columns"]), float(data["reach"])
            if not (
                2 <= min(rows, columns) <= max(rows, columns) <= MAX_SIDE and 0 < reach < FARTHEST
            ):
                raise ValueError
            raw = zlib.decompressobj().decompress(
                base64.b64decode(data["data"]), 2 * rows * columns
            )
            steps = np.frombuffer(raw, "<i2").cumsum(dtype=np.int16).reshape(rows, columns)
        except (TypeError, ValueError, KeyError, IndexError, OverflowError, zlib.error):
            raise ValueError(f"must be {self.describe()}") from None
        table = {"rows": rows, "columns": columns, "reach": reach, "data": str(data["data"])}
        return SculptLayer(table, steps.astype(np.float32) * np.float32(reach / STEPS))

    def describe(self) -> str:
        return "a layer that Erode Sculpting has made, or {} for none"

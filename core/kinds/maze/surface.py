"""A mesh held in a maze's settings, so that the maze can be built again without the original."""

import itertools
import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...settings.specs import FARTHEST, Document, Structured

MAX_FACES = 100_000
MAX_CORNERS = 6 * MAX_FACES
EMPTY = "{}"


class Surface(Document):
    def __init__(self, points: list[list[float]], faces: list[list[int]]) -> None:
        self.points, self.faces = points, faces

    def __bool__(self) -> bool:
        return bool(self.faces)

    def plain(self) -> Any:
        return {"points": self.points, "faces": self.faces} if self else {}


@dataclass(frozen=True)
class SurfaceSpec(Structured):
    default: Any = EMPTY

    def load(self, data: Any) -> Surface:
        if isinstance(data, Surface):
            return data
        if data is None or (isinstance(data, Mapping) and not data):
            return Surface([], [])
        if not isinstance(data, Mapping) or set(data) != {"points", "faces"}:
            raise ValueError(f"must be {self.describe()}")
        points, faces = _rows(data, "points", MAX_CORNERS), _rows(data, "faces", MAX_FACES)
        if not faces:
            raise ValueError("has no faces")
        if sum(map(len, faces)) > MAX_CORNERS:
            raise ValueError(f"has more than {MAX_CORNERS:,} corners")
        return Surface(
            [_point(number, point) for number, point in enumerate(points)],
            [_face(number, face, len(points)) for number, face in enumerate(faces)],
        )

    def describe(self) -> str:
        return "a table of points (x, y, z) and faces (point numbers, from 0)"


def _rows(data: Mapping[str, Any], name: str, most: int) -> list[list[Any]]:
    rows = data[name]
    try:
        if len(rows) > most:
            raise ValueError(f"has {len(rows):,} {name}; the limit is {most:,}")
        return [list(row) for row in (rows.tolist() if hasattr(rows, "tolist") else rows)]
    except TypeError:
        raise ValueError(f"must have its {name} as lists of numbers") from None


def _point(number: int, point: list[Any]) -> list[float]:
    is_real = all(isinstance(part, float | numbers.Real) for part in point)
    if len(point) != 3 or not is_real or not all(abs(part) <= FARTHEST for part in point):
        raise ValueError(f"has a point, number {number}, that is not x, y and z in range")
    return [float(f"{float(part):.7g}") + 0.0 for part in point]  # all that float32 holds


def _face(number: int, face: list[Any], points: int) -> list[int]:
    is_whole = all(isinstance(each, int | numbers.Integral) for each in face)
    if not (is_whole and len(set(face)) == len(face) >= 3 and 0 <= min(face) <= max(face) < points):
        raise ValueError(f"has a face, number {number}, that is not three or more of its points")
    return [int(each) for each in face]


def globe(cells: int, radius: float) -> dict[str, Any]:
    """A cube with so many cells along an edge, blown out into a ball."""
    numbered: dict[tuple[int, ...], int] = {}
    faces = []
    for axis, end, u, v in itertools.product(range(3), (0, cells), range(cells), range(cells)):
        corners = [(end, u, v), (end, u + 1, v), (end, u + 1, v + 1), (end, u, v + 1)]
        turned = (each[axis:] + each[:axis] for each in corners[:: 1 if end else -1])
        faces.append([numbered.setdefault(each, len(numbered)) for each in turned])
    # Equal angles, not equal steps, keep the cells near one size.
    slopes = [math.tan((step / cells - 0.5) * math.pi / 2) for step in range(cells + 1)]
    points = []
    for place in numbered:
        ray = [slopes[step] for step in place]
        points.append([round(radius * part / math.hypot(*ray), 5) for part in ray])
    return {"points": points, "faces": faces}

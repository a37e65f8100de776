"""Guides: curves, outlines and meshes that the land must follow, in the terrain's own space."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...geometry.mesh import Facts
from ...geometry.polygons import Polygons
from ...settings.base import Setting, Settings, setting
from ...settings.input_list import InputList
from ...settings.specs import FARTHEST, Choice, Document, Flag, Number, Option, fraction, length
from .layers import HeightmapSpec, Layer

MAX_GUIDES, MAX_CURVE_POINTS, MAX_STAMP_POINTS = 1000, 10_000, 300_000
KINDS = (
    Option(0, "ridge", "Ridge", "A crest along the curve, at its heights"),
    Option(1, "valley", "Valley", "A valley floor along the curve, downhill from its higher end"),
    Option(2, "road", "Road", "A level strip along the curve, cut in after erosion"),
    Option(3, "pad", "Pad", "Level ground within the outline, cut in after erosion"),
    Option(4, "stamp", "Stamp", "The shape of a mesh or a heightmap, pressed in before erosion"),
)
MODES = (
    Option(0, "raise", "Raise", "Lift the land to the top of the mesh"),
    Option(1, "lower", "Lower", "Dig the land out to the underside of the mesh"),
    Option(2, "replace", "Replace", "The top of the mesh takes the place of the land"),
)
LANDFORMS = ("ridge", "valley", "stamp")  # those that act before erosion
DEFAULT_WIDTHS = {"ridge": 0.6, "valley": 0.3, "road": 0.01, "pad": 0.01, "stamp": 0.1}  # of size
HEIGHTMAP_SIDE = 513
HEIGHTMAP = Setting(HeightmapSpec(side=HEIGHTMAP_SIDE), "A stamp's heights", unset="its faces")
KIND = Setting(Choice("ridge", KINDS), "What the guide makes")


def _of_kind(*kinds: str) -> Any:
    return lambda options: options.guide_kind in kinds


class GuideOptions(Settings[Facts]):
    """All of a guide but its geometry. A guide's table calls the first of these `kind`."""

    kind = "guide"

    guide_kind: str = setting(KIND.spec, KIND.help, label="Kind")
    width: float | None = setting(
        length(100, slider=2000),
        "From side to side. A pad or a stamp reaches half of this past its outline",
        unset="a part of the terrain's size that suits the kind",
    )
    falloff: float = setting(fraction(0.5), "How gently it runs out into the land around")
    strength: float = setting(fraction(1), "How far the land is taken towards the guide")
    roughness: float = setting(
        fraction(0.5), "Spurs and hollows, for erosion to work on", when=_of_kind(*LANDFORMS)
    )
    mode: str = setting(Choice("raise", MODES), "What the mesh does", when=_of_kind("stamp"))
    follow_land: bool = setting(
        Flag(False),
        "Take the heights from the land beneath, smoothed, and not from the guide",
        when=_of_kind("road", "pad"),
    )
    grade: float | None = setting(
        Number(0.12, 0, 10, slider=(0, 0.5)),
        "The steepest climb, as rise over run: 0.1 is 10%",
        label="Max Grade",
        unset="no limit",
        when=_of_kind("road"),
    )


class Guide(Document):
    def __init__(
        self, options: GuideOptions, points: Floats, faces: list[list[int]], heightmap: Layer | None
    ) -> None:
        self.options, self.kind = options, options.guide_kind
        self.points, self.faces, self.heightmap = points, faces, heightmap

    @staticmethod
    def of(parts: Any) -> Guide:
        if isinstance(parts, Guide):
            return parts
        if not isinstance(parts, Mapping) or not {"kind", "points"} <= set(parts):
            raise ShapewrightError("must be a table with a kind and points.")
        given = {str(name): each for name, each in parts.items()}
        kind = KIND.check("kind", given.pop("kind"))
        limit = MAX_STAMP_POINTS if kind == "stamp" else MAX_CURVE_POINTS
        points = _checked_points(given.pop("points"), limit)
        faces = _checked_faces(given.pop("faces", ()), len(points))
        heightmap = HEIGHTMAP.check("heightmap", given.pop("heightmap", None))
        if heightmap is not None and kind != "stamp":
            raise ShapewrightError(f"a {kind} takes no heightmap; only a stamp does.")
        if heightmap is not None and len(points) not in (2, 4):
            raise ShapewrightError(
                "a heightmap fills a box. Its points are two opposite corners, or else the "
                "south-west corner and the three next to it: east, north and up."
            )
        if kind == "stamp" and not faces and heightmap is None:
            raise ShapewrightError(
                "a stamp needs faces (lists of point numbers, from 0) or a heightmap."
            )
        return Guide(GuideOptions(**given | {"guide_kind": kind}), points, faces, heightmap)

    def plain(self) -> dict[str, Any]:
        values = self.options.plain()
        changed = {
            name: values[name]
            for name, each in self.options.declared.items()
            if getattr(self.options, name) != each.default and name != "guide_kind"
        }
        return {"kind": self.kind, **changed, **self.geometry()}

    def geometry(self) -> dict[str, Any]:
        faces = {"faces": self.faces} if self.faces else {}
        heightmap = {} if self.heightmap is None else {"heightmap": self.heightmap.plain()}
        return {"points": self.points.tolist(), **faces, **heightmap}

    def box(self) -> tuple[Floats, Floats]:
        """Of a heightmap: the south-west corner at black, and the sides east, north and up."""
        corner, sides = self.points[0], self.points[1:] - self.points[0]
        return corner, np.diag(sides[0]) if len(sides) == 1 else sides

    def outline(self) -> Floats:
        """Points whose bounding box holds it, seen from above."""
        if self.heightmap is None:
            return self.points
        corner, (east, north, _) = self.box()
        return corner + np.array([0 * east, east, north, east + north])

    @cached_property
    def _hash(self) -> int:
        return hash((self.options, self.points.tobytes()))

    def __hash__(self) -> int:
        return self._hash

    def width(self, size: float) -> float:
        return self.options.width or DEFAULT_WIDTHS[self.kind] * size

    def triangles(self) -> Ints:
        starts = np.cumsum([0, *map(len, self.faces)])
        return Polygons(np.fromiter(chain.from_iterable(self.faces), np.intp), starts).fans()[0]


def _checked_points(given: Any, limit: int) -> Floats:
    wrong = ShapewrightError(f"points must be rows of x, y and z, within ±{FARTHEST:,.0f} m.")
    try:
        points = np.array(given, float)
    except (TypeError, ValueError, OverflowError):
        raise wrong from None
    if not points.size:
        raise ShapewrightError("has no points.")
    if points.shape[1:] != (3,) or not (np.abs(points) <= FARTHEST).all():
        raise wrong
    if len(points) > limit:
        raise ShapewrightError(f"has {len(points):,} points; the limit is {limit:,}.")
    return points + 0.0


def _checked_faces(given: Any, count: int) -> list[list[int]]:
    wrong = ShapewrightError("each face must be three or more point numbers, from 0.")
    try:
        faces = [list(face) for face in (given.tolist() if hasattr(given, "tolist") else given)]
        corners = np.array(list(chain.from_iterable(faces)))
    except (TypeError, ValueError):
        raise wrong from None
    if not faces:
        return []
    is_whole = corners.ndim == 1 and corners.dtype.kind in "iu" and min(map(len, faces)) >= 3
    if not (is_whole and corners.min() >= 0 and corners.max() < count):
        raise wrong
    return [list(map(int, face)) for face in faces]


class _Acting(tuple[Guide, ...]):
    """It is part of many cache keys, each of which is hashed many times."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


class Guides(Document):
    def __init__(self, guides: Sequence[Guide]) -> None:
        self._guides = tuple(guides)

    def __len__(self) -> int:
        return len(self._guides)

    def __iter__(self) -> Iterator[Guide]:
        return iter(self._guides)

    def __getitem__(self, index: int) -> Guide:
        return self._guides[index]

    def plain(self) -> list[dict[str, Any]]:
        return [guide.plain() for guide in self]

    @cached_property
    def text(self) -> str:
        _recent.append(self)
        return f"[{','.join(guide.text for guide in self)}]"

    def acting(self, *kinds: str) -> tuple[Guide, ...]:
        return _Acting(each for each in self if each.kind in kinds and each.options.strength)


# Those last stored. Each edit reads them back, and parsing would make every guide anew.
_recent: deque[Guides] = deque(maxlen=4)


@dataclass(frozen=True)
class GuideList(InputList):
    options = GuideOptions
    file_keys = ("heightmap",)

    def check(self, value: Any) -> Document:
        known = [each for each in _recent if each.text == value] if isinstance(value, str) else []
        return known[-1] if known else super().check(value)

    def load(self, data: Any) -> Guides:
        if isinstance(data, Guides):
            return data
        if not isinstance(data, list | tuple) or len(data) > MAX_GUIDES:
            raise ValueError(f"must be {self.describe()}")
        guides = []
        for number, each in enumerate(data, start=1):
            try:
                guides.append(Guide.of(each))
            except ShapewrightError as error:
                raise ShapewrightError(f"guide {number}: {error}") from None
        return Guides(guides)

    def describe(self) -> str:
        return f"a list of up to {MAX_GUIDES:,} tables, each with a kind and points (x, y, z)"

"""A flat grid of quads or triangles."""

from __future__ import annotations

import math
from typing import TypedDict

from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import Choice, Flag, Integer, Option, Vector

MAX_QUADS = 25_000_000
QUADS_A_SIDE = Integer(16, 1, 1_000_000, slider=(1, 512))
UV_LAYOUTS = (
    Option(0, "fit", "Fit", "The whole sheet covers 0 to 1"),
    Option(1, "per_quad", "Per Quad", "Each quad covers 0 to 1"),
)


class SheetFacts(TypedDict):
    area: float


class SheetSettings(Settings[SheetFacts]):
    kind = "sheet"
    kind_label = "Sheet"
    icon = "MESH_GRID"
    presets = {
        "floor": {"offset": (-1, -1, 0)},
        "wall": {"v": (0, 0, 2), "offset": (-1, 0, 0)},
        "tiles": {"offset": (-1, -1, 0), "columns": 4, "rows": 4, "uv": "per_quad"},
    }

    columns: int = setting(QUADS_A_SIDE, "Quads along U")
    rows: int = setting(QUADS_A_SIDE, "Quads along V")
    triangles: bool = setting(Flag(False), "Split each quad into two triangles")
    uv: str = setting(Choice("fit", UV_LAYOUTS), "How the UVs are laid out", label="UVs")
    u: tuple[float, ...] = setting(
        Vector((2, 0, 0)), "The sheet's first edge, from corner to corner", section="Edges"
    )
    v: tuple[float, ...] = setting(
        Vector((0, 2, 0)), "The sheet's second edge; the faces look along U × V", section="Edges"
    )
    offset: tuple[float, ...] = setting(
        Vector((0, 0, 0)), "The corner where both edges start", section="Edges"
    )

    def validate(self) -> None:
        if self.columns * self.rows > MAX_QUADS:
            raise ShapewrightError(
                f"columns × rows is {self.columns * self.rows:,}; the limit is {MAX_QUADS:,}."
            )
        if self.area() == 0:
            raise ShapewrightError("u and v span no area: one is zero, or they are parallel.")

    def face_estimate(self) -> int:
        return self.columns * self.rows * (1 + self.triangles)

    def area(self) -> float:
        u, v = self.u, self.v
        return math.hypot(*(u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3)))

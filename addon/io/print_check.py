"""Measure an object for printing."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.errors import ShapewrightError
from ...core.geometry.intersections import is_closed
from ...core.geometry.mesh import Facts
from ...core.geometry.printability import Printability
from ...core.io.export_item import SceneFormat
from ...core.settings.base import Settings, setting
from ...core.settings.specs import Choice, Number, Option
from ..bpy_types import Object, update_view_layer
from ..live import editing, jobs, stored
from . import exporters, print_parts

MAX_FACES = 2_000_000
MAX_RAYS = 250_000
DENSITIES = {"pla": 1.24, "petg": 1.27, "abs": 1.04, "nylon": 1.14, "resin": 1.15}  # g/cm³
MATERIALS = tuple(
    Option(number, name, label, f"{DENSITIES[name]} g/cm³")
    for number, label in enumerate(("PLA", "PETG", "ABS", "Nylon", "Resin"))
    for name in [label.lower()]
)


class Printer(Settings[Facts]):
    kind = "printer"

    material: str = setting(
        Choice("pla", MATERIALS), "What to weigh the solid in", label="Printed In"
    )
    min_wall: float = setting(
        Number(0.8, 0, 1000, "mm", (0.1, 5)),
        "The thinnest wall that the printer can make, in millimetres",
        label="Min Wall (mm)",
    )
    max_overhang: float = setting(
        Number(45, 0, 90, "degrees"),
        "How far from upright a face can lean without support, in degrees",
        label="Overhang (°)",
    )


@dataclass(frozen=True)
class PrintCheck:
    """Lengths are millimetres."""

    measures: Printability
    walls: Floats  # behind each triangle
    is_closed: bool

    @staticmethod
    def of(obj: Object) -> "PrintCheck":
        """The object as a 3MF would hold it or, if it has no solid part, as it is."""
        stored.require_object(obj)
        editing.require_object_mode(obj)
        update_view_layer()
        jobs.catch_up(stored.editable_objects())
        with ExitStack() as cleanup:
            objects = exporters.as_written([obj], SceneFormat.THREE_MF, cleanup)
            cleanup.enter_context(exporters.alone(objects))
            scale = 1000 * stored.scene_unit()
            parts = [part for each in objects if (part := print_parts.read(each, scale))]
        if not parts:
            raise exporters.nothing_to("check", obj)
        solids = [part for part in parts if is_closed(part.triangles)]
        if (faces := sum(len(part.triangles) for part in solids or parts)) > MAX_FACES:
            raise ShapewrightError(
                f"{obj.name} has {faces:,} triangles, and the limit for a check is {MAX_FACES:,}."
            )
        measures = print_parts.measured(solids or parts)
        walls = print_parts.thicknesses(measures, MAX_RAYS if solids else 0)
        return PrintCheck(measures, walls, bool(solids))

    def thin(self, printer: Printer) -> Bools:
        return np.less(self.walls, printer.min_wall * (1 - 1e-3))

    def report(self, printer: Printer) -> Facts:
        measures, wall = self.measures, float(self.walls.min())
        grams = measures.volume / 1000 * DENSITIES[printer.material]
        return {
            "size": measures.size.tolist(),
            "watertight": self.is_closed,
            "volume": measures.volume if self.is_closed else None,
            "weight": grams if self.is_closed else None,
            "thinnest_wall": wall if np.isfinite(wall) else None,
            "thin_area": float(measures.areas[self.thin(printer)].sum()),
            "parts": measures.part_count if self.is_closed else None,
            "voids": measures.void_count if self.is_closed else None,
            "overhang_area": float(
                measures.areas[measures.overhanging(printer.max_overhang)].sum()
            ),
        }


def check_print(obj: Object, values: dict[str, Any]) -> Facts:
    printer = Printer(**values)
    return PrintCheck.of(obj).report(printer)

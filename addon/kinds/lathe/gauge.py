"""The size of the piece at the knife, in the scene's units, and the steps that it snaps to."""

import math
from typing import Any

from ....core.kinds.lathe.carving import Carving, Point
from ....core.settings.units import METRES_IN
from ...bpy_types import Object
from ...live import stored

SYMBOLS = {
    "MICROMETERS": "µm",
    "MILLIMETERS": "mm",
    "CENTIMETERS": "cm",
    "METERS": "m",
    "KILOMETERS": "km",
    "INCHES": "in",
    "FEET": "ft",
    "MILES": "mi",
}
MIN_STEPS = 50  # along the piece, where the user has set no step


class Gauge:
    """Its lengths are metres in the world, with the object's scale."""

    def __init__(self, scene: Any, obj: Object) -> None:
        units, self._scene_unit = scene.unit_settings, stored.scene_unit(scene)
        adaptive = "in" if units.system == "IMPERIAL" else "mm"
        self._symbol = "m" if units.system == "NONE" else SYMBOLS.get(units.length_unit, adaptive)
        self._unit = METRES_IN[self._symbol]
        x, y, z = (abs(each) * self._scene_unit or 1 for each in obj.matrix_world.to_scale())
        self.scale = Point(z, max(x, y))
        self._size = max(obj.dimensions[:]) * self._scene_unit / self._unit or 1

    def text(self, metres: float) -> str:
        decimals = max(3 - math.floor(math.log10(self._size) + 1e-6), 0)
        return f"{metres / self._unit:,.{decimals}f} {self._symbol}"

    def _step(self, carving: Carving) -> float:
        if carving.choices.step:
            return carving.choices.step * self._scene_unit
        largest = self._size / MIN_STEPS * (1 + 1e-6)
        power = 10 ** math.floor(math.log10(largest))
        return max(each for each in (1, 2, 5) if each * power <= largest) * power * self._unit

    def grid(self, carving: Carving) -> Point | None:
        """In the piece's own space. The radius moves by half of the diameter's step."""
        step, scale = self._step(carving), self.scale
        return Point(step / scale.height, step / scale.radius / 2) if carving.choices.snap else None

    def lines(self, carving: Carving) -> list[str]:
        height, radius = carving.reading
        return [
            f"Diameter {self.text(2 * radius * self.scale.radius)}",
            f"Height {self.text(height * self.scale.height)}",
            *([f"Snap {self.text(self._step(carving))}"] if carving.choices.snap else []),
        ]

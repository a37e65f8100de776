"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from dataclasses import replace

from ...clock import FIRST_FRAME, Clock
from ...geometry.mesh import Attribute, Mesh, MeshView
from ...steps import Steps
from ..sky.kind import Sky
from .build import build
from .gerstner import Sea
from .settings import WaterFacts, WaterSettings
from .spectrum import spectrum


class Water(WaterSettings):
    """A sea of Gerstner waves, with foam, and with shallows where it meets a terrain"""

    category = "Environment"
    featured = ("wind_speed", "wind_direction", "choppiness", "clarity", "foam", "shoaling")

    def surface(self, frame: float = FIRST_FRAME, fps: float = 24, sky: Sky | None = None) -> Sea:
        """The waves at one frame, under this sky's clock: ask it for `heights(points)`."""
        return Sea(spectrum(self)).at(*self.wave_time(sky.clock if sky else Clock()).at(frame, fps))

    def build(self) -> Steps[Mesh]:
        return replace((yield from build(self)), facts=self._facts())

    def unused(self) -> dict[str, str]:
        has_wind = self.wind_speed is not None
        return self.without_effect(
            ("tide_height wave_height", has_wind, "while wind_speed gives the waves"),
            ("fetch wind_direction choppiness", not has_wind, "without wind_speed"),
        )

    def repaint(self, surface: MeshView) -> tuple[dict[str, Attribute], WaterFacts]:
        return {}, self._facts()

    def _facts(self) -> WaterFacts:
        period = self.peak_period
        height = self.significant_height
        return WaterFacts(significant_height=round(height, 4), peak_period=round(period, 3))

    @classmethod
    def summary(cls, facts: WaterFacts) -> list[str]:
        if "peak_period" not in facts or "significant_height" not in facts:
            return []
        return [
            f"Waves {facts['significant_height']:.2g} m high, every {facts['peak_period']:.1f} s"
        ]

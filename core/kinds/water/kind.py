"""The public class: the settings, and what can be built from them."""

from __future__ import annotations

from ...clock import FIRST_FRAME, Clock
from ...geometry.mesh import Mesh
from ...steps import Steps
from ..sky.kind import Sky
from .build import build
from .gerstner import Sea
from .settings import WaterSettings
from .spectrum import spectrum


class Water(WaterSettings):
    """A sea of Gerstner waves, with foam, and with shallows where it meets a terrain"""

    def surface(self, frame: float = FIRST_FRAME, fps: float = 24, sky: Sky | None = None) -> Sea:
        """The waves at one frame, under this sky's clock: ask it for `heights(points)`."""

        return Sea(spectrum(self)).at(*self.wave_time(sky.clock if sky else Clock()).at(frame, fps))

    def build(self) -> Steps[Mesh]:
        return build(self)

"""The public class: the settings, and what can be built from them."""

import numpy as np

from ...clock import shown
from ...geometry.mesh import Attribute, Mesh, MeshView
from ...geometry.topology import Faces
from ...steps import Steps
from .settings import SkyFacts, SkySettings


class Sky(SkySettings):
    """A sky with a sun, a moon and stars, turned by a clock that the waves follow too"""

    category = "Environment"
    featured = ("start_time", "clouds", "haze", "mist", "brightness")

    def build(self) -> Steps[Mesh]:
        """The mesh is empty: a sky is a world and two lamps."""
        yield 1
        faces = Faces(np.empty((0, 3), np.int32))
        return Mesh(np.empty((0, 3), np.float32), faces, facts=self._facts())

    def repaint(self, surface: MeshView) -> tuple[dict[str, Attribute], SkyFacts]:
        return {}, self._facts()

    def _facts(self) -> SkyFacts:
        times = self.sun.rises_and_sets()
        sunrise, sunset = (shown(round(each)) for each in times) if times else (None, None)
        return SkyFacts(
            sunrise=sunrise, sunset=sunset, moon_illumination=round(self.moon_illumination, 3)
        )

    @classmethod
    def summary(cls, facts: SkyFacts) -> list[str]:
        rises, sets = facts["sunrise"], facts["sunset"]
        sun = "The sun neither rises nor sets"
        if rises and sets:
            sun = f"Sun up from {rises[:5]} to {sets[:5]}"
        lit = facts.get("moon_illumination")
        return [sun] if lit is None else [sun, f"Moon {lit:.0%} lit"]

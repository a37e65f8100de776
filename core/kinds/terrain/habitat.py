"""Where each kind of ground lies, and where trees, shrubs, boulders and grass stand on it.

Every value is from 0 to 1. None depends on the snow line, which may move from frame to frame.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, ramp
from .biomes import BIOMES, Biome
from .colours import band_line
from .settings import TerrainSettings
from .site import Site

STEEPEST_WOODS = 57  # degrees
DRY_MARGIN = 0.15  # metres above any water


@dataclass(frozen=True, eq=False)
class Habitat:
    terrain: TerrainSettings
    site: Site

    @property
    def biome(self) -> Biome:
        return BIOMES[self.terrain.biome]

    @cached_property
    def is_free(self) -> Bools:
        """Out of the water, and off roads and pads."""
        site = self.site
        return (np.minimum(site.above_sea, site.above_water) > DRY_MARGIN) & (site.paved <= 0)

    @cached_property
    def exposure(self) -> Floats:
        """The altitude as plants feel it, from the rock line: steep, dry and shaded is higher."""
        site, terrain = self.site, self.terrain
        felt = site.altitude + site.angle * (0.16 / terrain.cliff_angle) - 0.12 * site.moisture
        felt += 0.035 * site.broad + 0.018 * site.fine - 0.06 * site.sun
        return felt - (band_line(terrain.rock_line) + 0.08)

    @cached_property
    def barren(self) -> Floats:
        return ramp(self.exposure, 0.05, 0.12)

    @cached_property
    def steepness(self) -> Floats:
        """Degrees past the angle of a cliff. Soil thins out on ridges and with height."""
        site = self.site
        felt = site.angle + 3.2 * site.fine + 2.5 * site.broad - 11 * site.moisture
        return felt + 11 * self.barren - self.terrain.cliff_angle

    @cached_property
    def rock(self) -> Floats:
        cliffs, rapids = ramp(self.steepness, 0, 15), self.site.fields.get("foam")
        cliffs = np.maximum(cliffs, ramp(self.site.angle, max(self.terrain.cliff_angle, 66), 7))
        return cliffs if rapids is None else np.maximum(cliffs, ramp(rapids, 0.3, 0.3))

    @cached_property
    def shore(self) -> Floats:
        """The strip of sand along the sea, and the sea floor."""
        site, reach = self.site, self.terrain.shore * self.site.relief
        limit = reach * (1.1 - site.angle * (1 / self.terrain.cliff_angle) + 0.15 * site.fine)
        return 1 - ramp(site.above_sea, limit.clip(0, None) + 0.2, reach * 0.6 + 0.2)

    @cached_property
    def bank(self) -> Floats:
        """The margins and beds of lakes and rivers."""
        return 1 - ramp(self.site.above_water, 0.45 + 0.15 * self.site.fine, 0.55)

    @cached_property
    def scree(self) -> Floats:
        """Above the plants, below cliffs, in steep gullies and beside water."""
        site = self.site
        below_cliffs = ramp(self.steepness + 15 * site.moisture - 6 * site.broad, 3, 12)
        gravel = self.biome.sandy * (1 - 0.3 * site.fine).clip(0, 1.6)
        return np.maximum.reduce([self.barren, 0.85 * below_cliffs, self.bank, gravel])

    @cached_property
    def sand(self) -> Floats:
        site = self.site
        if not self.biome.sandy:
            return self.shore
        drifts = self.biome.sandy + 0.1 * site.broad + 0.09 * site.fine + 0.1 * site.moisture
        drifts += 0.45 - site.angle * (0.9 / self.terrain.cliff_angle) + 0.9 * self.terrain.dunes
        return np.maximum(self.shore, ramp(drifts, 0.85, 0.5))

    @cached_property
    def mud(self) -> Floats:
        site = self.site
        is_still = 1 - ramp(site.angle + 4 * site.fine - 3 * site.above_water.clip(-9, 0), 3, 7)
        is_deep = ramp(-site.above_water, 2.5, 1.5) * (1 - self.rock)
        # Waves wash most of a shore to shingle.
        return np.maximum(self.bank * is_still * ramp(site.broad, 0.5, 0.6), is_deep)

    @cached_property
    def soil(self) -> Floats:
        """What is left for roots."""
        bare = np.maximum(np.maximum(self.rock, self.scree), self.shore)
        return (1 - ramp(bare, 0.45, 0.3)) * self.is_free

    @cached_property
    def woods(self) -> Floats:
        """Above 0 within a forest, and below 0 outside. Raising `forest` only ever raises it."""
        site, thirst = self.site, self.biome.thirst
        suits = 0.55 * site.patches(190, 2) + 0.16 * site.fine + 2.2 * thirst * site.moisture
        suits += 0.6 * ramp(site.angle, 9, 8) - 0.35 - 0.9 * thirst * site.sun
        suits -= 2.4 * ramp(self.exposure, -0.03, 0.13) + 1.6 * thirst**3
        return suits + (3 * self.terrain.forest - 1.5)

    @cached_property
    def trees(self) -> Floats:
        site, forest = self.site, self.terrain.forest
        room = (1 - ramp(site.angle, STEEPEST_WOODS, 7)) * (1 - ramp(self.exposure, 0, 0.05))
        loners = 0.05 * ramp(self.woods, -0.2, 0.7)
        wooded = np.maximum(ramp(self.woods, 0, 0.14), loners) * min(forest * 8, 0.7 + 0.3 * forest)
        return self._painted("forest", wooded * room * self.soil)

    @cached_property
    def oasis(self) -> Floats:
        """The green thickets along the water of a dry land."""
        site = self.site
        near = 1 - ramp(site.above_water - 0.5 * site.patches(31, 3), 1.2, 0.8)
        return near * (1 - self.rock) * self.is_free * min(2 * self.biome.sandy, 1)

    @cached_property
    def shrubs(self) -> Floats:
        site = self.site
        edge = np.exp(-np.square((self.woods + 0.12) * 5)) * min(self.terrain.forest * 8, 1)
        thickets = ramp(site.patches(31, 3) + (1 + 2 * self.biome.thirst) * site.moisture, 1, 0.7)
        chance = edge + 0.45 * thickets + 0.02 + 0.2 * self.biome.thirst**3 + 0.1 * self.trees
        room = (1 - np.maximum.reduce([self.rock, self.barren, self.shore])) * self.is_free
        room *= 1 - 0.93 * ramp(self.sand, 0.8, 0.2)
        chance = np.maximum(chance.clip(0, 1) * room, 1.6 * self.oasis) * self.terrain.shrubs
        return np.minimum(chance, self._painted("forest", chance))

    @cached_property
    def boulders(self) -> Floats:
        site = self.site
        fields = ramp(site.patches(38, 4) + 1.6 * self.scree, 1.7, 0.9)
        chance = (0.025 + 0.6 * fields + 0.5 * self.bank) * (1 - 0.9 * ramp(self.sand, 0.8, 0.2))
        crags = site.patches(75, 5) - 3 * site.moisture
        chance = np.maximum(chance * (1 - self.rock), 0.7 * self.rock * ramp(crags, 0.9, 0.5))
        return self._painted("rocks", chance.clip(0, 1) * self.is_free * self.terrain.rocks)

    @cached_property
    def stones(self) -> Floats:
        chance = (0.04 + self.scree + 0.1 * self.trees) * (1 - self.rock) * (1 - 0.85 * self.sand)
        return self._painted(
            "rocks", (chance * (1.6 * self.terrain.rocks)).clip(0, 1) * self.is_free
        )

    @cached_property
    def turf(self) -> Floats:
        site = self.site
        lush = self.biome.turf + 0.09 * site.fine + 0.45 * self.biome.thirst * site.moisture
        lush += 0.5 * (1 - ramp(site.above_water, 1.5, 1.5))
        return self._painted("grass", (lush - 0.68 * self.trees).clip(0, 1))

    @cached_property
    def grass(self) -> Floats:
        chance = np.maximum(
            ramp(self.turf, 0.5, 0.3) * (1 - self.sand), 0.1 * (1 - 0.8 * self.sand)
        )
        stray = (0.04 + self.biome.sandy) * (1 - self.rock) * (1 - self.shore)
        chance = np.maximum(chance * np.maximum(self.soil, stray * self.is_free), 0.6 * self.oasis)
        return self._painted("grass", (chance * (1.2 * self.terrain.grass)).clip(0, 1))

    @cached_property
    def dryness(self) -> Floats:
        site = self.site
        dry = self.biome.dryness + 0.3 * site.sun - 0.4 * site.moisture + 0.11 * site.broad
        dry -= 0.7 * self.oasis
        return (dry + 0.07 * site.fine + 0.3 * ramp(self.exposure, -0.05, 0.15)).clip(0, 1)

    @cached_property
    def snow_altitude(self) -> Floats:
        """Snow lies where this is above the snow line: in shade and hollows, not on cliffs."""
        site = self.site
        felt = site.altitude + 0.16 * site.moisture - 0.11 * site.sun + 0.015 * site.broad
        slides = ramp(site.angle - 16 * site.moisture + 2 * site.fine, 60, 17)
        is_wet = 1 - ramp(np.minimum(site.above_sea, site.above_water), 0.3, 0.3)
        return np.minimum(felt + 0.08, 1.1) - 0.75 * slides * slides - 2 * is_wet

    def _painted(self, cover: str, chance: Floats) -> Floats:
        site, paint = self.site, getattr(self.terrain, f"{cover}_paint")
        return paint.over(chance, site.x, site.y, site.size) * self.is_free if paint else chance

"""What a terrain is made of, and what grows on it."""

from __future__ import annotations

from typing import Any

from ...settings.base import setting
from ...settings.specs import SEED, Choice, Colour, Flag, Integer, Number, Spec, fraction, length
from . import biomes
from .layers import Paint, painted
from .water_settings import InlandWaterSettings, is_smooth

MAX_GRASS_DISTANCE = 500
MIN_COVERED_SIZE = 10  # m. Narrower land is a model, which one real tuft would dwarf


def _colour(default: tuple[float, float, float], help: str, label: str) -> Any:
    return setting(Colour(default), help, label=label, section="Colours", look=True)


def _band(spec: Number, help: str) -> Any:
    return setting(spec, help, section="Bands", look=True)


def _cover(spec: Spec, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Cover", look=True, when=_bears_cover, **more)


def _paint(help: str) -> Any:
    return painted(help, section="Cover", look=True, when=_bears_cover)


def _bears_cover(terrain: Any) -> bool:
    return is_smooth(terrain) and (terrain.size is None or terrain.size >= MIN_COVERED_SIZE)


class GroundSettings(InlandWaterSettings):
    biome: str = setting(
        Choice("none", biomes.OPTIONS),
        "Layered ground and what grows on it. Choosing one sets the cover, bands and colours",
        section="Cover",
        look=True,
        when=is_smooth,
        brings=biomes.SETTINGS,
    )
    forest: float = _cover(fraction(0), "How much of the land that trees can grow on is wooded")
    shrubs: float = _cover(fraction(0), "How many shrubs grow, most of them along forest edges")
    rocks: float = _cover(fraction(0), "How many boulders, outcrops and small stones there are")
    grass: float = _cover(fraction(0), "How thickly blades of grass grow near the camera")
    forest_paint: Paint = _paint("Where more trees grow, or none")
    rocks_paint: Paint = _paint("Where more rocks lie, or none")
    grass_paint: Paint = _paint("Where more grass grows, or none")
    plant_size: float = _cover(
        Number(1, 0.01, 100, slider=(0.2, 3)), "Scales trees, shrubs, boulders and their spacing"
    )
    cover_seed: int = _cover(SEED, "Each seed gives other woods on the same land")
    grass_distance: float = _cover(
        length(70, slider=200),
        f"How far from the camera grass and small stones reach, up to {MAX_GRASS_DISTANCE} m",
    )
    cover_limit: int = _cover(
        Integer(1_000_000, 100, 20_000_000, slider=(10_000, 4_000_000)),
        "Places tried for each of trees, shrubs and boulders. On wider land they lie further apart",
    )
    viewport_limit: int = _cover(
        Integer(20_000, 0, 20_000_000, slider=(0, 200_000)),
        "About how many plants and rocks the viewport shows. A render shows all",
    )
    export_cover: bool = _cover(Flag(False), "Put the plants and rocks into exported meshes too")

    shore: float = _band(
        fraction(0.02), "How far sand reaches above the sea, as a fraction of the land"
    )
    rock_line: float = _band(
        fraction(0.55), "Where grass gives way to rock, as a fraction of the land"
    )
    snow_line: float = _band(fraction(0.72), "Where snow begins, as a fraction of the land")
    snow_depth: float = setting(
        Number(0.8, 0, 1e6, "m", (0, 5)),
        "How deep snow lies, well above the snow line: at most 0.5% of the size",
        section="Bands",
        look=True,
        when=lambda terrain: terrain.biome != "none",
    )
    cliff_angle: float = _band(Number(49, 1, 89, "°"), "Slopes steeper than this are bare rock")
    strata: float = _band(fraction(0.1), "How strongly the rock is layered")

    sea_colour: tuple[float, ...] = _colour((0.008, 0.06, 0.13), "Colour of deep water", "Sea")
    sand_colour: tuple[float, ...] = _colour((0.56, 0.45, 0.26), "Colour of the shore", "Sand")
    grass_colour: tuple[float, ...] = _colour((0.075, 0.145, 0.03), "Colour of low land", "Grass")
    rock_colour: tuple[float, ...] = _colour((0.19, 0.165, 0.14), "Colour of cliffs", "Rock")
    snow_colour: tuple[float, ...] = _colour((0.86, 0.88, 0.92), "Colour of the peaks", "Snow")
    road_colour: tuple[float, ...] = _colour((0.3, 0.25, 0.19), "Colour of roads", "Road")
    leaf_colour: tuple[float, ...] = _colour(biomes.GREEN, "Tints trees and shrubs", "Leaves")
    detail: float = setting(
        fraction(0.5),
        "Grain that the material adds, finer than the mesh",
        section="Colours",
        look=True,
    )
    specular: float = setting(
        fraction(0.1), "How much the land shines", section="Colours", look=True
    )

    @property
    def has_biome(self) -> bool:
        """Whether the ground is the layered material."""
        return self.biome != "none" and not self.blocks

    @property
    def has_cover(self) -> bool:
        return any(map(self.has, ("forest", "shrubs", "rocks", "grass")))

    def has(self, cover: str) -> bool:
        """Whether its setting or its paint asks for any, on land that can bear it."""
        is_asked = bool(getattr(self, cover) or getattr(self, f"{cover}_paint", 0))
        return is_asked and _bears_cover(self)

    @property
    def fitted_snow_depth(self) -> float:
        """Real snow would stand on a model's peaks as spikes."""
        return min(self.snow_depth, self.size / 200) if self.size else self.snow_depth

"""The cover's models, by species."""

from collections.abc import Callable
from typing import NamedTuple

from ....geometry.mesh import Mesh
from . import plants, rocks
from .growth import Dice


class Species(NamedTuple):
    grow: Callable[[Dice, int], list[Mesh]]
    variants: int
    is_rock: bool = False
    is_tree: bool = False


LIBRARY = {
    "conifers": Species(plants.conifer, 3, is_tree=True),
    "broadleaves": Species(plants.broadleaf, 3, is_tree=True),
    "palms": Species(plants.palm, 3, is_tree=True),
    "shrubs": Species(plants.shrub, 2),
    "boulders": Species(rocks.boulder, 5, is_rock=True),
    "outcrops": Species(rocks.outcrop, 3, is_rock=True),
    "grass": Species(plants.grass, 4),
    "stones": Species(rocks.stone, 4, is_rock=True),
}


def models(name: str) -> list[list[Mesh]]:
    """For each variant, its levels of detail from the finest, with vertex colours.

    The colours' alpha is 1 on foliage, which `leaf_colour` or `grass_colour` tints.
    """
    species, number = LIBRARY[name], list(LIBRARY).index(name)
    return [species.grow(Dice(number, variant), variant) for variant in range(species.variants)]

"""Where each tree, shrub and boulder stands.

Candidates lie on a jittered hexagonal lattice that is fixed to the world, and each has its own
random threshold. It is taken where the habitat's chance passes that, so a denser cover keeps every
plant of a thinner one, and no two of a kind are closer than `GAP` spacings.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, ragged_ranges
from ...geometry.mesh import Attribute, Mesh
from ...geometry.topology import Faces
from ...hashing import hashed
from ...heightfield.grids import dilated, sampled
from ...heightfield.heightfield import Heightfield
from ...steps import chunks
from .biomes import BIOMES
from .facts import TerrainFacts
from .habitat import Habitat
from .models.growth import GROVE_RADIUS, GROVE_TREES
from .outline import inside_mask, left_out
from .settings import TerrainSettings
from .site import bands

SPECIES = ("conifers", "broadleaves", "palms", "shrubs", "boulders", "outcrops")
SPACINGS = {"trees": 4.6, "shrubs": 3.6, "boulders": 4.2}  # metres
SETTINGS = {"trees": "forest", "shrubs": "shrubs", "boulders": "rocks"}
JITTER = 0.32  # of the spacing, along each axis
ROW_STEP = math.sqrt(3) / 2
GAP = ROW_STEP - 2 * JITTER
MAX_GROWTH = 1.8  # plants that `cover_limit` has spread out grow to fill the gaps, by so much
BROADLEAF_SHARE = 0.55  # their crowns are wider, so fewer of them fill a forest
# From afar, one tree in every few of a crowd is drawn as a grove, and the rest are left out.
ALONE, CROWDED, GROVE = range(3)
HORIZON_PLACES = 100_000  # tried for groves, at most
HORIZON_MARGIN = 25  # spacings past the edge, within which trees stand singly


class Placements(NamedTuple):
    """One row for each instance. Models are in metres, stand on their origins and are upright."""

    positions: Floats  # (n, 3), in the terrain's space
    species: Ints  # in SPECIES
    variant: Ints  # from 0 to 255: take it modulo the number of models
    scale: Floats
    turn: Floats  # radians about Z
    snow_altitude: Floats
    crowd: Ints  # ALONE, CROWDED or GROVE

    def as_mesh(self) -> Mesh:
        layers = self._asdict()
        return points(layers.pop("positions"), layers)


class _Points(Faces):
    def __init__(self, count: int) -> None:
        super().__init__(np.empty((0, 3), np.int32))
        self.key = f"points {count}"


def points(positions: Floats, layers: dict[str, Any]) -> Mesh:
    stored = {name: Attribute.of("POINT", values) for name, values in layers.items()}
    return Mesh(positions, _Points(len(positions)), stored)


class _Candidates(NamedTuple):
    x: Floats
    y: Floats
    rows: Floats  # in the land's grid
    columns: Floats
    bits: Ints


def scatter(terrain: TerrainSettings, facts: TerrainFacts, padded: Heightfield) -> Placements:
    """On all but the outermost cells of a grid, which has the fields in `site.FIELDS`."""
    land = padded.inset(1)
    kinds = [kind for kind, name in SETTINGS.items() if terrain.has(name)]
    more = ["exposure"] * ("trees" in kinds) + ["rock"] * ("boulders" in kinds)
    maps = survey(terrain, facts, padded, [*kinds, *more, "is_free", "snow_altitude"])
    is_free = maps["is_free"] > 0
    free_cells = is_free[:-1, :-1] & is_free[:-1, 1:] & is_free[1:, :-1] & is_free[1:, 1:]

    side = facts["size"] / (terrain.tiles if terrain.tile else 1)
    whole, real = np.empty(0, np.int32), np.empty(0, np.float32)
    parts = [Placements(real.reshape(0, 3), whole, whole, real, real, real, whole)]
    for kind in kinds:
        spacing, size = _spread(terrain, kind, side)
        if kind == "trees":
            reach = math.ceil(GROVE_RADIUS * size / min(land.spacing))
            maps["crowd"] = (dilated(-maps["trees"], reach) < -0.3).astype(np.float32) * CROWDED
        stream = terrain.seed, terrain.cover_seed, list(SPACINGS).index(kind)
        for taken in _taken(stream, spacing, land, maps[kind], free_cells):
            vertices = np.rint(taken.rows).astype(np.intp) * land.heights.shape[1]
            vertices += np.rint(taken.columns).astype(np.intp)
            heights = sampled(land.heights, taken.rows, taken.columns)
            positions = np.stack([taken.x, taken.y, heights], axis=1)
            parts.append(_placed(terrain, kind, size, positions, taken.bits, vertices, maps))
    return Placements(*map(np.concatenate, zip(*parts, strict=True)))


def _spread(terrain: TerrainSettings, kind: str, side: float) -> tuple[float, float]:
    """The spacing and the scale, on land this wide."""
    natural = SPACINGS[kind] * terrain.plant_size
    spacing = max(natural, side / math.sqrt(terrain.cover_limit * ROW_STEP))
    return spacing, terrain.plant_size * min(math.sqrt(spacing / natural), MAX_GROWTH)


def horizon_trees(
    terrain: TerrainSettings, side: float, land: Mesh, outside: Floats, maps: dict[str, Floats]
) -> Placements:
    """Groves that grow larger and fewer with the distance `outside` the edge, and then end.

    `maps` has `trees`, `exposure` and `snow_altitude` for each vertex.
    """
    spacing, size = _spread(terrain, "trees", side)
    each_tree = spacing**2 * ROW_STEP
    area = min(HORIZON_PLACES, terrain.cover_limit / 4) * each_tree * GROVE_TREES * 3
    reach = (math.sqrt(side * side + area) - side) / 2
    faces = land.triangles()
    faces = faces[outside.take(faces[:, 0]) < reach]
    corners, out = land.positions[faces], outside.take(faces[:, 0])
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    areas = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2
    is_grove = out > min(HORIZON_MARGIN * spacing, reach / 20)
    growth = 1 + (MAX_GROWTH - 1) * out / reach
    wanted = areas / (each_tree * np.where(is_grove, GROVE_TREES, 1) * growth**2)
    counts = np.ceil(wanted).astype(np.intp)
    chances = maps["trees"].take(faces).min(axis=1) * np.minimum(3 * (1 - out / reach), 1)
    chances *= wanted / np.maximum(counts, 1)
    face, number = ragged_ranges(counts * (chances > 0))
    bits = hashed(terrain.seed, terrain.cover_seed, number, face)
    is_taken = _byte(bits, 2) < chances.take(face)
    face, bits = face[is_taken], bits[is_taken]
    u, v = _byte(bits, 0), _byte(bits, 1)
    u, v = (np.where(u + v > 1, 1 - each, each)[:, None] for each in (u, v))
    positions = corners[face, 0] + first[face] * u + second[face] * v
    maps = maps | {"crowd": np.full_like(outside, CROWDED)}
    maps["crowd"][faces[is_grove, 0]] = GROVE
    sizes = size * growth.take(face)
    return _placed(terrain, "trees", sizes, positions, hashed(5, bits), faces[face, 0], maps)


def survey(
    terrain: TerrainSettings, facts: TerrainFacts, padded: Heightfield, names: list[str]
) -> dict[str, Floats]:
    """Grids of these values of the `Habitat`."""
    maps = {name: np.empty(padded.inset(1).heights.shape, np.float32) for name in names}
    for rows, site in bands(terrain, facts, padded):
        habitat = Habitat(terrain, site)
        for name, grid in maps.items():
            grid[rows] = getattr(habitat, name)
    for name in maps.keys() & {"is_free", "grass", "stones"} if terrain.has_outline else ():
        maps[name] *= inside_mask(facts, left_out(terrain, facts))
    return maps


def _byte(bits: Ints, which: int) -> Floats:
    """A random fraction, from one of four bytes."""
    return (bits.view(np.uint8)[which::4].astype(np.float32) + 0.5) * np.float32(1 / 256)


def _taken(
    stream: tuple[int, ...], spacing: float, land: Heightfield, chance: Floats, free_cells: Bools
) -> Iterator[_Candidates]:
    (west, south), (east, north) = land.south_west, land.spacing
    tall, wide = free_cells.shape
    across, down = (
        np.arange(math.floor(start / step) - 1, math.ceil((start + length) / step) + 1)
        for start, length, step in (
            (west, wide * east, spacing),
            (south, tall * north, spacing * ROW_STEP),
        )
    )
    for band in chunks(len(down), max(60_000 // len(across), 1)):
        bits = hashed(*stream, down[band, None], across).ravel()
        x = (across.astype(np.float32) + (down[band, None] % 2 / 2).astype(np.float32)).ravel()
        y = np.repeat((down[band] * ROW_STEP).astype(np.float32), len(across))
        x = (x + (_byte(bits, 0) - 0.5) * (2 * JITTER)) * spacing
        y = (y + (_byte(bits, 1) - 0.5) * (2 * JITTER)) * spacing
        rows, columns = (y - south) * (1 / north), (x - west) * (1 / east)
        is_inside = (rows >= 0) & (rows < tall) & (columns >= 0) & (columns < wide)
        rows, columns = rows.clip(0, tall), columns.clip(0, wide)
        threshold = bits.view(np.uint16)[1::2].astype(np.float32) * np.float32(1 / 65536)
        kept = np.flatnonzero(is_inside & np.less(threshold, sampled(chance, rows, columns)))
        kept = kept[free_cells[rows[kept].astype(np.intp), columns[kept].astype(np.intp)]]
        yield _Candidates(x[kept], y[kept], rows[kept], columns[kept], hashed(5, bits[kept]))


def _placed(
    terrain: TerrainSettings,
    kind: str,
    size: float | Floats,
    positions: Floats,
    bits: Ints,
    vertices: Ints,
    maps: dict[str, Floats],
) -> Placements:
    """`vertices` are the nearest places in the maps."""
    choice, growth, turn, variant = (_byte(bits, which) for which in range(4))
    is_kept: Bools | None = None
    if kind == "trees":
        biome, exposure = BIOMES[terrain.biome], maps["exposure"].take(vertices)
        height = 1 + exposure / max(terrain.rock_line, 0.1) + 0.5 * (choice - 0.5)
        if terrain.rock_line > 0.9:  # the tree line is then far above the land
            height = (exposure + 1.6) + 0.25 * (choice - 0.5)
        species = np.where(height > biome.conifer_line, 0, 1 + (height < biome.palm_line))
        scale = (0.5 + 0.75 * growth * (2 - growth) * growth) * (0.55 - 3 * exposure).clip(0.45, 1)
        is_kept = (species != 1) | (_byte(hashed(6, bits), 0) < BROADLEAF_SHARE)
    elif kind == "shrubs":
        species, scale = np.full(len(vertices), 3), 0.45 + 1.1 * growth * growth
    else:
        is_cliff = maps["rock"].take(vertices) > 0.45 + 0.3 * choice
        species = 4 + is_cliff
        scale = np.where(is_cliff, 0.5 / (1.06 - growth) ** 0.65, 0.22 / (1.07 - growth) ** 0.8)
    found: tuple[Any, ...] = (
        positions,
        species.astype(np.int32),
        (variant * 256).astype(np.int32),
        (scale * size).astype(np.float32),
        turn * np.float32(2 * np.pi),
        maps["snow_altitude"].take(vertices),
        (maps["crowd"].take(vertices) if kind == "trees" else 0 * choice + ALONE).astype(np.int32),
    )
    return Placements(*(each if is_kept is None else each.compress(is_kept, 0) for each in found))

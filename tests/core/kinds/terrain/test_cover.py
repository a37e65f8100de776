from functools import cache

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial import cKDTree

import shapewright as sw
from shapewright.core.heightfield.tileable import voronoi
from shapewright.core.kinds.terrain import biomes, cover, ground, textures
from shapewright.core.kinds.terrain.land import shape_land
from shapewright.core.kinds.terrain.layers import Paint
from shapewright.core.kinds.terrain.models.library import LIBRARY, models
from shapewright.core.kinds.terrain.viewpoints import EYE_HEIGHT, viewpoints
from shapewright.core.steps import finish
from support import as_trimesh

ROAD = {"kind": "road", "points": [(-450, -300, 0), (450, 200, 0)], "follow_land": True}
PAD = {"kind": "pad", "points": [(0, 100, 0), (90, 100, 0), (90, 190, 0)], "follow_land": True}


@cache
def landscape(preset="alps", **changes):
    terrain = sw.Terrain.preset(preset, **{"resolution": 129} | changes)
    padded, facts = finish(shape_land(terrain, None))
    return terrain, facts, padded


def at(land, grid, points):
    return RegularGridInterpolator((land.y.ravel(), land.x), grid)(points[:, 1::-1])


def test_a_biome_sets_ground_and_cover_but_for_what_is_given():
    assert not sw.Terrain().has_cover
    desert = sw.Terrain(biome="desert", rocks=0.1)
    assert (desert.forest, desert.rocks, desert.strata) == pytest.approx((0, 0.1, 0.9))
    assert desert.replace(biome="desert").rocks == desert.rocks
    assert desert.replace(biome="alpine") == sw.Terrain(biome="alpine")
    assert desert.replace(biome="none") == sw.Terrain()
    assert sw.Terrain.preset("canyon", biome="arctic").snow_line == pytest.approx(0.14)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_stands_in_water_or_on_a_road_or_a_pad(seed):
    everywhere = Paint.of(np.ones((2, 2)), 1)
    terrain = sw.Terrain.preset(
        "coast", seed=seed, resolution=129, lakes=0.6, rivers=0.6, guides=[ROAD, PAD]
    ).replace(forest_paint=everywhere, rocks_paint=everywhere)
    padded, facts = finish(shape_land(terrain, None))
    points, land = cover.scatter(terrain, facts, padded).positions, padded.inset(1)
    assert len(points) > 20_000
    np.testing.assert_allclose(points[:, 2], at(land, land.heights, points), atol=2e-3)
    assert points[:, 2].min() > 0
    for name in ("road", "pad", "lake_depth"):
        assert at(land, land.fields[name], points).max() < 1e-3
    assert at(land, land.fields["water_depth"], points).max() < 0


@pytest.mark.parametrize("name", ["forest", "shrubs", "rocks"])
def test_a_denser_cover_keeps_every_plant_of_a_thinner(name):
    terrain, facts, padded = landscape()
    terrain, before = terrain.replace(forest=0, shrubs=0, rocks=0), set()
    for amount in (0.05, 0.3, 0.31, 0.7, 1):
        found = cover.scatter(terrain.replace(**{name: amount}), facts, padded)
        plants = [each for field, each in found._asdict().items() if field != "crowd"]
        now = set(map(tuple, np.column_stack(plants).tolist()))
        assert before < now
        before = now


def test_trees_keep_apart_grow_in_clumps_and_stop_at_the_tree_line():
    terrain, facts, padded = landscape(shrubs=0, rocks=0, plant_size=1)
    points = cover.scatter(terrain, facts, padded).positions
    nearest = cKDTree(points[:, :2]).query(points[:, :2], 2)[0][:, 1]
    assert nearest.min() > cover.GAP * cover.SPACINGS["trees"]
    counts = np.histogram2d(*points[:, :2].T, 20)[0]
    assert counts.var() > 8 * counts.mean()  # they would be equal for a Poisson process
    assert points[:, 2].max() < (terrain.rock_line + 0.25) * facts["highest"]


def test_paint_plants_and_clears():
    terrain, facts, padded = landscape(forest=0, shrubs=0, rocks=0)
    paint = Paint.of(np.tile(np.float32([-1, -1, 1, 1]), (4, 1)), 1)
    for forest in (0, 1):
        painted = terrain.replace(forest=forest, forest_paint=paint)
        east = cover.scatter(painted, facts, padded).positions[:, 0]
        assert east.min() > -175
        assert (east > 170).sum() > 10_000


def test_tiles_share_out_the_plants_and_agree_on_the_ground():
    def built(**more):
        terrain, facts, padded = landscape(resolution=33, tiles=2, rivers=0, **more)
        points = cover.scatter(terrain, facts, padded).positions
        return points[np.abs(points[:, :2]).max(axis=1) < 480], ground.bake(terrain, facts, padded)

    tiles = [built(tile=(column, row)) for row in (0, 1) for column in (0, 1)]
    np.testing.assert_allclose(tiles[0][1].weights[:, -1], tiles[1][1].weights[:, 0], atol=1e-4)
    shared, whole = np.concatenate([points for points, _ in tiles]), built()[0]
    assert len(shared) == pytest.approx(len(whole), abs=3)
    assert np.quantile(cKDTree(whole).query(shared)[0], 0.999) < 1e-3


def test_the_limit_holds_on_wide_land():
    terrain, facts, padded = landscape(size=90_000, height=5000, cover_limit=5000, forest=1)
    assert 2000 < len(cover.scatter(terrain, facts, padded).positions) < 15_000


def test_ground_and_cover_keep_their_proportions_at_any_resolution():
    found = [landscape(resolution=side, rivers=0) for side in (129, 513)]
    coarse, fine = (ground.bake(*each).weights.mean(axis=(0, 1)) for each in found)
    np.testing.assert_allclose(coarse, fine, atol=0.06)
    few, many = (len(cover.scatter(*each).positions) for each in found)
    assert few == pytest.approx(many, rel=0.2)


@pytest.mark.parametrize("biome", list(biomes.BIOMES)[1:])
def test_weights_add_up_and_the_sea_floor_is_bare(biome):
    terrain, facts, padded = landscape("island", biome=biome, lakes=0, rivers=0)
    weights = ground.bake(terrain, facts, padded).weights
    np.testing.assert_allclose(weights.sum(axis=-1), 1, atol=1e-5)
    floor = weights[padded.inset(1).heights < -2]
    bare = [ground.LAYERS.index(name) for name in ("sand", "rock")]
    assert floor[:, bare].sum(axis=1).min() > 0.99


def test_snow_keeps_to_shade_and_hollows():
    terrain, facts, padded = landscape(snow_line=0.45, rivers=0)
    land, snow = padded.inset(1), ground.bake(terrain, facts, padded).weights[..., -1]
    band = np.abs(land.heights / facts["highest"] - 0.45) < 0.08
    rising_north, flow = np.gradient(land.heights, axis=0), land.fields["flow"]
    is_hollow = flow > np.median(flow[band])
    assert snow[band & (rising_north < 0)].mean() > 1.5 * snow[band & (rising_north > 0)].mean()
    assert snow[band & is_hollow].mean() > 1.2 * snow[band & ~is_hollow].mean()


def test_voronoi_finds_the_nearest_centre_across_the_edges():
    cells = voronoi(4, 64, 8, 8)
    pixels = (np.stack(np.meshgrid(np.arange(64), np.arange(64)), -1).reshape(-1, 2) + 0.5) / 8
    centres = (pixels - np.stack([cells.x.ravel(), cells.y.ravel()], 1)) % 8
    centres = centres[np.unique(cells.number, return_index=True)[1]]
    distances, numbers = cKDTree(centres, boxsize=8).query(pixels)
    np.testing.assert_array_equal(numbers, cells.number.ravel())
    np.testing.assert_allclose(distances, np.hypot(cells.x, cells.y).ravel(), atol=1e-5)


@pytest.mark.parametrize("name", textures.RELIEFS)
def test_textures_tile_and_keep_the_mean_colour(name):
    picture = textures.texture(name)
    np.testing.assert_allclose(picture.mean(axis=(0, 1)), 0.5, atol=0.02)
    for axis in (0, 1):
        steps = np.abs(picture - np.roll(picture, 1, axis)).mean(axis=(1 - axis, 2))
        assert steps[0] < 1.15 * steps[1:].max()


@pytest.mark.parametrize("species", LIBRARY)
def test_models_stand_on_their_origins_and_keep_their_size_as_they_coarsen(species):
    for levels in models(species):
        faces = [each.topology.face_count for each in levels]
        assert faces == sorted(faces, reverse=True)
        for mesh in levels:
            low, high = mesh.positions[:, 2].min(), mesh.positions[:, 2].max()
            assert 5 * low < high == pytest.approx(levels[0].positions[:, 2].max(), rel=0.3)
            assert not mesh.solid or as_trimesh(mesh).is_volume


def test_viewpoints_are_dry_at_head_height_and_clear_of_trees():
    terrain, facts, padded = landscape("mountain_lake", resolution=257)
    plants, land = cover.scatter(terrain, facts, padded), padded.inset(1)
    found = viewpoints(terrain, facts, padded, plants, (0, 0.6))
    assert list(found) == ["shore", "valley", "forest_edge", "summit"]
    eyes = np.array([each.eye for each in found.values()])
    np.testing.assert_allclose(eyes[:, 2] - at(land, land.heights, eyes), EYE_HEIGHT, atol=1e-3)
    assert at(land, land.fields["water_depth"], eyes).max() < 0
    trees = plants.positions[plants.species < 3, :2]
    assert cKDTree(trees).query(eyes[:, :2])[0].min() > 2


@pytest.mark.parametrize("name", ["beach", "island", "atoll"])
def test_the_view_from_a_beach_is_from_just_above_the_sea_and_out_over_it(name):
    terrain, facts, padded = landscape(name, resolution=257)
    plants, land = cover.scatter(terrain, facts, padded), padded.inset(1)
    (x, y, z), bearing, _ = viewpoints(terrain, facts, padded, plants, (0, 0.6))["beach"]
    assert 0.3 < z - EYE_HEIGHT - facts["sea_level"] < 2.6
    ahead = np.array([[x + 60 * np.sin(bearing), y + 60 * np.cos(bearing)]])
    assert at(land, land.heights, ahead.clip(land.x[0], land.x[-1])) < facts["sea_level"]


@pytest.mark.parametrize("seed", [21, 22, 23])
def test_the_view_from_a_summit_is_across_the_land(seed):
    terrain, facts, padded = landscape("hills", seed=seed, resolution=65, forest=0.2, erosion=0)
    plants = cover.scatter(terrain, facts, padded)
    (x, y, _), bearing, _ = viewpoints(terrain, facts, padded, plants, (0, 0.6))["summit"]
    ahead = np.array([x + 300 * np.sin(bearing), y + 300 * np.cos(bearing)])
    assert np.abs(ahead).max() < facts["size"] / 2

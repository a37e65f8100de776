from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.interpolate import RegularGridInterpolator

import shapewright as sw
from shapewright.core.hashing import noise
from shapewright.core.kinds.terrain.diamond_square import diamond_square
from shapewright.core.steps import finish
from support import assert_clean_solid, assert_clean_surface, uv_areas

Uneroded = partial(sw.Terrain, erosion=0)


def test_diamond_square_point_by_point():
    window = range(-12, 21)
    field = finish(diamond_square(3, 0.5, 4, window, window)).astype(float)
    cubic, offsets = np.array([-1, 9, 9, -1]) / 16, np.array([-3, -1, 1, 3])
    strength = 0.5**1.75
    for row in range(3, 30):
        for column in range(3, 30):
            if row % 2 and column % 2:
                expected = cubic @ field[np.ix_(row + offsets, column + offsets)] @ cubic
                expected += strength * noise(3, 4, window[row], window[column])[0]
            elif row % 2 or column % 2:
                expected = cubic @ (field[row + offsets, column] + field[row, column + offsets]) / 2
                expected += strength * 0.5**0.5 * noise(3, 4, window[row], window[column])[0]
            else:
                continue
            assert field[row, column] == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 1000), st.integers(0, 6), st.sampled_from(["none", "island"]))
def test_finer_land_keeps_every_coarser_point(seed, level, falloff):
    coarse, fine = (
        Uneroded(seed=seed, resolution=2**n + 1, falloff=falloff).heights() for n in (level, 7)
    )
    np.testing.assert_array_equal(fine[:: 2 ** (7 - level), :: 2 ** (7 - level)], coarse)


def test_other_resolutions_are_resampled():
    places = np.linspace(0, 64, 50)
    between = RegularGridInterpolator((np.arange(65),) * 2, Uneroded(resolution=65).heights())
    expected = between(np.stack(np.meshgrid(places, places, indexing="ij"), axis=-1))
    np.testing.assert_allclose(Uneroded(resolution=50).heights(), expected, atol=1e-3)


@pytest.mark.parametrize(("erosion", "seeds", "within"), [(0, 300, 0.02), (0.5, 40, 0.05)])
def test_mean_height_is_flat_from_centre_to_edge(erosion, seeds, within):
    lands = [sw.Terrain(seed=n, resolution=17, height=1, erosion=erosion) for n in range(seeds)]
    mean = np.mean([land.heights() for land in lands], axis=0)
    ring = np.maximum(*np.abs(np.mgrid[-8:9, -8:9]))
    assert mean[ring <= 3].mean() == pytest.approx(mean[ring == 8].mean(), abs=within)


def test_coarse_lattice_leaves_no_creases():
    fields = np.array([Uneroded(seed=n, resolution=129).heights() for n in range(24)])
    bend = np.abs(np.diff(fields, 2, axis=2)).mean(axis=(0, 1))
    on_coarse_lines, on_finer_lines = bend[31::32].mean(), bend[1::4].mean()
    assert on_coarse_lines < 1.2 * on_finer_lines


def test_mesh_has_the_size_the_bands_and_the_attributes():
    land = sw.Terrain(seed=7, resolution=257, size=800, height=90, sea_level=10, base_level=0)
    mesh = land.mesh()
    surface = assert_clean_surface(mesh)
    assert surface.extents == pytest.approx((800, 800, 90))
    assert (surface.face_normals[:, 2] > 0).all()
    np.testing.assert_array_equal(mesh.positions[:, 2], land.heights().ravel())
    colours, z = mesh.layers["Colour"].values()[:, :3], mesh.positions[:, 2]
    assert colours[z.argmin()].argmax() == 2
    assert colours[(z > 10.3) & (z < 10.8)].mean(axis=0).argmax() == 0
    assert colours[(z > 18) & (z < 30)].mean(axis=0).argmax() == 1
    assert colours[z > 84].mean() > 0.5

    slope, flow, wear, deposit = (
        mesh.layers[name].values() for name in ("slope", "flow", "wear", "deposit")
    )
    angle = np.arctan(np.hypot(*np.gradient(land.heights().astype(float), 800 / 256)))
    inner = np.s_[1:-1, 1:-1]
    np.testing.assert_allclose(slope.reshape(257, 257)[inner], np.sin(angle)[inner], atol=1e-4)
    assert 0 <= flow.min() < flow.max() <= 1
    assert wear[flow > 0.5].mean() > wear[flow < 0.15].mean()
    assert slope[deposit > 0.5].mean() < slope[deposit < 0.01].mean() / 2


@given(st.integers(0, 1000))
def test_unset_sea_level_is_midway(seed):
    facts = Uneroded(seed=seed, resolution=9).mesh().facts
    assert facts["lowest"] < facts["sea_level"] == (facts["lowest"] + facts["highest"]) / 2


@pytest.mark.parametrize("erosion", [0, 1])
@pytest.mark.parametrize("shape", [{}, {"terraces": 3, "plateau": 1}, {"blocks": True}])
def test_flat_and_tiny_land_stays_finite(erosion, shape):
    mesh = sw.Terrain(resolution=2, height=0, erosion=erosion, **shape).mesh()
    assert mesh.positions[:, 2].max() == 0
    assert all(np.isfinite(layer.values()).all() for layer in mesh.layers.values())


@pytest.mark.parametrize("seed", range(5))
def test_island_has_sea_all_round_and_an_irregular_shore(seed):
    is_land = sw.Terrain(seed=seed, falloff="island", resolution=129).heights() > 0
    assert not is_land[[0, -1]].any() and not is_land[:, [0, -1]].any()
    assert 0.12 < is_land.mean() < 0.7
    shore = np.argwhere(is_land & ~ndimage.binary_erosion(is_land))
    assert np.hypot(*(shore - 64).T).std() > 3
    coast = Uneroded(seed=seed, falloff="coast", resolution=33).heights()
    assert coast[0].max() < 0 < coast[-1].min()


@pytest.mark.parametrize("erosion", [0, 0.1, 0.5])
@pytest.mark.parametrize(("resolution", "falloff"), [(129, "none"), (100, "coast")])
def test_wrapped_land_repeats_without_a_seam(erosion, resolution, falloff):
    land = sw.Terrain(wrap=True, erosion=erosion, resolution=resolution, falloff=falloff)
    heights = land.heights()
    for along in (heights, heights.T):
        np.testing.assert_array_equal(along[0], along[-1])
        at_seam = np.abs(along[1] - 2 * along[0] + along[-2]).mean()
        assert at_seam < 1.5 * np.abs(np.diff(along, 2, axis=0)).mean()


def test_terraces_gather_heights_into_steps():
    heights = Uneroded(resolution=257, height=4, terraces=4).heights()
    assert np.ptp(heights) == pytest.approx(4)
    assert (np.abs(heights - np.rint(heights)) < 0.15).mean() > 0.7


@given(st.integers(0, 1000), st.integers(2, 20), st.sampled_from([0, 30, 900]))
def test_solid_has_the_volume_under_its_top(seed, resolution, height):
    land = Uneroded(seed=seed, resolution=resolution, height=height, base_thickness=7)
    mesh = land.replace(solid=True).mesh()
    top = land.mesh()
    mean_height = top.positions[top.triangles(), 2].mean(dtype=float) - top.facts["lowest"] + 7
    assert assert_clean_solid(mesh).volume == pytest.approx(mean_height * 1e6, rel=1e-5)
    assert (uv_areas(mesh) > 0).all()
    edges, corners = mesh.topology.edge_verts(), mesh.topology.corner_verts()
    assert (edges[mesh.topology.corner_edges()] == corners[:, None]).any(axis=1).all()
    assert (np.bincount(mesh.topology.corner_edges()) == 2).all()


@given(st.integers(0, 1000), st.integers(2, 16), st.sampled_from([0, 5, 40]))
def test_blocks_are_one_solid_with_no_hidden_faces(seed, side, height):
    land = Uneroded(
        seed=seed, resolution=side + 1, size=side, height=height, roughness=1, blocks=True
    )
    mesh = land.mesh()
    surface = assert_clean_solid(mesh)
    stacks = (land.heights()[:-1, :-1] - mesh.positions[:, 2].min()).astype(int)
    filled = np.pad(np.arange(stacks.max())[:, None, None] < stacks, 1)
    assert surface.volume == pytest.approx(filled.sum())
    assert mesh.topology.face_count == sum(np.diff(filled, axis=k).sum() for k in range(3))


@pytest.mark.parametrize("erosion", [0, 0.5])
@pytest.mark.parametrize(("tiles", "resolution"), [(2, 33), (3, 20)])
def test_tiles_are_cut_from_one_world(erosion, tiles, resolution):
    world = sw.Terrain(erosion=erosion, tiles=tiles, resolution=resolution, falloff="island")
    whole, side = world.mesh(), tiles * (resolution - 1) + 1
    for column, row in world.every("tile"):
        tile = world.replace(tile=(column, row)).mesh()
        place = np.arange(side**2).reshape(side, side)
        place = place[row * (resolution - 1) :, column * (resolution - 1) :]
        place = place[:resolution, :resolution].ravel()
        np.testing.assert_array_equal(tile.positions, whole.positions[place])
        for name in ("Colour", "slope"):
            np.testing.assert_array_equal(
                tile.layers[name].values(), whole.layers[name].values()[place]
            )
        for name in ("lowest", "highest", "sea_level"):
            assert tile.facts[name] == whole.facts[name]


@given(st.integers(0, 1000), st.integers(0, 49_998), st.sampled_from([0, 0.5, 1]))
def test_tile_of_a_vast_world_meets_its_neighbour_within_the_range(seed, column, roughness):
    world = Uneroded(seed=seed, tiles=50_000, resolution=30, roughness=roughness)
    west, east = (world.replace(tile=(column + step, 777)) for step in (0, 1))
    np.testing.assert_array_equal(west.heights()[:, -1], east.heights()[:, 0])
    facts = west.report()
    assert facts["lowest"] < west.heights().min() <= west.heights().max() < facts["highest"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"tiles": 2, "tile": (2, 0)}, "outside a world"),
        ({"tiles": 17}, "eroded world is made whole"),
        ({"tiles": 17, "erosion": 0}, "limit is 25,000,000"),
        ({"resolution": 8193}, "heightmap needs no mesh"),
        ({"resolution": 2000, "blocks": True}, "Blocks are limited"),
        ({"height": 1e6, "size": 10, "blocks": True, "erosion": 0}, "Lower the resolution or the"),
    ],
)
def test_too_much_is_refused(values, cause):
    with pytest.raises(sw.ShapewrightError, match=cause):
        sw.Terrain(**values).mesh()

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, sparse
from scipy.sparse.linalg import spsolve

import shapewright as sw
from shapewright.core import cache
from shapewright.core.graph.tree_sums import ContractedForest, root_and_depth, towards_zero
from shapewright.core.heightfield.drainage import drain
from shapewright.core.steps import finish
from support import esri_text

SEEDS = st.integers(0, 10_000)


@given(SEEDS, st.integers(2, 300), st.integers(1, 20))
def test_forest_sums_solve_the_linear_systems(seed, count, reach):
    random = np.random.default_rng(seed)
    order = random.permutation(count)
    parent = np.empty(count, np.intp)
    parent[order] = order[np.maximum(np.arange(count) - random.integers(0, reach + 1, count), 0)]
    has_parent = parent != np.arange(count)
    up = sparse.csr_array((has_parent * 1.0, (np.arange(count), parent)), (count, count))
    one, own, gain = (
        sparse.eye_array(count, format="csr"),
        random.random(count),
        random.random(count),
    )

    root, depth = finish(root_and_depth(parent))
    np.testing.assert_allclose(depth, spsolve(one - up, has_parent * 1.0))
    assert not has_parent[root].any() and (root == root[parent]).all()
    forest = ContractedForest(parent, depth)
    np.testing.assert_allclose(forest.accumulate(own), spsolve((one - up.T).tocsr(), own))
    expected = spsolve((one - sparse.diags_array(gain) @ up).tocsr(), own)
    np.testing.assert_allclose(forest.solve_downstream(own, gain * has_parent), expected)


@given(SEEDS, st.integers(2, 60))
def test_tree_edges_point_towards_node_zero(seed, count):
    tree = nx.random_labeled_tree(count, seed=seed)
    first, second = np.random.default_rng(seed).permuted(np.array(tree.edges, np.intp), axis=1).T
    away = nx.shortest_path_length(tree, 0)
    expected = [away[b] < away[a] for a, b in zip(first, second, strict=True)]
    assert towards_zero(count, first, second).tolist() == expected


@given(SEEDS, st.integers(3, 24), st.integers(3, 24), st.sampled_from([1, 4, 1000]))
def test_all_water_reaches_the_border_over_the_lowest_passes(seed, rows, columns, levels):
    heights = np.random.default_rng(seed).integers(0, levels, (rows, columns)).astype(np.float32)
    drainage = finish(drain(heights, 1, seed))
    border = np.pad(np.zeros((rows - 2, columns - 2), bool), 1, constant_values=True)
    assert (drainage.forest.is_root == border.ravel()).all()
    assert drainage.forest.accumulate(np.ones(heights.size))[border.ravel()].sum() == heights.size

    def flooded(structure):
        level = np.where(border, heights, np.inf)
        for _ in range(heights.size):
            level = np.maximum(heights, ndimage.grey_erosion(level, footprint=structure))
        return level

    # Water runs to any of eight neighbours, and crosses a pass to any of four.
    spill = heights if drainage.spill is None else drainage.spill.reshape(rows, columns)
    lakes = np.maximum(heights, spill)
    assert (flooded(np.ones((3, 3))) <= lakes).all()
    assert (lakes <= flooded(ndimage.generate_binary_structure(2, 1))).all()


def test_same_seed_gives_the_same_land_on_every_numpy():
    heights = sw.Terrain(seed=11, resolution=257).heights()
    cache.clear()
    np.testing.assert_array_equal(sw.Terrain(seed=11, resolution=257).heights(), heights)
    # Taken on numpy 2.6. Any river that turned would move these by metres.
    assert heights[40::80, 40::80].ravel().tolist() == pytest.approx(GOLDEN, abs=1e-3)


def test_resolution_keeps_the_mountains_in_place():
    coarse, fine = (sw.Terrain(seed=3, resolution=side).heights() for side in (129, 513))
    assert np.corrcoef(coarse.ravel(), fine[::4, ::4].ravel())[0, 1] > 0.99
    uneroded = sw.Terrain(seed=3, resolution=129, erosion=0).heights()
    assert np.corrcoef(coarse.ravel(), uneroded.ravel())[0, 1] > 0.8
    faint = sw.Terrain(seed=3, resolution=129, erosion=0.002).heights()
    assert np.abs(faint - uneroded).max() < 3


def test_valleys_follow_no_axis_and_hold_few_pits():
    facing = np.zeros(8)
    for seed in range(3):
        heights = sw.Terrain(seed=seed, base_level=0).heights().astype(float)
        north, east = (ndimage.gaussian_filter(heights, 0.8, order=o) for o in ((1, 0), (0, 1)))
        turn = (np.arctan2(north, east) / (np.pi / 2) + 1 / 16) % 1
        facing += np.histogram(turn, 8, (0, 1))[0]
        assert (ndimage.minimum_filter(heights, 3) == heights).mean() < 0.01
    assert facing.max() < 1.25 * facing.min()


def test_deposition_makes_flat_valley_floors():
    def flat_share(deposition):
        heights = sw.Terrain(seed=1, resolution=257, deposition=deposition, base_level=0).heights()
        return (np.abs(ndimage.laplace(heights)) < 0.1).mean()

    assert flat_share(1) > 1.5 * flat_share(0)


def test_levels_past_the_routed_ones_add_detail_without_seams():
    coarse, fine = (sw.Terrain(seed=2, resolution=side).heights() for side in (1025, 2049))
    assert np.abs(fine[::2, ::2] - coarse).max() < 4
    bend = np.abs(np.diff(fine, 2, axis=0)).mean(axis=1)
    for rows in (bend[::2], bend[1::2]):
        assert (rows < 1.2 * ndimage.median_filter(rows, 11)).all()


def test_a_source_is_eroded_only_when_asked(tmp_path):
    heights = sw.Terrain(resolution=65, erosion=0).heights()[:40].round(2)
    (path := tmp_path / "land.asc").write_text(esri_text(heights[::-1].tolist()))
    np.testing.assert_array_equal(sw.Terrain(source=path).heights(), heights)
    eroded = sw.Terrain(source=path, erosion=0.5).heights()
    assert np.abs(eroded - heights).mean() > 1
    assert np.corrcoef(eroded.ravel(), heights.ravel())[0, 1] > 0.9
    for rows in ([[5, 5], [5, 5]], [[0, 1, 0], [9, 2, 4]]):
        path.write_text(esri_text(rows))
        assert np.isfinite(sw.Terrain(source=path, erosion=1).mesh().positions).all()


GOLDEN = [106.06, 100.873, 57.068, 63.023, 62.057, 47.382, 164.907, 65.781, 116.292]

"""Filling and routing, against Barnes's priority flood and scipy."""

import heapq

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from shapewright.core.heightfield.drainage import catchments, filled, route
from shapewright.core.heightfield.heightfield import Heightfield
from shapewright.core.heightfield.lakes import depressions
from shapewright.core.heightfield.regions import labelled
from shapewright.core.steps import finish

EIGHT = np.ones((3, 3))
quick = settings(max_examples=60, derandomize=True, deadline=None)


@st.composite
def lands(draw):
    """With few levels there are many ties and flats, as in a survey in whole metres."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(2, 24)), draw(st.integers(2, 24))
    levels = draw(st.sampled_from([1, 3, 8, 10**6]))
    return (rng.integers(0, levels, shape) - levels // 2).astype(np.float32)


def priority_flood(heights, sea):
    out, is_seen = heights.copy(), sea.copy()
    is_seen[[0, -1]] = is_seen[:, [0, -1]] = True
    queue = sorted((out[cell], cell) for cell in map(tuple, np.argwhere(is_seen)))
    while queue:
        level, (row, column) = heapq.heappop(queue)
        for r in range(max(row - 1, 0), min(row + 2, len(out))):
            for c in range(max(column - 1, 0), min(column + 2, out.shape[1])):
                if not is_seen[r, c]:
                    is_seen[r, c], out[r, c] = True, max(out[r, c], level)
                    heapq.heappush(queue, (out[r, c], (r, c)))
    return out


@quick
@given(lands(), st.booleans())
def test_the_fill_is_exact(heights, has_sea):
    sea = (heights < np.quantile(heights, 0.05)) & has_sea
    assert np.array_equal(finish(filled(heights, sea)), priority_flood(heights, sea))


@quick
@given(lands())
def test_water_reaches_the_edge_by_neighbours_and_over_the_lowest_pass(heights):
    receiver = finish(route(heights, 1))
    own, width = np.arange(heights.size), heights.shape[1]
    assert np.abs(np.subtract(np.divmod(receiver, width), np.divmod(own, width))).max() <= 1
    cell, highest = own, heights.ravel()
    for _ in own:
        cell = receiver[cell]
        highest = np.maximum(highest, heights.ravel()[cell])
    assert np.array_equal(highest, priority_flood(heights, heights > np.inf).ravel())
    is_outlet = (receiver == own).reshape(heights.shape)
    assert not is_outlet[1:-1, 1:-1].any()
    drained, _ = finish(catchments(receiver, np.ones(heights.size)))
    assert drained[is_outlet.ravel()].sum() == heights.size


@quick
@given(lands())
def test_regions_are_those_of_scipy(heights):
    labels, count = finish(labelled(heights > 0))
    theirs, their_count = ndimage.label(heights > 0, EIGHT)
    assert count == their_count == labels.max()
    assert len(set(zip(labels[heights > 0], theirs[heights > 0], strict=True))) == count
    assert not labels[heights <= 0].any()


def test_a_bowl_holds_its_volume():
    x = np.linspace(-60, 60, 241)
    bowl = np.minimum((x**2 + x[:, None] ** 2) / 250, 10).astype(np.float32)
    lakes = finish(depressions(Heightfield(bowl, spacing=(0.5, 0.5))))
    assert lakes.levels[1:].tolist() == [10]
    assert lakes.areas[1] == pytest.approx(np.pi * 50**2, rel=0.01)
    assert lakes.volumes[1] == pytest.approx(np.pi * 50**2 * 5, rel=0.01)

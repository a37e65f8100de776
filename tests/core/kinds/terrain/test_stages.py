import numpy as np
import pytest
from scipy import ndimage

import shapewright as sw
from shapewright.core import cache
from shapewright.core.kinds.terrain import land
from shapewright.core.kinds.terrain.stages import STAGES, erosion
from shapewright.core.kinds.terrain.stages.stage import Stage


@pytest.fixture
def erosions(monkeypatch):
    calls, erode = [], erosion.erode
    cache.clear()
    monkeypatch.setattr(erosion, "erode", lambda *args: calls.append(args) or erode(*args))
    return calls


def test_editing_two_terrains_in_turn_erodes_neither_again(erosions):
    terrains = [sw.Terrain(seed=seed, resolution=65) for seed in (1, 2)]
    for changes in ({}, {"height": 90}, {"size": 50}, {"terraces": 3}, {"solid": True}):
        for terrain in terrains:
            assert np.ptp(terrain.replace(height=70).replace(**changes).heights()) == pytest.approx(
                changes.get("height", 70), rel=0.01
            )
    assert len(erosions) == 2
    terrains[0].replace(deposition=0.1).heights()
    assert len(erosions) == 3


def test_a_new_stage_matches_across_tiles_and_runs_only_when_its_inputs_change(monkeypatch):
    runs = []

    def soften(terrain, land):
        runs.append(set(land.fields))
        smooth = ndimage.uniform_filter(land.heights, 5, output=float)
        return land.changed(smooth * terrain.detail, damp=land.fields["flow"] * 2)

    world = sw.Terrain(tiles=2, resolution=17, detail=1)
    expected = ndimage.uniform_filter(world.heights(), 5)
    stage = Stage(soften, settings=("detail",), fields=("flow",), reach=2, when=bool)
    monkeypatch.setattr(land, "STAGES", (*STAGES, stage))
    whole = world.heights()
    np.testing.assert_allclose(whole[2:-2, 2:-2], expected[2:-2, 2:-2], atol=1e-3)
    world.replace(specular=1).heights()
    assert runs == [{"flow"}]
    np.testing.assert_allclose(world.replace(detail=0.5).heights(), whole / 2)
    np.testing.assert_allclose(world.replace(tile=(1, 0)).heights(), whole[:17, 16:], atol=1e-4)
    layers = world.mesh().layers
    np.testing.assert_array_equal(layers["damp"].values(), 2 * layers["flow"].values())


def test_a_stage_cannot_read_what_it_has_not_declared(monkeypatch):
    stage = Stage(lambda terrain, land: terrain.ridges, settings=("seed",), when=bool)
    monkeypatch.setattr(land, "STAGES", (*STAGES, stage))
    with pytest.raises(AttributeError, match="ridges"):
        sw.Terrain(resolution=3, erosion=0).heights()

"""What the author of a new stage can count on."""

import numpy as np
import pytest

import shapewright as sw
from shapewright.core.kinds.terrain import land
from shapewright.core.kinds.terrain.stages import STAGES
from shapewright.core.kinds.terrain.stages.stage import Stage

WORLD = sw.Terrain(size=100, height=10, resolution=9, tiles=2, erosion=0)


def with_stage(monkeypatch, run, **options):
    stage = Stage(run, settings=(), when=lambda _: True, **options)
    monkeypatch.setattr(land, "STAGES", (*STAGES, stage))


def test_tiles_know_their_world_and_agree_on_its_range(monkeypatch):
    def slope(_, tile):
        east = tile.x / tile.world_extent[0] + 0.5 + 0 * tile.y
        return tile.changed(tile.heights - 50 * east, east=east)

    with_stage(monkeypatch, slope, moves=lambda _: (50, 0))
    west, east = (WORLD.replace(tile=(column, 0)).mesh() for column in (0, 1))
    assert west.facts["lowest"] == east.facts["lowest"] <= east.positions[:, 2].min()
    values = east.layers["east"].values()
    assert (values.dtype, values.min(), values.max()) == (np.float32, 0.5, 1)


def test_an_undeclared_setting_is_named(monkeypatch):
    with_stage(monkeypatch, lambda terrain, tile: tile.changed(tile.heights + terrain.seed))
    with pytest.raises(AttributeError, match="'seed', so it must list"):
        WORLD.mesh()

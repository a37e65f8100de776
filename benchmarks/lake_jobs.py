import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
from skimage.morphology import reconstruction
from timing import Row, alone, beside

import shapewright as sw
from shapewright.core.heightfield.heightfield import Heightfield
from shapewright.core.heightfield.lakes import depressions
from shapewright.core.steps import finish

amounts = (0.4 + n / 1000 for n in itertools.count())


def _their_fill(heights: np.ndarray) -> np.ndarray:
    seed = heights.copy()
    seed[1:-1, 1:-1] = heights.max()
    return reconstruction(seed, heights, method="erosion")


def _our_lakes(heights: np.ndarray) -> np.ndarray:
    """The fill, and more: each lake's number, level, area and volume."""
    lakes = finish(depressions(Heightfield(heights)))
    return np.maximum(lakes.levels.take(lakes.labels), heights)


def _fills() -> Iterator[Row]:
    for side, (name, erosion) in itertools.product(
        (257, 1025, 2049), (("eroded", 0.5), ("uneroded", 0))
    ):
        heights = sw.Terrain(seed=21, resolution=side, erosion=erosion).heights()
        ours, theirs = partial(_our_lakes, heights), partial(_their_fill, heights)
        assert np.array_equal(ours(), theirs())
        job, target = f"Every lake of {name} land, {side}²", "2×" if side == 1025 else ""
        yield beside(job, ours, "scikit-image", theirs, target, runs=3)


def _edits() -> Iterator[Row]:
    for side in (513, 1025):
        land = sw.Terrain.preset("alps", resolution=side, lakes=0.5, rivers=0.5, horizon=False)
        update = partial(sw.update, sw.add(land))
        for name in ("lakes", "rivers"):
            edit = partial(lambda update, name: update(**{name: next(amounts)}), update, name)
            yield alone(f"Alps, {side}², other {name}", edit, runs=3)
    update = partial(sw.update, sw.add(land.replace(resolution=513, horizon=True)))
    yield alone("Alps, 513², with a horizon, other rivers", lambda: update(rivers=next(amounts)))


def rows() -> Iterator[Row]:
    yield from _fills()
    yield from _edits()

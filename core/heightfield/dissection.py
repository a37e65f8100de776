"""Turn smooth land into mountains: branching valleys, with ridges between that reach its surface.

Erosion alone only flutes a dome, since water runs straight down it. Here the dome is the uplift
of a landscape in which rivers keep pace with it, the steady state of the stream-power law (after
Cordonnier et al. 2016). Each round lets the larger rivers capture their neighbours.
"""

import numpy as np

from ..arrays import Bools, Floats, smoothstep
from ..steps import Steps
from .drainage import drain
from .grids import blurred, cubic_resampled, dilated, gradient_size, resampled
from .value_noise import value_noise

ACROSS, MAX_SIDE = 26, 97  # samples of the grid on which valleys are found: of the land, and in all
ROUNDS = 5


def valley_depths(heights: Floats, is_outlet: Bools, seed: int) -> Steps[Floats]:
    """How far below the land the mountains lie, in its own units: 0 along their crests."""
    if is_outlet.all():
        return np.zeros_like(heights)
    shrink = min(ACROSS / np.sqrt((~is_outlet).sum()), MAX_SIDE / max(heights.shape))
    shape = [max(round(count * shrink), 5) for count in heights.shape]
    land = resampled(heights, *shape)
    sea: Bools = resampled(is_outlet.astype(np.float32), *shape) > 0.5
    if sea.all() or not (relief := float(np.ptp(land))):
        return np.zeros_like(heights)
    y, x = (np.arange(count, dtype=float) for count in shape)
    across = float(np.sqrt((~sea).sum()))
    bumps = value_noise(seed + 5, x, y[:, None], across / 4, 3)
    uplift = (land - land.min()) * np.float32(2 / across) + blurred(gradient_size(land), 2)
    uplift *= 1 + np.float32(0.55) * value_noise(seed + 6, x, y[:, None], across / 3, 2)
    surface = land + bumps * np.float32(0.5 * relief)
    for step in range(ROUNDS):
        drainage = yield from drain(surface, 1, seed + step, sea)
        forest = drainage.forest
        catchment = forest.accumulate(np.ones(land.size, np.float32)).astype(np.float32)
        rise = uplift.ravel() * drainage.distance / np.sqrt(catchment)
        goes_on = np.where(forest.is_root, np.float32(0), np.float32(1))
        steady = forest.solve_downstream(rise * goes_on, goes_on).reshape(shape)
        surface = steady if not step else (surface + steady) / 2
    # As a part of the crests nearby, so that those keep the land's own height.
    surface = (surface + blurred(surface)) / 2
    reach = max(round(across / 9), 1)
    crests = blurred(blurred(blurred(dilated(surface, reach)), 2), reach)
    below = (1 - surface / np.maximum(crests, np.float32(1e-6 * relief))).clip(0, 1)
    summit = np.unravel_index(
        (land + blurred(land) - below * np.float32(0.02 * relief)).argmax(), shape
    )
    below *= smoothstep(np.hypot(y[:, None] - summit[0], x - summit[1]) / (across / 7) - 0.1)
    foot = -blurred(blurred(dilated(-land, round(across / 2)), 2), 4)
    below, foot = (cubic_resampled(each, *heights.shape) for each in (below, foot))
    return below.clip(0, 1) * np.maximum(heights - foot, 0)

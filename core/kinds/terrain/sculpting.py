"""Take the heights of a sculpted mesh into the terrain's sculpt layer."""

import numpy as np

from ...arrays import Floats, smoothstep
from ...errors import ShapewrightError
from ...heightfield.grids import blurred, resampled
from .kind import Terrain
from .layers import MAX_SIDE, Layer

UNMOVED = 1e-4  # of the height; finding the top of a mesh again is this exact
BOLD = 0.1  # of the height


def layer_for(terrain: Terrain, sculpted: Floats) -> Layer:
    """`sculpted` is the terrain's own grid of heights, changed; NaN where the mesh has gone."""
    built = terrain.heights()
    relief = float(np.ptp(built)) or 1
    change = np.nan_to_num(sculpted - built)
    change[np.abs(change) < UNMOVED * relief] = 0
    if not change.any():
        raise ShapewrightError("No height has changed. Sculpt the terrain first.")
    if terrain.is_eroded:
        # Under bold strokes the next erosion starts from just what the artist sees.
        natural = terrain.replace(plateau=0, terraces=0, guides=terrain.landforms)
        worn = natural.heights() - natural.replace(erosion=0).heights()
        change += worn * smoothstep(blurred(np.abs(change)) / np.float32(BOLD * relief))
    earlier = terrain.sculpt.values * np.float32(terrain.sculpt_strength)
    shape = np.minimum(np.maximum(change.shape, earlier.shape), MAX_SIDE).tolist()
    return Layer.of(resampled(earlier, *shape) + resampled(change, *shape))

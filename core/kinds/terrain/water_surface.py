"""The surfaces of a terrain's lakes and rivers, as one mesh on the terrain's own grid.

It runs on a little way under the banks, so the waterline is wherever the land meets it.
"""

import numpy as np

from ...geometry.attribute_names import UV
from ...geometry.mesh import Attribute, Mesh
from ...geometry.topology import Faces
from ...heightfield.heightfield import Heightfield
from ...steps import Steps
from .land import shape_land
from .settings import TerrainSettings
from .stages.water import MOTION, SURFACE_FIELDS

ROLE = "Water"  # among the parts of a terrain's mesh
LAYERS = ("river", *MOTION)
FIELDS = frozenset(("water_depth", *LAYERS, *SURFACE_FIELDS))


def water_surface(terrain: TerrainSettings) -> Steps[Mesh | None]:
    """In the terrain's space, with the layers `depth`, `river`, `foam`, and `current_east` and
    `current_north` in m/s. None where there is no water."""
    if not terrain.has_inland_water:
        return None
    padded, facts = yield from shape_land(terrain, FIELDS)
    return surface_over(padded.inset(1), facts["sea_level"])


def surface_over(land: Heightfield, sea_level: float) -> Mesh | None:
    level, (rows, columns) = land.fields["water_level"], land.heights.shape
    is_wet = (land.fields["water_depth"] > 0) & (level > sea_level)
    is_wet = is_wet[:-1] | is_wet[1:]
    row, column = np.nonzero(is_wet[:, :-1] | is_wet[:, 1:])
    if not len(row):
        return None
    corners = (row * columns + column)[:, None] + np.array([0, 1, columns + 1, columns])
    used, faces = np.unique(corners, return_inverse=True)
    faces = faces.reshape(-1, 4)
    row, column = np.divmod(used, columns)
    depth, heights = land.fields["water_depth"][row, column], level[row, column]
    # Over the brink of a fall, the rim drops to the rock.
    np.minimum(heights, land.heights[row, column], out=heights, where=depth <= 0)
    positions = np.column_stack([land.x[column], land.y[row, 0], heights])
    uvs = np.column_stack([column / (columns - 1), row / (rows - 1)]).astype(np.float32)
    layers = {name: Attribute.of("POINT", land.fields[name][row, column]) for name in LAYERS}
    layers["depth"] = Attribute.of("POINT", depth)
    layers[UV] = Attribute("CORNER", lambda: uvs[faces.ravel()])
    return Mesh(positions.astype(np.float32), Faces(faces), layers)

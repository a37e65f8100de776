"""The level water that a picture from the command line shows over a terrain's sea floor."""

import numpy as np

from ....core.geometry.mesh import Mesh
from ....core.geometry.topology import Faces, Grid
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.plinth import Plinth
from ...bpy_types import Object
from ...environment.scene import surrounds
from ...live import companions, stored
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec
from ...preview.studio import Studio
from .readback import scene_ground


def flood(obj: Object, studio: Studio, spec: MaterialSpec) -> None:
    """Add the sea's surface and its cut sides, unless the scene has a sea or sky of its own."""
    facts = LiveObject.of_kind(obj, Terrain).facts()
    has_own = any(surrounds(each) for each in studio.objects)
    if has_own or facts["sea_level"] <= facts["span"][0] or stored.values(obj)["blocks"]:
        return
    ground = scene_ground(obj)
    rows, columns = ground.heights.shape
    rim = Plinth(Grid(columns - 1, rows - 1)).rim()
    places = np.column_stack([rim % columns, rim // columns]) * ground.spacing + ground.south_west
    surface = np.column_stack([places, np.full(len(rim), facts["sea_level"])])
    bed = np.column_stack([places, np.minimum(ground.heights.ravel()[rim], facts["sea_level"])])

    top = np.arange(len(rim))
    sides = np.stack([top, top + len(rim), np.roll(top, -1) + len(rim), np.roll(top, -1)], axis=1)
    is_wet = bed[:, 2] < facts["sea_level"]
    corners = np.cumsum([[0, columns - 1, rows - 1, columns - 1]], axis=1)
    faces = Faces(corners, sides[is_wet | np.roll(is_wet, -1)])
    mesh = Mesh(np.concatenate([surface, bed], dtype=np.float32), faces, smooth=False)
    sea = companions.write(obj, "Sea", mesh, [spec])
    sea.visible_shadow = False
    studio.cleanup.callback(companions.remove, [sea])

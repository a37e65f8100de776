"""The `velocity` attribute, by which Cycles, Alembic and USD blur a mesh whose faces change."""

from typing import Any

import numpy as np

from ....core.arrays import Floats
from ....core.geometry.moments import Moment, Moments
from ...bpy_types import Object
from .. import attributes
from ..live_object import LiveObject
from . import handle_index


def moment(obj: Object, graph: Any) -> Moment[Any]:
    """The object as this depsgraph has it."""
    own = handle_index.handle_adapter(obj)
    assert own is not None
    with handle_index.evaluating(obj, graph):
        return Moment(LiveObject.of(obj).settings, own.row_ids(obj, graph))


def of(obj: Object, data: Any, moments: Moments[Any], scene: Any) -> Floats:
    """In metres a second, for a mesh that the present moment's settings built."""
    own = handle_index.handle_adapter(obj)
    assert own is not None
    per_frame = own.velocities(attributes.positions(data), moments)
    return per_frame * np.float32(scene.render.fps / scene.render.fps_base)

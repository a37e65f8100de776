"""What the scene supplies of a curve: each handle's weight and radius, and the profile."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy import props

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.kinds.bezier.build import with_ones
from ....core.kinds.bezier.kind import Bezier
from ....core.kinds.bezier.settings import POINT_RADIUS, WEIGHT
from ...bpy_types import Object
from ...live import attributes, events
from ...live.handles import handle_index, poses
from ...live.handles.rows import listed
from ...live.live_object import LiveObject

PROPERTIES = {"weights": "shapewright_weight", "radii": "shapewright_radius"}
PROFILE_POINTS = 64  # of a live curve


def define_properties(cleanup: ExitStack) -> None:
    declared = {
        PROPERTIES[name]: props.FloatProperty(
            name=label,
            description=Bezier.declared[name].help,
            default=1,
            min=spec.low,
            max=spec.high,
            soft_max=10,
            update=lambda _handle, _context: None,  # only then does Blender report a change
        )
        for name, label, spec in (("weights", "Weight", WEIGHT), ("radii", "Radius", POINT_RADIUS))
    }
    events.define(cleanup, bpy.types.Object, **declared)


def from_handles(obj: Object, name: str) -> str:
    """A short list stands for as long as the handles agree with it."""
    values, given = poses.animated(handle_index.of(obj), PROPERTIES[name]), listed(obj, name)
    agrees = np.array_equal(values, with_ones(given, len(values)))
    return given.packed if agrees else poses.packed(values)


def to_handles(obj: Object, settings: Bezier) -> None:
    members = handle_index.of(obj)
    for name, stored_name in PROPERTIES.items():
        wanted = with_ones(getattr(settings, name), len(members.handles))
        for index in poses.differing(poses.animated(members, stored_name), wanted):
            setattr(members.handles[index], stored_name, wanted[index])


def profile_of(source: Object, graph: Any) -> Floats:
    """The curve's own X and Y, or the two axes that it is drawn along, scaled so that its farthest
    point is one radius from its origin."""
    if live := LiveObject.find_kind(source, Bezier):
        points = live.settings.at(np.linspace(0, 1, PROFILE_POINTS + 1))
        is_closed = np.allclose(points[0], points[-1])
    else:
        data: Any = source.data
        is_closed = len(data.splines) == 1 and data.splines[0].use_cyclic_u
        if data.bevel_depth or data.extrude or data.bevel_object:
            raise ShapewrightError(f"{source.name} is bevelled or extruded, so it is no profile.")
        with attributes.evaluated_mesh(source.evaluated_get(graph)) as mesh:
            points = attributes.positions(mesh)
    if not is_closed or not points.any():
        raise ShapewrightError(f"{source.name} must be one closed curve to serve as a profile.")
    points = points * np.array(source.scale[:])
    flat = np.delete(points, 2 - np.ptp(points, axis=0)[::-1].argmin(), axis=1)
    return flat / max(np.linalg.norm(flat, axis=1).max(), 1e-30)

"""From handles to the lists that describe the balls, and back."""

import numpy as np

from ....core.kinds.metaballs.balls import as_array, colours_and_rays
from ....core.kinds.metaballs.kind import Metaballs
from ...bpy_types import Object
from ...live.handles import handle_index
from ...live.handles.poses import differing, move, packed, read
from ...live.handles.rows import RAYS, Poses, listed
from . import handle_shapes, rising


def from_poses(obj: Object, poses: Poses) -> dict[str, str]:
    """A short list stands for as long as the handles agree with it."""
    palette, counts = listed(obj, "colours"), listed(obj, "ball_rays")
    colours, rays = colours_and_rays(len(poses.sizes), palette, counts)
    # Black only marks a handle as negative.
    own = np.where(poses.sizes[:, None] < 0, colours, poses.colours)
    masses, shapes = handle_shapes.read(obj, poses)
    return {
        "balls": packed(np.column_stack([poses.places, masses])),
        "shapes": shapes.text,
        "rises": rising.from_handles(obj),
        "colours": palette.packed if np.array_equal(own, colours) else packed(own),
        "ball_rays": counts.packed if np.array_equal(poses.rays, rays) else packed(poses.rays),
    }


def to_handles(obj: Object, now: Poses, settings: Metaballs) -> None:
    handles, balls = handle_index.of(obj).handles, as_array(settings.balls, 4)
    colours, rays = colours_and_rays(len(balls), settings.colours, settings.ball_rays)
    colours[balls[:, 3] < 0] = 0
    if rising.to_handles(obj, settings):  # which moves them
        now = read(obj, handle_index.of(obj))
    move(handles, now, balls[:, :3])
    handle_shapes.write(obj, now, balls[:, 3], settings.shapes)
    for index in differing(now.colours, colours):
        handles[index].color[:3] = colours[index]
    for index in differing(now.rays, rays):
        setattr(handles[index], RAYS, int(rays[index]))

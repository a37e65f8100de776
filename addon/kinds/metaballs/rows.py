"""From handles to the three lists that describe the balls, and back."""

from typing import Any

import numpy as np

from ....core.metaballs import Metaballs
from ....core.metaballs.build import as_array, each_balls
from ....core.specs import PACKED, Table
from ...handles.poses import Poses, packed


def listed(obj: Any, name: str) -> Table:
    """The colours or rays that the handles were last given."""
    text, setting = getattr(obj.shapewright.metaballs, name), Metaballs.declared[name]
    return setting.check(name, text) if text.startswith(PACKED) else setting.default


def from_poses(obj: Any, poses: Poses) -> dict[str, str]:
    """A short list stands for as long as the handles agree with it."""
    palette, counts = listed(obj, "colours"), listed(obj, "ball_rays")
    colours, rays = each_balls(len(poses.sizes), palette, counts)
    # Black only marks a handle as negative.
    own = np.where(poses.sizes[:, None] < 0, colours, poses.colours)
    return {
        "balls": packed(np.column_stack([poses.places, poses.sizes])),
        "colours": palette.packed if np.array_equal(own, colours) else packed(own),
        "ball_rays": counts.packed if np.array_equal(poses.rays, rays) else packed(poses.rays),
    }


def to_poses(settings: Metaballs) -> Poses:
    balls = as_array(settings.balls, 4)
    colours, rays = each_balls(len(balls), settings.colours, settings.ball_rays)
    return Poses(balls[:, :3], balls[:, 3], colours, rays)

"""A lid that fits the mouth of a hollow piece: a flat top, and a plug that follows the cavity."""

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Mesh
from ...geometry.sweep import distances_along, tube_mesh
from .piece import Piece

PLUG_DEPTH = 0.08  # as a fraction of the radius, where that is more than two walls
SPACING = 1.1  # between the axes of the piece and the lid, against their two radii


def lid(piece: Piece) -> Mesh | None:
    """It lies upside down beside the piece, where it prints without supports.

    None where the mouth is too narrow for a plug.
    """
    lathe, wall = piece.lathe, piece.lathe.thicknesses[0]
    depths, plug = _plug(piece)
    rim, chamfer = piece.radii[-1].astype(np.float64), min(wall, depths[-1]) / 3
    if plug.min() <= 2 * chamfer:
        return None
    # The top's edge and the plug's tip are chamfered.
    radii = np.vstack([rim - chamfer, rim, rim, plug, plug[-1] - chamfer])
    heights = np.array([0, chamfer, wall, *(wall + depths), wall + depths[-1] + chamfer])
    # Turned over about X, the angles run the other way.
    radii = np.roll(radii[:, ::-1], 1, axis=1)
    angles = np.linspace(0, 2 * np.pi, lathe.segments, endpoint=False)
    middle = SPACING * (float(piece.thickest.max()) + rim.max())
    points = np.broadcast_arrays(
        middle + radii * np.cos(angles), radii * np.sin(angles), heights[:, None]
    )
    creases = np.ones(len(radii), bool)
    creases[4:-2] = False
    along = distances_along(np.column_stack([heights, radii.mean(axis=1)]))
    centres = np.array([(middle, 0, 0), (middle, 0, heights[-1])])
    return tube_mesh(np.stack(points, axis=2), along, centres, {}, creases)


def _plug(piece: Piece) -> tuple[Floats, Floats]:
    """Depths below the rim, and (depths, segments) radii that can pass all that is above them."""
    lathe, below = piece.lathe, piece.lathe.length - piece.inner_profile[:, 0]
    wanted = min(max(2 * lathe.thicknesses[0], PLUG_DEPTH * lathe.radius), below[-1] / 2)
    count = int(np.searchsorted(below, wanted)) + 1
    depths, cavity = below[:count].copy(), piece.inner_radii[:count].astype(np.float64)
    # The clearance is measured square to the wall.
    across = np.abs(cavity - np.roll(cavity, 1, axis=1)) / (cavity * 2 * np.pi / lathe.segments)
    across = np.maximum(across, np.roll(across, -1, axis=1))
    down = np.gradient(cavity, depths, axis=0)
    plug = np.minimum.accumulate(cavity - lathe.lid_clearance * np.sqrt(1 + across**2 + down**2))
    t = max((wanted - depths[-2]) / (depths[-1] - depths[-2]), 0.1)
    for rows in (depths, plug):
        rows[-1] = rows[-2] + t * (rows[-1] - rows[-2])
    return depths, plug

"""Describe a shape by what does not depend on its faces: distances to it from fixed places."""

import bpy  # noqa: F401  mathutils comes with it
import numpy as np
from mathutils.bvhtree import BVHTree
from scipy.stats import qmc

PROBES = qmc.Halton(3, scramble=False).random(97)[1:]
WAVE_PLACES = (PROBES[:12, :2] - 0.5) * 300
WAVE_FRAMES = (1, 100)
HOURS = (0, 5, 9, 17)


def distances(positions, triangles, bounds):
    tree = BVHTree.FromPolygons(positions.tolist(), triangles.tolist(), all_triangles=True)
    low, high = np.array(bounds)
    return [tree.find_nearest(point)[3] for point in (low + PROBES * (high - low)).tolist()]


def measures(settings, bounds=None):
    """Lists of numbers by name. `bounds` is the box that holds the probes."""
    found, mesh = {}, settings.mesh()
    if len(mesh.positions):
        found["bounds"] = [mesh.positions.min(axis=0).tolist(), mesh.positions.max(axis=0).tolist()]
        found["distances"] = distances(mesh.positions, mesh.triangles(), bounds or found["bounds"])
    if settings.kind == "water":
        found["waves"] = [settings.surface(f).heights(WAVE_PLACES).tolist() for f in WAVE_FRAMES]
    if settings.kind == "sky":
        times = [settings.start_time + 3600 * hour for hour in HOURS]
        found["sun"] = [settings.sun.direction(time) for time in times]
        found["moon"] = [settings.moon.direction(time) for time in times]
    return found

"""How fast a curve's mesh moves: each vertex is carried by the nearest cross-section."""

import numpy as np

from ...arrays import Floats
from ...geometry.moments import Moments
from ...geometry.sweep import distances_along
from ...steps import chunks, finish
from .build import TIP, oriented, sampled
from .settings import BezierSettings

MAX_SECTIONS = 1024


def velocities(points: Floats, moments: Moments[BezierSettings]) -> Floats:
    """In metres a frame."""
    count, neighbours = min(moments.now.settings.samples, MAX_SECTIONS), moments.neighbours()
    now = _sections(moments.now.settings, count)
    rates = np.zeros_like(now)
    for step, each in neighbours:
        rates += (_sections(each.settings, count) - now) * (step / len(neighbours))
    path, found = now[:, 0], np.empty_like(points)
    for part in chunks(len(points), 1_000_000 // count):
        nearest = (np.square(path).sum(axis=1) - 2 * points[part] @ path.T).argmin(axis=1)
        axes = now[nearest, 1:]
        local = np.einsum("nij,nj->ni", axes, points[part] - path[nearest])
        local /= np.square(axes).sum(axis=2)
        found[part] = rates[nearest, 0] + np.einsum("ni,nij->nj", local, rates[nearest, 1:])
    return found


def _sections(bezier: BezierSettings, count: int) -> Floats:
    """(count, 3, 3): each one's centre, and its two axes, as long as its radius."""
    samples = finish(sampled(bezier))
    along = distances_along(path := samples[:, :3])
    turned = oriented(bezier, path, along)
    radii = bezier.radius * np.maximum((1 - bezier.taper * along / along[-1]) * samples[:, 3], TIP)
    sections = np.stack([path, turned.across * radii[:, None], turned.up * radii[:, None]], axis=1)
    return sections[np.linspace(0, len(path) - 1, count).round().astype(int)]

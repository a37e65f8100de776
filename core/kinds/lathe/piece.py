"""The piece is a radius for each ring and segment; its rings are evenly spaced up the axis."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.mesh import Facts, Mesh
from ...geometry.sweep import distances_along, tube_mesh
from .hollow import inner_profile
from .settings import LatheSettings

# An edge shades hard where the surface turns by more than this.
CREASE_ANGLE = np.radians(32)


class Piece:
    """Radii and what follows from them, brought up to date a few rings at a time."""

    def __init__(self, lathe: LatheSettings, radii: Floats) -> None:
        self.lathe, self.radii = lathe, radii
        self.heights = np.linspace(0, lathe.length, lathe.rings)
        self.thinnest, self.thickest, self.means = np.empty((3, lathe.rings), np.float32)
        self.inner_profile = np.full((lathe.rings if lathe.is_hollow else 0, 2), -1.0)

        angles = np.linspace(0, 2 * np.pi, lathe.segments, endpoint=False)
        self._circle = np.array([np.cos(angles), np.sin(angles)], np.float32)
        rings = lathe.rings + len(self.inner_profile)
        self.positions = np.zeros((rings * lathe.segments + 2, 3), np.float32)
        self._rings = self.positions[:-2].reshape(rings, lathe.segments, 3)
        self._rings[: lathe.rings, :, 2] = self.heights[:, None]
        self.positions[-1, 2] = lathe.length
        self.measure(slice(0, lathe.rings))
        self.place(slice(0, lathe.rings))

    def measure(self, rows: slice) -> None:
        radii = self.radii[rows]
        self.thinnest[rows], self.thickest[rows] = radii.min(axis=1), radii.max(axis=1)
        self.means[rows] = radii.mean(axis=1)

    def place(self, rows: slice) -> None:
        """Move the vertices of rings that have been measured, and those of the cavity."""
        self._place(rows, self.radii[rows])
        if not self.lathe.is_hollow:
            return
        before, self.inner_profile = self.inner_profile, inner_profile(self.thinnest, self.lathe)
        moved = np.flatnonzero(np.not_equal(before, self.inner_profile).any(axis=1))
        if len(moved):
            heights, radii = self.inner_profile[moved[0] : moved[-1] + 1].T.astype(np.float32)
            inner = slice(self.lathe.rings + moved[0], self.lathe.rings + moved[-1] + 1)
            self._place(inner, radii[:, None])
            self._rings[inner, :, 2] = heights[:, None]
            self.positions[-1, 2] = self.inner_profile[-1, 0]

    def _place(self, rows: slice, radii: Floats) -> None:
        for axis in (0, 1):
            np.multiply(radii, self._circle[axis], out=self._rings[rows, :, axis])

    def capacity(self) -> float:
        """The cavity's volume in cubic metres."""
        heights, radii = self.inner_profile.T
        sections = (radii[:-1] ** 2 + radii[:-1] * radii[1:] + radii[1:] ** 2) / 3
        polygon = self.lathe.segments / 2 * np.sin(2 * np.pi / self.lathe.segments)
        return float(polygon * sections @ -np.diff(heights)) + 0.0

    def mesh(self, facts: Facts) -> Mesh:
        profile = np.concatenate([np.stack([self.heights, self.means], axis=1), self.inner_profile])
        along = distances_along(profile)
        creases, ridges = self._creases(profile), self._ridges()
        return tube_mesh(self._rings, along, self.positions[-2:], facts, creases, ridges)

    def _creases(self, profile: Floats) -> Bools:
        """Which edges round the rings are hard."""
        rings = self.lathe.rings
        rises, runs = np.diff(profile, axis=0).T
        turns = np.diff(np.arctan2(runs, rises))
        creases = np.zeros(self._rings.shape[:2], bool)
        creases[rings:-1] = _is_sharp((turns[rings - 1 :, None] + np.pi) % (2 * np.pi) - np.pi)
        creases[rings - 1] = True
        leans = np.arctan(np.diff(self.radii, axis=0) / np.float32(self.heights[1]))
        corners = _is_sharp(np.diff(leans, axis=0))
        edges = corners & np.roll(corners, -1, axis=1)
        creases[1 : rings - 1] = _long_runs(edges, max(self.lathe.segments // 8, 1))
        return creases

    def _ridges(self) -> Bools:
        """Which edges from ring to ring are hard, as at the ends of a notch."""
        following = np.roll(self.radii, -1, axis=1)
        sides = (following + self.radii) * np.float32(np.pi / self.lathe.segments)
        leans = np.arctan((following - self.radii) / sides)
        corners = _is_sharp(leans - np.roll(leans, 1, axis=1))
        edges = np.pad(corners[:-1] & corners[1:], ((0, len(self.inner_profile)), (0, 0)))
        return _long_runs(edges.T, 3).T


def _is_sharp(turns: Floats) -> Bools:
    return np.abs(turns) > CREASE_ANGLE


def _long_runs(edges: Bools, shortest: int) -> Bools:
    """Those that lie in a run at least this long round their row.

    A spiral's corner steps from ring to ring, and would shade as a row of dashes.
    """
    rows = np.flatnonzero(edges.any(axis=1))
    starts = np.equal(_in_window(edges[rows], shortest), shortest)
    kept = np.zeros_like(edges)
    kept[rows] = _in_window(starts[:, ::-1], shortest)[:, ::-1] > 0
    return kept


def _in_window(flags: Bools, size: int) -> Ints:
    """How many are set, of the `size` that start at each and go on round the row."""
    wrapped = flags.take(np.arange(-1, flags.shape[1] + size - 1), axis=1, mode="wrap")
    totals = wrapped.cumsum(axis=1, dtype=np.int32)
    return totals[:, size:] - totals[:, :-size]

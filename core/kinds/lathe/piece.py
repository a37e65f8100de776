"""The piece is a radius for each ring and segment; its rings are evenly spaced up the axis."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.mesh import Facts, Mesh
from ...geometry.sweep import distances_along, tube_mesh
from ...steps import Steps
from .even_wall import EvenWall
from .hollow import inner_profile, round_bore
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
        self.inner_radii = np.zeros((len(self.inner_profile), lathe.segments), np.float32)
        is_even = lathe.is_hollow and lathe.wall_mode == "even"
        self._even_wall = EvenWall(lathe, radii) if is_even else None

        angles = np.linspace(0, 2 * np.pi, lathe.segments, endpoint=False)
        self._circle = np.array([np.cos(angles), np.sin(angles)], np.float32)
        # A drain hole takes two more rings in place of the caps' centres, and closes the loop.
        self.drain_radius = (lathe.drain or 0) / 2 if lathe.is_hollow else 0.0
        drain_rings, centres = (2, 0) if self.drain_radius else (0, 2)
        rings = lathe.rings + len(self.inner_profile) + drain_rings
        self.positions = np.zeros((rings * lathe.segments + centres, 3), np.float32)
        self._rings = self.positions[: rings * lathe.segments].reshape(rings, lathe.segments, 3)
        self._centres = self.positions[rings * lathe.segments :]
        self._rings[: lathe.rings, :, 2] = self.heights[:, None]
        self._centres[1:, 2] = lathe.length
        self.measure(slice(0, lathe.rings))

    @staticmethod
    def of(lathe: LatheSettings, radii: Floats) -> Steps["Piece"]:
        piece = Piece(lathe, radii)
        if piece._even_wall:
            piece._even_wall.require_affordable()
        yield from piece.place(slice(0, lathe.rings))
        return piece

    def measure(self, rows: slice) -> None:
        radii = self.radii[rows]
        self.thinnest[rows], self.thickest[rows] = radii.min(axis=1), radii.max(axis=1)
        self.means[rows] = radii.mean(axis=1)

    def place(self, rows: slice) -> Steps[None]:
        """Move the vertices of rings that have been measured, and those of the cavity."""
        self._place(rows, self.radii[rows])
        if self.lathe.is_hollow:
            yield from self._place_cavity(rows)
        if self.drain_radius:
            self._place_drain()

    def _place_cavity(self, rows: slice) -> Steps[None]:
        before, bore = self.inner_profile, round_bore(self.thinnest, self.lathe)
        self.inner_profile = inner_profile(self.thinnest, bore, self.lathe)
        heights, radii = self.inner_profile.T
        is_moved = np.not_equal(before, self.inner_profile).any(axis=1)
        places = heights / self.heights[1]
        if self._even_wall:
            changed = yield from self._even_wall.update(rows, bore)
            is_moved |= (places > changed.start - 1.5) & (places < changed.stop + 0.5)
        moved = np.flatnonzero(is_moved)
        if not len(moved):
            return
        part = slice(moved[0], moved[-1] + 1)
        self.inner_radii[part] = radii[part, None]
        if self._even_wall and self.has_cavity:
            # The floor's rings shrink the lowest section, as those of the round cavity do.
            scales = radii[part] / _rows_at(bore[:, None], places[part])[:, 0]
            sections = _rows_at(self._even_wall.radii, places[part])
            self.inner_radii[part] = sections * scales.astype(np.float32)[:, None]
        inner = slice(self.lathe.rings + part.start, self.lathe.rings + part.stop)
        self._place(inner, self.inner_radii[part])
        self._rings[inner, :, 2] = heights[part, None]
        self._centres[1:, 2] = heights[-1]

    def _place_drain(self) -> None:
        """The floor's rings close in on the hole, which is no wider than the piece allows."""
        lathe, heights = self.lathe, self.inner_profile[:, 0]
        first = int(np.argmax(heights == heights[-1]))
        edge = self.inner_radii[first] if self.has_cavity else self.thinnest[-1:]
        thinnest = float(self.thinnest[: int(heights[-1] / self.heights[1]) + 2].min())
        widest = min(0.9 * float(edge.min()), max(thinnest - lathe.thicknesses[0], thinnest / 2))
        self.drain_radius = min((lathe.drain or 0) / 2, widest)
        hole = np.full((1, 1), self.drain_radius, np.float32)
        first += self.has_cavity
        self._place(slice(lathe.rings, lathe.rings + first), self.inner_radii[:first])
        self._place(
            slice(lathe.rings + first, -2), hole + self.inner_radii[first:] * (1 - hole / edge)
        )
        self._place(slice(-2, None), hole)
        self._rings[-2, :, 2] = heights[-1]

    @property
    def has_cavity(self) -> bool:
        return self.lathe.is_hollow and self.inner_profile[-1, 0] < self.lathe.length

    def _place(self, rows: slice, radii: Floats) -> None:
        for axis in (0, 1):
            np.multiply(radii, self._circle[axis], out=self._rings[rows, :, axis])

    def capacity(self) -> float:
        """The cavity's volume in cubic metres, by the prismoidal formula."""
        radii = self.inner_radii.astype(np.float64)
        ends, middles = (
            (each * np.roll(each, 1, axis=1)).sum(axis=1)
            for each in (radii, (radii[:-1] + radii[1:]) / 2)
        )
        areas = (ends[:-1] + 4 * middles + ends[1:]) / 12 * np.sin(2 * np.pi / self.lathe.segments)
        return float(areas @ -np.diff(self.inner_profile[:, 0])) + 0.0

    def mesh(self, facts: Facts) -> Mesh:
        heights = np.concatenate([self.heights, self.inner_profile[:, 0]])
        profile = np.column_stack([heights, np.append(self.means, self.inner_radii.mean(axis=1))])
        if self.drain_radius:
            hole = [(heights[-1], self.drain_radius), (0, self.drain_radius)]
            floor = self._rings[self.lathe.rings : -2, :, :2]
            profile[self.lathe.rings :, 1] = np.hypot(floor[..., 0], floor[..., 1]).mean(axis=1)
            profile = np.concatenate([profile, hole])
        creases = self._creases(profile)
        ridges = sharp_ridges(np.concatenate([self.radii, self.inner_radii]))
        if not self.drain_radius:
            along = distances_along(profile)
            return tube_mesh(self._rings, along, self._centres, facts, creases, ridges)
        creases[[0, -1]] = True
        along = distances_along(np.concatenate([profile, profile[:1]]))
        return tube_mesh(self._rings, along, None, facts, creases, np.pad(ridges, ((0, 3), (0, 0))))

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


def sharp_ridges(radii: Floats) -> Bools:
    """Which edges from ring to ring are hard, as at the ends of a notch."""
    following = np.roll(radii, -1, axis=1)
    sides = (following + radii) * np.float32(np.pi / radii.shape[1])
    leans = np.arctan((following - radii) / sides)
    corners = _is_sharp(leans - np.roll(leans, 1, axis=1))
    return _long_runs((corners[:-1] & corners[1:]).T, 3).T


def _rows_at(rows: Floats, places: Floats) -> Floats:
    """Linear interpolation between rows."""
    below = np.minimum(places.astype(np.intp), len(rows) - 2)
    t = (places - below).astype(np.float32)[:, None]
    return rows[below] * (1 - t) + rows[below + 1] * t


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

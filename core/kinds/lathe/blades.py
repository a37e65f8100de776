"""A knife as it meets one piece. Places along the axis count rings; radii are metres."""

import math

import numpy as np

from ...arrays import Floats
from ...steps import chunks
from .polylines import refined
from .settings import MIN_RADIUS, LatheSettings
from .strokes import DEFAULT_WIDTH, Knife

POINT_SLOPE = 1.5  # how far each side of the pointed knife rises for its run


def edge_shape(tool: str, across: Floats, half_width: float) -> Floats:
    """How far the edge lies behind the tip, at these distances to its side."""
    if tool == "round":
        half = np.float32(half_width)
        return half - np.sqrt(np.maximum(half * half - across * across, np.float32(0)))
    return across * np.float32(POINT_SLOPE if tool == "pointed" else 0)


class Blade:
    def __init__(self, knife: Knife, lathe: LatheSettings) -> None:
        self.knife, self.rings, self.radius = knife, lathe.rings, lathe.radius
        self.min_radius = MIN_RADIUS * lathe.radius
        block_radius, block_length = knife.block or (lathe.radius, lathe.length)
        self.rings_per_metre = (lathe.rings - 1) / block_length
        self.stretch = lathe.radius / block_radius
        width = knife.width or DEFAULT_WIDTH * block_length
        self.half_width = width / 2 * self.rings_per_metre
        # The tip is one ring wide, so that it reaches its depth wherever it stands between two.
        self._wing = max(self.half_width - 0.5, 0)
        # Beyond its corners the cut climbs out within two rings, which softens a spiral's stairs.
        self._flank = min(max(self.half_width / 2, 0.5), 2)
        # With a draft it climbs this many metres a ring instead, for as far as it takes.
        self._climb = 0.0
        if knife.draft:
            self._climb = self.stretch / self.rings_per_metre / math.tan(math.radians(knife.draft))
            self._flank = min(self.radius / self._climb + 3, self.rings)
        self.reach = 0.5 + self._wing + self._flank

    def tips(self, path: Floats) -> tuple[Floats, Floats]:
        """The place and radius of each of a path's rows."""
        return path[:, 1] * self.rings_per_metre, path[:, 2] * self.stretch

    def rows(self, places: Floats) -> slice:
        """The rings within reach of any of these places."""
        first, last = math.ceil(places.min() - self.reach), math.floor(places.max() + self.reach)
        return slice(min(max(first, 0), self.rings), min(max(last + 1, 0), self.rings))

    def rise(self, rows: slice, places: Floats) -> Floats:
        """(rows, places): how far the edge lies behind the tip at each ring."""
        away = np.arange(rows.start, rows.stop, dtype=np.float32)[:, None] - np.float32(places)
        np.abs(away, out=away)
        away -= np.float32(0.5)
        run = np.clip(away, np.float32(0), np.float32(self._wing))
        away -= run
        np.maximum(away, np.float32(0), out=away)
        away *= away
        if self._climb:
            away = (np.sqrt(away + np.float32(1)) - np.float32(1)) * np.float32(self._climb)
        else:
            away *= np.float32(self.radius / self._flank**2)
        run *= np.float32(self.stretch / self.rings_per_metre)
        away += edge_shape(self.knife.tool, run, self._wing * self.stretch / self.rings_per_metre)
        return away

    def fillet(self, rise: Floats) -> Floats:
        """How near to the surface the edge starts to round off the lip of its cut."""
        widest = np.float32(2 * self._climb)
        return rise * widest / (rise + 2 * widest + np.float32(1e-30))

    def resting(self, profile: Floats, places: Floats) -> Floats:
        """The tip's radius at each place, where the edge just touches this radius of each ring."""
        rows = self.rows(places)
        rise = self.rise(rows, places)
        return (profile[rows, None] - rise + self.fillet(rise)).max(axis=0, initial=0)

    def followed(self, path: Floats, per_ring: int) -> Floats:
        """The same path, with at least this many rows for each ring that it passes."""
        beyond = math.ceil(min(self.reach, self.rings) * per_ring)
        return refined(path, self.tips(path)[0] * per_ring, -beyond, self.rings * per_ring + beyond)

    def guarded(self, path: Floats, template: Floats) -> Floats:
        """The path, held back wherever the knife would go into the template's profile."""
        fine = self.followed(path, 4)
        places = self.tips(fine)[0]
        stops = [self.resting(template, places[part]) for part in chunks(len(fine), 256)]
        # Between two rows the template stands no higher than at one of them, so both clear both.
        limits = np.concatenate([stops[0][:1], *stops, stops[-1][-1:]]) / self.stretch
        limits = np.maximum(np.maximum(limits[:-2], limits[2:]), limits[1:-1])
        is_held = fine[:, 2] < limits
        fine[is_held, 2] = limits[is_held]
        return fine if is_held.any() else path

"""A GPX route on the land: as lines that follow the ground, and as the band that a print raises."""

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...heightfield.distances import evenly_spaced, map_lengths, subdivided
from ...heightfield.heightfield import Heightfield
from ...io.geodata import read_gpx
from ...map_grid import WGS84, box_around
from .facts import TerrainFacts
from .location import Location
from .outline import encloses, frame_round
from .output_settings import print_detail
from .settings import TerrainSettings

ROLE = "Track"  # among the parts of a terrain's mesh
COLOUR = (0.8, 0.03, 0.01)
CAP = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 5))


def add_track_facts(terrain: TerrainSettings, facts: TerrainFacts) -> None:
    facts["track_width"] = print_detail(terrain.track_width, facts["size"], 0.0012, 0.005)
    facts["track_height"] = print_detail(terrain.track_height, facts["size"], 0.001, 0.004)


def track_lines(terrain: TerrainSettings, facts: TerrainFacts, land: Heightfield) -> list[Floats]:
    """(n, 3) for each stretch of the route that is on the land."""
    location, segments = Location.of(facts), read_gpx(terrain.track)
    (west, south), _, (east, north), _ = frame_round(location.own.box)
    step = min(*land.spacing, facts["track_width"]) / 2
    step = max(step, facts["size"] / 20_000)
    lines = []
    for segment in segments:
        points = location.from_degrees(segment, "A track", terrain.source)
        # Only what passes near is subdivided, since the rest may be a world away.
        low, high = np.minimum(points[:-1], points[1:]), np.maximum(points[:-1], points[1:])
        is_near = ((low <= (east, north)) & (high >= (west, south))).all(axis=1)
        is_near &= (high - low).max(axis=1) < 1e6 * step
        lines += [
            subdivided(points[run[0] : run[-1] + 2], step) for run in _runs(is_near.nonzero()[0])
        ]
    # A gap between the lines parts their runs.
    points = np.concatenate([np.empty((0, 2)), *(np.vstack([a, [np.nan] * 2]) for a in lines)])
    runs = _runs(encloses(terrain, facts, points).nonzero()[0])
    lines = [points[run] for run in runs if map_lengths(points[run])[-1] > 0]
    if not lines and not terrain.tile:
        raise location.outside(terrain.track, box_around(np.concatenate(segments)), WGS84)
    return [np.column_stack([line, land.at(line)]) for line in lines]


def _runs(places: np.ndarray) -> list[np.ndarray]:
    return np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(places) else []


def band(lines: list[Floats], width: float) -> list[Floats]:
    """The contours of all that lies within half the width of the lines, seen from above."""
    capsules = []
    for line in lines:
        count = int(map_lengths(line)[-1] / (width / 2)) + 2
        points = evenly_spaced(line[:, :2], count) @ np.array([1, 1j])
        ahead = np.exp(1j * np.angle(np.diff(points)))[:, None] * CAP * (width / 2)
        rings = np.hstack([points[1:, None] + ahead, points[:-1, None] - ahead])
        capsules += list(np.stack([rings.real, rings.imag], axis=-1))
    return libraries.provided().offset(capsules, 0, width / 100)

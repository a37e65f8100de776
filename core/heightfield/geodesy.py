"""Distances on a planet."""

import math

WGS84_RADIUS, WGS84_FLATTENING = 6_378_137.0, 1 / 298.257223563


def degrees_in_metres(
    degrees: tuple[float, ...],
    latitude: float,
    radius: float = WGS84_RADIUS,
    flattening: float = WGS84_FLATTENING,
) -> tuple[float, float]:
    """The length of (east, north) steps on an ellipsoid, by its radii of curvature."""
    angle, eccentricity_squared = math.radians(latitude), flattening * (2 - flattening)
    bulge = 1 - eccentricity_squared * math.sin(angle) ** 2
    east = radius * math.cos(angle) / math.sqrt(bulge)
    north = radius * (1 - eccentricity_squared) / bulge**1.5
    return math.radians(degrees[0]) * east, math.radians(degrees[1]) * north


def position(latitude: float, longitude: float, decimals: int = 5) -> str:
    north, east = "S" if latitude < 0 else "N", "W" if longitude < 0 else "E"
    return f"{abs(latitude):.{decimals}f}° {north}, {abs(longitude):.{decimals}f}° {east}"

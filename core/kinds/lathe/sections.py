"""The shape round the axis: a cross-section and flutes, as a factor on the profile's radius."""

import numpy as np

from ...arrays import Floats, smoothstep
from ...errors import ShapewrightError
from ...geometry.scanlines import crossings
from .polylines import wedge
from .settings import LatheSettings

RIDGE = 0.12  # how blunt the ridges between flutes are
RUN_OUT = 0.08  # the fraction of the length over which flutes fade
MIN_SAMPLES = 4096  # round a section
CURVE_SIDES = 12  # a curve's corners are rounded as much as this polygon's


def factors(lathe: LatheSettings, heights: Floats) -> Floats:
    """(heights, segments) float32, up to 1. Heights run from 0 to 1."""
    found = np.ones((len(heights), lathe.segments), np.float32)
    if lathe.turned and lathe.cross_section != "circle":
        table = _section(lathe)
        turns = np.arange(lathe.segments) / lathe.segments - lathe.twist / 360 * heights[:, None]
        found *= np.interp(turns, np.arange(len(table)) / len(table), table, period=1)
    if lathe.turned and lathe.flutes:
        found *= _flutes(lathe, heights)
    return found


def _flutes(lathe: LatheSettings, heights: Floats) -> Floats:
    around = np.linspace(0, 2 * np.pi, lathe.segments, endpoint=False) * lathe.flutes
    wound = np.radians(lathe.twist) * heights * lathe.flutes
    wave = np.cos((around - wound[:, None] % (2 * np.pi)).astype(np.float32))
    # Broad hollows between narrow ridges, which are rounded so that a twist leaves no stairs.
    hollow = (np.sqrt(1 + RIDGE - wave) - RIDGE**0.5) / ((2 + RIDGE) ** 0.5 - RIDGE**0.5)
    # They run out before the ends, leaving a plain foot and lip.
    inside = (np.minimum(heights, 1 - heights) - RUN_OUT / 2) / RUN_OUT
    depths = lathe.flute_depth * smoothstep(inside)
    return 1 - depths.astype(np.float32)[:, None] * np.maximum(hollow, 0)


def _section(lathe: LatheSettings) -> Floats:
    """Radii at even steps round the section, from +X. The largest is 1."""
    corners = _corners(lathe)
    radii = _polar(corners, lathe.segments * -(-MIN_SAMPLES // lathe.segments))
    is_curve = lathe.cross_section == "curve"
    blur = lathe.rounding / (CURVE_SIDES if is_curve else lathe.sides) / 4  # in turns
    if lathe.twist or (not is_curve and lathe.segments % len(corners)):
        blur = max(blur, 1 / lathe.segments)  # a corner between two segments would be ragged
    if blur:
        # A straight side's 1 / r is a cosine, which is still one after a Gaussian blur.
        spectrum = np.fft.rfft(1 / radii)
        spectrum *= np.exp(-2 * (np.pi * blur * np.arange(len(spectrum))) ** 2)
        radii = 1 / np.maximum(np.fft.irfft(spectrum, len(radii)), 1 / radii.max())
    return radii / radii.max()


def _corners(lathe: LatheSettings) -> Floats:
    """(corners, 2), about the axis."""
    if lathe.cross_section == "curve":
        points = np.array(lathe.section_outline)
        points -= points.mean(axis=0)
        following = np.roll(points, -1, axis=0)
        areas = wedge(points, following)
        if abs(areas.sum()) <= 1e-6 * np.abs(points).max() ** 2:
            raise ShapewrightError("section_outline encloses no area.")
        return points - areas @ (points + following) / (3 * areas.sum())  # about its centroid
    radii = np.tile(
        [1, 1 - lathe.star_depth] if lathe.cross_section == "star" else [1], lathe.sides
    )
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _polar(corners: Floats, count: int) -> Floats:
    """How far each of `count` rays from the origin goes before it leaves a polygon for good."""
    following = np.roll(corners, -1, axis=0)
    steps = np.arctan2(corners[:, 1], corners[:, 0]) / (2 * np.pi) * count
    steps = np.unwrap(np.append(steps, steps[0]), period=count).round(6)
    side, _, ray = crossings(steps[:-1], steps[1:], int(steps.min()) - 1, int(steps.max()) + 1)
    angles = 2 * np.pi * ray / count
    slant = wedge(np.column_stack([np.cos(angles), np.sin(angles)]), (following - corners)[side])
    radii = np.zeros(count)
    reach = wedge(corners, following)[side] / np.where(slant == 0, np.inf, slant)
    np.maximum.at(radii, ray % count, np.minimum(reach, np.hypot(*corners.T).max()))
    if radii.min() <= 1e-3 * radii.max():
        raise ShapewrightError("section_outline must go all the way round its own middle.")
    return radii

"""Closed outlines in layers, at true size, for a laser cutter."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np

from .. import libraries
from ..arrays import Floats

CUT, SCORE, ENGRAVE = (
    'fill="none" stroke="#ff0000" stroke-width="0.025"',
    'fill="none" stroke="#0000ff" stroke-width="0.025"',
    'fill="#000000"',
)
MARGIN = 2  # millimetres


class CutLayer(NamedTuple):
    """(points, 2) contours in millimetres, Y up, anticlockwise round the material."""

    name: str
    operation: str  # CUT, SCORE or ENGRAVE
    contours: Sequence[Floats]


def cut_svg(layers: Sequence[CutLayer], kerf: float) -> str:
    """Each cut runs half the kerf outside its part, so the part comes out at its true size."""
    offset = libraries.provided().offset
    drawn = [
        layer._replace(contours=offset(layer.contours, kerf / 2 * (layer.operation == CUT)))
        for layer in layers
        if len(layer.contours)
    ]
    points = np.concatenate([each for layer in drawn for each in layer.contours])
    corner = np.array([points[:, 0].min() - MARGIN, points[:, 1].max() + MARGIN])
    width, height = (f"{side + 2 * MARGIN:.3f}" for side in np.ptp(points, axis=0))
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg" '
        'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
        f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">'
    ]
    for name, operation, contours in drawn:
        path = closed_path([(each - corner) * np.array([1.0, -1.0]) for each in contours])
        named = f'id={quoteattr(name)} inkscape:groupmode="layer" inkscape:label={quoteattr(name)}'
        lines.append(f'<g {named}><path {operation} d="{path}"/></g>')
    return "\n".join([*lines, "</svg>\n"])


def closed_path(contours: Sequence[Floats]) -> str:
    """An SVG path's commands."""
    return "".join(
        ("M%.3f %.3f" + "L%.3f %.3f" * (len(each) - 1) + "Z") % tuple(each.ravel().tolist())
        for each in contours
    )

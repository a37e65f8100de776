"""Noise and cells for each engine.

Blender's Noise and Voronoi nodes are loops, and the time to compile a shader grows far faster than
its number of loops. So EEVEE gets sums of sines, each of which bends the next.
"""

import math

from ...core.fields.formula import Value
from . import shading
from .maths import NodeMaths, Terms, formula_group

# For each octave of the sines: the wavenumber, and the first of its three directions.
OCTAVES = ((2.7, 0.4), (5.3, 1.9), (12.1, 3.1))
DETUNING = (0.78, 1.0, 1.23)


class Textures:
    """Blender's own nodes."""

    def __init__(self, m: NodeMaths) -> None:
        self.m = m

    def noise(self, place: Value, scale: float, detail: float, roughness: float) -> Terms:
        return shading.noise_2d(self.m, place, scale, detail, roughness)

    def noise_3d(self, place: Value, scale: float, detail: float, roughness: float) -> Terms:
        inputs = {"Vector": place, "Scale": scale, "Detail": detail, "Roughness": roughness}
        return self.m.node("ShaderNodeTexNoise", inputs)

    def cell_edges(self, place: Value, scale: float) -> Value:
        """The distance to the nearest edge of a Voronoi cell, in cells."""
        inputs = {"Vector": place, "Scale": scale}
        options = {"voronoi_dimensions": "2D", "feature": "DISTANCE_TO_EDGE"}
        return self.m.node("ShaderNodeTexVoronoi", inputs, **options)["Distance"]


class Sines(Textures):
    """With about the same means, spreads and sizes."""

    def noise(self, place: Value, scale: float, detail: float, roughness: float) -> Terms:
        inputs, outputs = {"Place": "Vector", "Gain": "Float"}, {"Fac": "Float", "Color": "Vector"}
        group = formula_group("Sine Noise", "ShaderNodeTree", inputs, outputs, _sine_noise)
        gain = roughness * min(detail / 2, 1)
        return self.m.call(group, {"Place": place * scale, "Gain": gain})

    def noise_3d(self, place: Value, scale: float, detail: float, roughness: float) -> Terms:
        sheared = self.m.multiply_add(self.m.parts(place)[2], (0.4, -0.3, 0.0), place)
        return self.noise(sheared, scale, detail, roughness)

    def cell_edges(self, place: Value, scale: float) -> Value:
        inputs, outputs = {"Place": "Vector"}, {"Distance": "Float"}
        group = formula_group("Sine Cells", "ShaderNodeTree", inputs, outputs, _sine_cells)
        return self.m.call(group, {"Place": place * scale})["Distance"]


BY_ENGINE = {"CYCLES": Textures, "EEVEE": Sines}


def _angles(
    m: NodeMaths, place: Value, number: float, turn: float, shift: Value, sizes: Value = DETUNING
) -> Value:
    """Of three plane waves, a third of a turn apart."""
    x, y, _ = m.parts(place)
    east, north = (
        tuple(number * size * wave(turn + lane * math.tau / 3) for lane, size in enumerate(sizes))
        for wave in (math.cos, math.sin)
    )
    return m.multiply_add(x, east, m.multiply_add(y, north, shift))


def _sine_noise(m: NodeMaths, given: Terms) -> Terms:
    place, gain = given["Place"], given["Gain"]
    # Unbent, the longest waves would be straight stripes.
    slow = m.sin(_angles(m, place, 1.1, 1.8, (0.0, 2.0, 5.0)))
    bend = m.multiply_add(slow, 1.6, m.dot(slow, (1.3, 0.9, -1.5)))
    coarse = m.sin(_angles(m, place, *OCTAVES[0], bend))
    middle = m.sin(_angles(m, place, *OCTAVES[1], m.dot(coarse, (1.5, -1.1, 0.9))))
    fine = m.sin(_angles(m, place, *OCTAVES[2], m.dot(middle, (-1.2, 1.6, 1.3))))
    total = m.multiply_add(m.multiply_add(fine, gain, middle), gain, coarse)
    return {"Fac": m.dot(total, (0.075,) * 3) + 0.5, "Color": m.multiply_add(total, 0.12, 0.5)}


def _sine_cells(m: NodeMaths, given: Terms) -> Terms:
    """Three equal waves are lowest along a honeycomb, which longer ones pull out of shape."""
    bend = m.sin(_angles(m, given["Place"], 2.3, 1.3, 0.0)) * 1.7
    cells = m.cos(_angles(m, given["Place"], 6.5, 0.2, bend, (1.0, 1.0, 1.0)))
    return {"Distance": m.abs(m.dot(cells, (0.13, 0.13, 0.13)) + 0.06)}

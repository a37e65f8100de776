"""The material of lakes and rivers: the sea's optics, under ripples that the current carries.

Two copies of the pattern drift for a while in turn, and fade into each other (Vlachos's flow maps).
"""

from typing import Any

from ....core.fields.formula import Value
from ...environment import clock, water_optics
from ...environment.water_optics import facing
from ...live.materials import MaterialSpec, add_stand_in
from ...nodes import groups
from ...nodes.maths import NodeMaths, Terms
from ...nodes.patterns import Textures
from ...nodes.shading import smooth
from ...nodes.tree import Tree

# Custom properties of the object, which the shared material reads with or without the extension.
COLOUR, CLARITY = "shapewright_water_colour", "shapewright_water_clarity"
PERIOD = 1.6  # seconds for which each copy drifts
STREAK = 0.16  # seconds of the current, over which foam is drawn out
INPUTS: groups.Sockets = {
    "Seconds": "Float",
    "Breeze": ("Float", 0.1),  # the slope of the ripples on still water
    "Current": "Vector",
    "White Water": "Float",
    "Depth": "Float",
    "Colour": "Color",
}
OUTPUTS: groups.Sockets = {
    "Normal": "Vector",
    "Roughness": "Float",
    "Foam": "Float",
    "Depth": "Float",
    "Coverage": "Float",
    "Focus": "Float",
    "Body": "Color",
}


def _surface(m: NodeMaths, textures: Textures, given: Terms) -> Terms:
    geometry = m.node("ShaderNodeTexCoord")
    place, current, seconds = geometry["Object"], given["Current"], given["Seconds"]
    speed, white = m.length(current), given["White Water"]
    gusts = textures.noise(place * (1.0, 1.7, 1.0), 0.022, 3, 0.6)["Fac"]
    eddies = textures.noise(place, 0.22, 1, 0.5)["Fac"]

    def drifted(lead: float) -> tuple[Value, Value]:
        phase = m.fract(seconds / PERIOD + eddies * 2.0 + lead)
        moved = place - current * ((phase - 0.5) * PERIOD) + lead * 37.0
        weight = m.sqrt(1.0 - m.abs(phase * 2.0 - 1.0))  # keeps the contrast even
        ripples = textures.noise(moved, 1.8, 3, 0.65)["Color"] - 0.5
        streaks = (textures.noise(moved + current * (STREAK * n), 2.2, 4, 0.85) for n in (-1, 0, 1))
        return ripples * weight, (sum(each["Fac"] for each in streaks) / 3.0 - 0.5) * weight

    (ripples, froth), (later_ripples, later_froth) = drifted(0), drifted(0.5)
    ripples, froth = ripples + later_ripples, froth + later_froth
    wind = place * (1.0, 2.2, 0.0) + m.vector(0.0, 0.25, 0.6) * seconds
    wavelets = textures.noise_3d(wind, 1.1, 2, 0.55)["Color"] - 0.5
    ruffled = smooth(m, 0.45, 0.68, gusts)
    tilt = wavelets * given["Breeze"] * (0.5 + ruffled * 1.8)
    tilt = tilt + ripples * (m.min(speed, 2.0) * 0.2 + white * 0.4)

    # White water falls in steps, with dark pools between them, and thins out towards its banks.
    steps = m.sin(m.parts(place)[2] * 1.4 + eddies * 9.0) * 0.14
    broken = smooth(m, 0.25, 0.7, eddies + steps + white * 0.05)
    amount = white * broken * smooth(m, -0.2, 0.35, given["Depth"]) + m.min(speed, 1.5) * 0.08
    foam = smooth(m, -0.1, 0.6, amount * 0.78 + froth * 5.0 - 0.4) * m.clamp(amount * 3.5)
    distance = m.node("ShaderNodeCameraData")["View Distance"]
    far = distance / (distance + 250.0)
    threads = textures.cell_edges(place + (wavelets + ripples) * 0.5, 3)
    return {
        "Normal": facing(m, geometry["Normal"] + tilt * (1.0, 1.0, 0.0)),
        "Roughness": m.mix(0.02 + white * 0.12 + far * ruffled * 0.16, 0.7, foam),
        "Foam": foam * 0.92,
        "Depth": m.max(given["Depth"], 0.0) + 0.03,
        # The land may lie a little lower than it was built, near the camera.
        "Coverage": smooth(m, -0.6, -0.3, given["Depth"]),
        "Focus": m.exp(threads * -12.0) * 2.0 + 0.5,
        "Body": given["Colour"] * (0.08, 0.16, 0.22),
    }


def _build(material: Any, tree: Tree) -> None:
    m = NodeMaths(tree)
    add_stand_in(tree, {"Base Color": material.diffuse_color, "Roughness": material.roughness})

    def layer(name: str) -> Value:
        return m.node("ShaderNodeAttribute", attribute_name=name)["Fac"]

    colour, clarity = (
        tree.node("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name)
        for name in (COLOUR, CLARITY)
    )
    seconds = tree.node("ShaderNodeValue", label="Seconds")["Value"]
    clock.drive(seconds, "default_value", "frame * base / max(fps, 1)")
    given = {
        "Seconds": m.term(seconds),
        "Current": m.vector(layer("current_east"), layer("current_north"), 0.0),
        "White Water": layer("foam"),
        "Depth": layer("depth"),
        "Colour": m.term(colour["Color"]),
    }
    group = water_optics.surface_group("Flowing Water", INPUTS, OUTPUTS, _surface)
    looks = {name: each.handle for name, each in m.call(group, given).items()}
    water_optics.add_outputs(
        material, tree, looks | {"Shallow": colour["Color"], "Clarity": clarity["Fac"]}
    )


WATER = MaterialSpec("Lakes and Rivers", (0.03, 0.13, 0.17), roughness=0.1, nodes=_build)

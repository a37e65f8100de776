"""Aerial perspective: exponential height fog, integrated exactly in each material's shader.

One node group fades a surface into the colour of the sky behind it, or of the sea for a camera
under water, and shades it under clouds. It reads its numbers from custom properties of the scene's
world, so under any other world it does nothing.
"""

from functools import partial
from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.sky.kind import Sky
from ...bpy_types import Object
from ...environment import clock, underwater
from ...live import keyed, stored
from ...nodes import drivers, ownership
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.patterns import Sines
from ...nodes.shading import camera_position, mixed_shaders, scene_value, smooth
from . import clouds, dome
from .air import HAZE_DENSITY, MIST_DENSITY, key, paleness, read
from .layers import towards

NAME = "Haze"
# Cycles samples a mesh as a lamp unless its emission looks this weak. The colour makes up for it.
FAINT = 1e-4
KEYED = ("haze", "haze_height", "mist", "mist_height", "clouds", "cloud_shadows", "brightness")
FOLLOWED = ("LOC_Z", "ROT_X", "ROT_Y", "ROT_Z")  # channels of the sky's object


def is_on(world: Any) -> bool:
    return world is not None and key("haze") in world


def is_on_everything(world: Any) -> bool:
    return is_on(world) and bool(world.get(key("everything")))


def is_wanted(obj: Object, sky: Sky) -> bool:
    amounts = {"haze", "mist", "cloud_shadows"}
    return any(getattr(sky, name) for name in amounts) or bool(amounts & {*keyed.animated(obj)})


def write(obj: Object, world: Any, sky: Sky) -> None:
    """Give the world the numbers that the group reads."""
    values: dict[str, str | float] = {
        "unit": stored.unit(obj),
        "latitude": sky.sun.latitude,
        "declination": sky.sun.declination_expression(sky.clock),
        "hour_angle": sky.sun.hour_angle_expression(sky.clock),
        **dict(zip(("drift_x", "drift_y"), sky.drift_expressions(), strict=True)),
    }
    for name in (*values, *KEYED, *FOLLOWED):
        if key(name) not in world:
            world[key(name)] = 0.0
    with ownership.writing(world):
        for name, value in values.items():
            clock.set_or_drive(world, f'["{key(name)}"]', value)
        keyed.feed(obj, world, (keyed.Target(name, world, f'["{key(name)}"]') for name in KEYED))
        for channel in FOLLOWED:
            drivers.follow(world, f'["{key(channel)}"]', obj, channel)
    world[key("everything")] = sky.haze_everything and is_wanted(obj, sky)
    world.update_tag()


def node_group(is_cut_out: bool = False) -> Any:
    """A leaf on a card needs its own, since any Transparent BSDF makes a material slower."""
    shader = {"Shader": "Shader"}
    inputs = shader | {"Cloud Shadows": ("Float", 1)}
    if is_cut_out:
        inputs |= {"Alpha": ("Float", 1), "Inverted": "Float"}
    return formula_group(NAME + " (Cutout)" * is_cut_out, "ShaderNodeTree", inputs, shader, _body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    air = partial(read, m)
    geometry, ray = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    unit, rotation = air("unit"), m.vector(*map(air, FOLLOWED[1:]))
    distance, place = ray["Ray Length"] * unit, geometry["Position"] * unit
    height, down = m.parts(place)[2] - air("LOC_Z") * unit, m.parts(geometry["Incoming"])[2]
    haze, mist = (
        _mean_density(m, height, height + down * distance, air(f"{name}_height"))
        * m.power(air(name), 2.0)
        for name in ("haze", "mist")
    )
    drift = m.vector(air("drift_x"), air("drift_y"), 0.0)
    blown = m.multiply_add(dome.unturned(m, place, rotation), 1 / clouds.KILOMETRE, drift)
    patches = Sines(m).noise(blown - drift * 0.9, 3.0, 2, 0.5)["Fac"]
    banks = smooth(m, 0.3, 0.7, patches) * 0.9 + 0.1
    haze, mist = haze * HAZE_DENSITY, mist * banks * MIST_DENSITY
    clear = m.exp(-(haze + mist) * distance)

    view = dome.unturned(m, -geometry["Incoming"], rotation)
    sun, cover = towards(m, air("latitude"), air("declination"), air("hour_angle")), air("clouds")
    colour = dome.haze_colour(m, view, sun, clear, paleness(m, haze, mist), cover)
    is_under, density, sea = underwater.seen_from(m, camera_position(m), -down)
    is_under = is_under * m.less(0.0, unit)
    colour = m.mix(colour, sea * dome.ambient(m, sun), is_under)
    clear = m.mix(clear, m.exp(-ray["Ray Length"] * density), is_under)

    # The sun gives most of the light on whatever faces it. Under a grey sky its lamp is dim.
    facing = m.max(m.dot(dome.unturned(m, geometry["Normal"], rotation), sun), 0.0)
    direct = (
        facing
        / (facing + 0.16)
        * smooth(m, 0.0, 0.1, m.parts(sun)[2])
        * (1.0 - dome.overcast(m, cover))
    )
    shade = (
        m.parts(clouds.shadow(m, blown, sun, cover))[0]
        * direct
        * air("cloud_shadows")
        * given["Cloud Shadows"]
    )
    # EEVEE, the first of the engines, needs the sea's colour and caustics painted on the bed.
    is_painted = is_under * m.less(scene_value(m, "render.engine"), 0.5)
    net = smooth(m, 0.0, 0.14, Sines(m).cell_edges(m.multiply_add(drift, 20.0, place), 1.3))
    shade = m.max(shade, net * direct * is_painted * 0.62)
    clear = clear * m.multiply_add(is_painted, -0.35, 1.0)
    # It is seen, and mirrored, but lights nothing.
    is_seen = m.max(ray["Is Camera Ray"], ray["Is Glossy Ray"] * ray["Is Reflection Ray"])
    lost = 1.0 - clear * (1.0 - shade)
    glow = {"Color": colour * (air("brightness") / FAINT * (1.0 - clear) / lost), "Strength": FAINT}
    faded = m.node("ShaderNodeEmission", glow)["Emission"]
    if "Alpha" in given:
        hole = m.node("ShaderNodeBsdfTransparent")["BSDF"]
        faded = mixed_shaders(m, hole, faded, m.abs(m.clamp(given["Alpha"]) - given["Inverted"]))
    return {"Shader": mixed_shaders(m, given["Shader"], faded, lost * is_seen)}


def _mean_density(m: NodeMaths, one: Value, other: Value, scale_height: Value) -> Value:
    """Of exp(-height / scale_height), along a line between two heights. It is even below zero."""
    one, other = (m.max(each / m.max(scale_height, 1e-6), 0.0) for each in (one, other))
    rise = m.max(m.abs(one - other), 1e-3)
    return m.exp(-m.min(one, other)) * (1.0 - m.exp(-rise)) / rise

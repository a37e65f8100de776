"""A sky's own world, which takes the place of the user's without changing it."""

import math
from functools import partial
from typing import Any

import bpy

from ....core.clock import DAY
from ....core.kinds.sky.kind import Sky
from ... import versions
from ...bpy_types import Object, all_objects
from ...environment import clock
from ...live import keyed, stored
from ...nodes import drivers, groups, ownership
from ...nodes.tree import TAG, Tree
from . import dome, haze, lamps
from .lamps import WORLD

USERS_WORLD = "shapewright_users_world"  # on the scene
OZONE = 2.5  # more than is usual keeps the zenith blue at sunset


def sync_to_scene(obj: Object, sky: Sky, scene: Any) -> None:
    world = obj.get(WORLD)
    # A duplicate starts with its original's world.
    shared = any(other != obj and other.get(WORLD) == world for other in all_objects())
    if world is None or shared:
        world = obj[WORLD] = _copied(world) if world else _new_world(obj.name, sky)
        use(obj, scene)
    if haze.is_on(world) or haze.is_wanted(obj, sky):
        haze.write(obj, world, sky)
    is_physical = sky.model == "physical"
    is_other = is_physical == (_part(world, "Scattering") is None)
    if not ownership.upgrade(world, partial(_build, is_physical), is_other):
        dome.node_group()
    parts = {node.get(TAG): node for node in world.node_tree.nodes}
    if "Sky" in parts:
        with ownership.writing(world.node_tree):
            _fill(obj, sky, parts)


def _fill(obj: Object, sky: Sky, parts: dict[str, Any]) -> None:
    node, tree = parts["Sky"], parts["Sky"].id_data
    if scattering := parts.get("Scattering"):
        _aim_scattering(scattering, sky)
    values = {
        "Latitude": sky.sun.latitude,
        "Physical": float(sky.model == "physical" and scattering is not None),
        "Unit": stored.unit(obj),
    }
    with ownership.writing(tree) as writer:
        for socket in (each for each in node.inputs if each.name in values):
            writer.set(socket, "default_value", values[socket.name], is_setting=True)
    looks = [
        keyed.Target(name, node.inputs[name.title()]) for name in ("clouds", "stars", "brightness")
    ]
    radius = keyed.Target("disc_size", node.inputs["Disc Radius"], factor=math.pi / 360)
    keyed.feed(obj, tree, [*looks, radius])
    for name, value in _motion(sky).items():
        clock.set_or_drive(node.inputs[name], "default_value", value)
    for axis, expression in enumerate(sky.drift_expressions() if "Drift" in node.inputs else ()):
        clock.drive(node.inputs["Drift"], "default_value", expression, axis)
    for turned in filter(None, (node, parts.get("Compass"))):
        for axis, letter in enumerate("XYZ"):
            angle = {"angle": (obj, f"ROT_{letter}")}
            drivers.drive(turned.inputs["Rotation"], "default_value", "angle", angle, axis)
    # A copy's drivers still follow its original.
    for curve in tree.animation_data.drivers:
        variable = curve.driver.variables.get("angle")
        if variable and (variable.targets[0].id != obj or variable.type != "TRANSFORMS"):
            drivers.aim(variable, obj, f"ROT_{'XYZ'[curve.array_index]}")


def _part(world: Any, name: str) -> Any:
    return next((each for each in world.node_tree.nodes if each.get(TAG) == name), None)


def _aim_scattering(texture: Any, sky: Sky) -> None:
    """Blender works the whole sky out again for each new angle, so they go in small steps."""
    elevation = f"asin(clamp({sky.sun.height_expression(sky.clock)}, -0.2, 1))"
    angles = {"sun_elevation": elevation, "sun_rotation": sky.sun.azimuth_expression(sky.clock)}
    for name, angle in angles.items():
        clock.drive(texture, name, f"round(2e3*{angle})/2e3")


def _motion(sky: Sky) -> dict[str, str | float]:
    """Time is solar time, and Moon Phase how far the moon trails the sun, both in turns."""
    running = sky.clock
    sun, moon = (body.hour_angle_expression(running) for body in (sky.sun, sky.moon))
    return {
        "Time": f"{sun} / (2 * pi) + 0.5" if sky.date else running.fraction_expression(DAY),
        "Moon Phase": f"({sun} - {moon}) / (2 * pi)" if sky.date else sky.moon_phase,
        "Sun Declination": sky.sun.declination_expression(running),
        "Moon Declination": sky.moon.declination_expression(running),
    }


def use(obj: Object, scene: Any) -> None:
    """Show this sky, and no other."""
    former, scene.world = scene.world, obj[WORLD]
    if former and ownership.is_disposable(former):  # its sky has been deleted
        bpy.data.worlds.remove(former)
    elif former and not any(each.get(WORLD) == former for each in all_objects()):
        # Blender saves only what has a user, and the scene remembers just the last world.
        if (earlier := scene.get(USERS_WORLD)) and earlier != former:
            earlier.use_fake_user = True
        scene[USERS_WORLD] = former
    lamps.light_only(obj, scene)


def put_away(scene: Any) -> None:
    scene.world = scene.get(USERS_WORLD)
    lamps.light_only(None, scene)


def _copied(world: Any) -> Any:
    copy = world.copy()
    copy[ownership.NAME] = copy.name
    return copy


def _new_world(name: str, sky: Sky) -> Any:
    world: Any = bpy.data.worlds.new(name)
    world[TAG], world.color = 0, (0.25, 0.42, 0.75)
    # The light is smooth, and Cycles maps it again for every frame.
    world.cycles.sampling_method, world.cycles.sample_map_resolution = "MANUAL", 128
    _build(sky.model == "physical", world)
    ownership.seal(world)
    return world


def _build(is_physical: bool, world: Any) -> None:
    tree = Tree(versions.node_tree(world))
    given = {}
    if is_physical:
        view = {"Vector": tree.node("ShaderNodeTexCoord")["Generated"]}
        turned = tree.node("ShaderNodeVectorRotate", view, rotation_type="EULER_XYZ", invert=True)
        given["Scattering"] = tree.node("ShaderNodeTexSky", turned, sun_disc=False)["Color"]
        turned["Vector"].node[TAG], given["Scattering"].node[TAG] = "Compass", "Scattering"
        given["Scattering"].node.ozone_density = OZONE
    colour = groups.call(tree, dome.node_group(), given)["Colour"]
    colour.node[TAG] = "Sky"
    background = tree.node("ShaderNodeBackground", {"Color": colour})["Background"]
    tree.node("ShaderNodeOutputWorld", {"Surface": background})
    tree.arrange()


def is_shown(obj: Object, scene: Any) -> bool:
    return scene.world is not None and scene.world == obj.get(WORLD)

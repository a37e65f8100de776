"""A sky's own world, which takes the place of the user's without changing it."""

import math
from typing import Any

import bpy

from ....core.sky import Sky
from ....core.sky.clock import DAY
from ... import versions
from ...nodes import TAG, Tree, groups
from . import clock, dome, lamps
from .clock import WORLD

USERS_WORLD = "shapewright_users_world"  # on the scene


def dress(obj: Any, sky: Sky, scene: Any) -> None:
    world = obj.get(WORLD)
    # A duplicate starts with its original's world.
    shared = any(other != obj and other.get(WORLD) == world for other in bpy.data.objects)
    if world is None or shared:
        world = obj[WORLD] = world.copy() if world else _new_world(obj.name)
        use(obj, scene)
    node = next((each for each in world.node_tree.nodes if each.get(TAG) == "Sky"), None)
    if node is None:
        return
    for name, value in {
        "Latitude": sky.sun.latitude,
        "Sun Declination": sky.sun.declination,
        "Moon Declination": sky.moon.declination,
        "Moon Phase": sky.moon_phase,
        "Disc Radius": math.radians(sky.disc_size) / 2,
        "Clouds": sky.clouds,
        "Stars": sky.stars,
        "Brightness": sky.brightness,
    }.items():
        node.inputs[name].default_value = value
    clock.drive(node.inputs["Time"], "default_value", sky.clock.share_expression(DAY))
    if world.get(TAG) != obj.session_uid:
        world[TAG] = obj.session_uid
        for axis in range(3):
            angle = {"angle": (obj, f"rotation_euler[{axis}]")}
            groups.drive(node.inputs["Rotation"], "default_value", "angle", angle, axis)


def use(obj: Any, scene: Any) -> None:
    """Show this sky, and no other."""
    former, scene.world = scene.world, obj[WORLD]
    if former and TAG not in former:
        # As a property of the scene it also has a user, and so is saved with the file.
        scene[USERS_WORLD] = former
    elif former and not former.users:  # its sky has been deleted
        bpy.data.worlds.remove(former)
    lamps.light_only(obj, scene)


def put_away(scene: Any) -> None:
    scene.world = scene.get(USERS_WORLD)
    lamps.light_only(None, scene)


def _new_world(name: str) -> Any:
    world: Any = bpy.data.worlds.new(name)
    world[TAG], world.color = 0, (0.25, 0.42, 0.75)
    # The light is smooth, and Cycles maps it again for every frame.
    world.cycles.sampling_method, world.cycles.sample_map_resolution = "MANUAL", 128
    tree = Tree(versions.node_tree(world))
    colour = groups.call(tree, dome.node_group())["Colour"]
    colour.node[TAG] = "Sky"
    background = tree.node("ShaderNodeBackground", {"Color": colour})["Background"]
    tree.node("ShaderNodeOutputWorld", {"Surface": background})
    tree.arrange()
    return world

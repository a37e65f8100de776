"""The sun's and the moon's lamps, turned and dimmed by drivers."""

import math
from typing import Any

import bpy

from ....core.kinds.sky.kind import Sky
from ...bpy_types import Object
from ...environment import clock
from ...environment.scene import scene_of
from ...live import companions, keyed
from ...nodes import drivers, ownership
from .dome import OVERCAST

SUN_STRENGTHS, MOON_STRENGTH = {"painted": 3.4, "physical": 4.4}, 0.5
# A driver has only 255 characters, so keyed settings get short names.
LETTERS = {"brightness": "B", "clouds": "C", "cloud_shadows": "S"}
# Low light has crossed more air. For red, green and blue: what is left at the horizon.
SUNSET_LIGHT, DAYLIGHT, MOONLIGHT = (1, 0.17, 0), (1, 0.96, 0.9), (0.5, 0.66, 1)
WORLD = "shapewright_world"  # on a sky's object
ROLES = ("Sun", "Moon")


def sync_to_scene(obj: Object, sky: Sky) -> None:
    sun, moon = (_lamp(obj, role) for role in ROLES)
    for lamp, body in ((sun, sky.sun), (moon, sky.moon)):
        # The lamp leans north by its declination and turns about Y, which then tilts to the pole.
        with ownership.writing(lamp):
            clock.set_or_drive(
                lamp, "rotation_euler", body.declination_expression(sky.clock, -1), 0
            )
            ownership.put(lamp, delta_rotation_euler=(body.latitude, 0, 0), is_setting=True)
            clock.drive(lamp, "rotation_euler", f"-{body.hour_angle_expression(sky.clock)}", 1)
        keyed.feed(obj, lamp.data, [keyed.Target("disc_size", lamp.data, "angle", math.pi / 180)])

    sun_height, moon_height = (body.height_expression(sky.clock) for body in (sky.sun, sky.moon))
    moving = keyed.animated(obj)
    brightness = _term(sky, moving, "brightness")
    with ownership.writing(sun.data):
        risen = f"smoothstep(-0.025, 0.045, {sun_height})"
        _light(
            obj,
            sun.data,
            f"{SUN_STRENGTHS[sky.model]}*{brightness}*{_unclouded(sky, moving)}*{risen}",
        )
        for index, (low, high) in enumerate(zip(SUNSET_LIGHT, DAYLIGHT, strict=True)):
            reddened = f"lerp({high}, {low}, exp(-4 * max({sun_height}, 0)))"
            clock.drive(sun.data, "color", reddened, index)

    sun_height = sky.sun.height_expression(sky.clock, is_rough=True)
    risen, dark = f"smoothstep(0,0.1,{moon_height})", f"smoothstep(0,0.2,-{sun_height})"
    _light(
        obj, moon.data, f"{MOON_STRENGTH * sky.moon_illumination:.3g}*{brightness}*{risen}*{dark}"
    )


def _unclouded(sky: Sky, moving: list[str]) -> str:
    """Under a grey sky all is in shadow, and the lamp itself is dimmed."""
    cover, shadows = (_term(sky, moving, name) for name in ("clouds", "cloud_shadows"))
    if shadows == "0" or (cover != "C" and sky.clouds <= OVERCAST[0]):
        return "1"
    return f"(1-0.92*{shadows}*smoothstep({OVERCAST[0]},{OVERCAST[1]},{cover}))"


def _term(sky: Sky, moving: list[str], name: str) -> str:
    return LETTERS[name] if name in moving else f"{getattr(sky, name):.5g}"


def _light(obj: Object, light: Any, expression: str) -> None:
    used = {
        each: (obj, keyed.path(obj, name)) for name, each in LETTERS.items() if each in expression
    }
    drivers.derive(light, "energy", expression.replace(" ", ""), clock.FRAME_RATE | used)


def light_only(obj: Object | None, scene: Any) -> None:
    """Switch on this sky's lamps, or with None no sky's. Those of a deleted sky go out too."""
    for lamp in scene.objects:
        if lamp.type == "LIGHT" and lamp.get(companions.ROLE) in ROLES and lamp.library is None:
            lamp.hide_render = lamp.hide_viewport = obj is None or lamp.parent != obj


def _lamp(obj: Object, role: str) -> Object:
    lamp = companions.find(obj, role)
    if lamp is None:
        light: Any = bpy.data.lights.new(role, "SUN")
        if role == "Moon":
            ownership.put(light, color=MOONLIGHT)
        lamp = companions.adopt(obj, role, light)
        lamp.lock_rotation = (True, True, True)
        lamp.hide_render = lamp.hide_viewport = scene_of(obj).world != obj.get(WORLD)
    elif lamp.data.users > 1:
        lamp.data = lamp.data.copy()
    return lamp

"""Rings round floating objects, and Kelvin wakes behind those that keyframes or a path move.

They tilt the water's normal and add foam. Drivers tell the material where each hull is.
"""

import math
from typing import Any

import numpy as np

from ....core.arrays import Floats
from ....core.fields.formula import Value
from ....core.kinds.water.jonswap import GRAVITY
from ....core.kinds.water.wave_time import turned
from ...bpy_types import Object
from ...environment import clock
from ...environment.scene import scene_of
from ...nodes import drivers
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import smooth, transformed, waiting_for
from . import courses, parts
from .wave_nodes import SHADER, TIME

MAX_HULLS = 8
MEMORY = 3  # seconds: a wake is the arc through where its hull is, was, and was as long before
SAMPLES = 240  # of a hull's velocity, at most
KELVIN = math.asin(1 / 3)  # half of the angle of any wake
# In the world. Keel is from the middle to the centre of one round end, with the half beam as z.
# The z of Velocity is the rate of turn, in radians a second.
HULL = ("Place", "Keel", "Velocity")
OUTPUTS = {"Wake Slope": "Vector", "Wake Foam": "Float"}


def sync_to_scene(node: Any, floating: list[tuple[Object, Object]]) -> None:
    """For the largest of these objects, each with its buoy."""
    if node is None:
        return
    hulls = sorted(floating, key=lambda each: -each[0].dimensions.xy.length)[:MAX_HULLS]
    hulls = [each for each in hulls if min(each[0].dimensions[:2]) > 0]
    if node.node_tree != (group := node_group(len(hulls))):
        for socket in (each for each in node.inputs if each.name.startswith(HULL)):
            socket.driver_remove("default_value")
        parts.run(node, group)
    for number, (obj, buoy) in enumerate(hulls, start=1):
        place, keel, velocity = (node.inputs[f"{name} {number}"] for name in HULL)
        width, length = obj.dimensions.xy / 2
        reach, turn = abs(width - length), " + pi / 2" * (length > width)
        frames, speeds = _velocities(obj)
        for axis, (letter, wave) in enumerate((("X", "cos"), ("Y", "sin"))):
            drivers.follow(place, "default_value", buoy, f"LOC_{letter}", axis)
            expression = f"{reach:.4g} * {wave}(turn{turn})"
            drivers.derive(keel, "default_value", expression, {"turn": (buoy, "ROT_Z")}, axis)
        for axis, values in enumerate(speeds):
            drivers.play(velocity, "default_value", frames, values, axis)
        drivers.drive(keel, "default_value", f"{min(width, length):.4g}", index=2)


def _velocities(obj: Object) -> tuple[Floats, Floats]:
    """Frames, and (3, frames) velocities."""
    fps, moves = clock.frame_rate(scene := scene_of(obj)), list(courses.moves(obj, scene))
    if not moves:
        return np.zeros(1), np.zeros((3, 1))
    ends = [frame for each in moves for frame in each.frames]
    frames = np.linspace(min(ends), max(ends) + MEMORY * fps, SAMPLES)
    now, earlier, earliest = (
        np.sum([each.at(frames - steps * MEMORY * fps) for each in moves], axis=0)
        for steps in range(3)
    )
    last, former = now - earlier, earlier - earliest
    # A hull that has just set off or gone astern has made no turn.
    turn = np.angle(last * former.conj())
    turn *= (abs(turn) < 2) * np.minimum(3 * abs(former) / (abs(last) + 1e-9), 1)
    velocity = last * np.exp(0.5j * turn) / np.sinc(turn / math.tau)
    return frames, np.array([velocity.real, velocity.imag, turn]) / MEMORY


def node_group(count: int) -> Any:
    def body(m: NodeMaths, given: Terms) -> Terms:
        sums: Terms = {}
        for number in range(1, count + 1):
            own = {name: given[f"{name} {number}"] for name in HULL}
            sums = m.call(_one_wake(), {name: given[name] for name in common} | own | sums)
        if sums:
            sums["Wake Foam"] = waiting_for(m, sums["Wake Foam"], m.length(sums["Wake Slope"]))
        return sums

    common = {"Rest": "Vector", **TIME}
    hulls = {f"{name} {n + 1}": "Vector" for n in range(count) for name in HULL}
    return formula_group(f"Wakes ({count} Hulls)", SHADER, common | hulls, OUTPUTS, body)


def _one_wake() -> Any:
    inputs = {"Rest": "Vector", **TIME, **dict.fromkeys(HULL, "Vector"), **OUTPUTS}
    return formula_group("Wake", SHADER, inputs, OUTPUTS, _body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    def local(vector: Value, kind: str = "VECTOR") -> Value:
        return transformed(m, vector, kind, "WORLD", "OBJECT")

    level, earlier = (1.0, 1.0, 0.0), given["Wake Slope"] + given["Wake Foam"]
    given = given | {name: waiting_for(m, given[name], earlier) for name in ("Rest", *HULL)}
    away = (given["Rest"] - local(given["Place"], "POINT")) * level
    keel, velocity = local(given["Keel"]), local(given["Velocity"] * level) * level
    beam, keel, speed = m.abs(m.parts(keel)[2]), keel * level, m.length(velocity)
    outward = away - keel * m.clamp(m.dot(away, keel) / (m.dot(keel, keel) + 1e-9), -1.0, 1.0)
    gap = m.max(m.length(outward) - beam, 0.0)
    length, moving = m.multiply_add(beam, 0.5, 0.3), smooth(m, 0.2, 2.5, speed)
    frequency = m.sqrt(GRAVITY / math.tau / length)
    ring = (gap / length - turned(m, frequency, given["Share"], given["Period"])) * math.tau
    rings = m.normalize(outward) * (m.sin(ring) * m.exp(gap / length * -0.4) * (1.0 - moving) * 0.2)

    ahead = m.normalize(velocity)
    # Distances go along the arc of the track, and out from it.
    port, bend = m.cross((0.0, 0.0, 1.0), ahead), m.parts(given["Velocity"])[2] / m.max(speed, 0.1)
    bend = bend + m.less(m.abs(bend), 1e-5) * 2e-5
    x, y = m.dot(away, ahead), m.dot(away, port)
    sine, cosine = x * bend, 1.0 - y * bend
    along = m.atan2(sine, cosine) / bend
    abeam = (y * 2.0 - (x * x + y * y) * bend) / (1.0 + m.length(m.vector(sine, cosine, 0.0)))
    astern = m.abs(m.dot(keel, ahead)) + beam - along  # from the bow
    run, side = m.max(astern, 0.0), m.abs(abeam)
    width = m.multiply_add(run, 0.07, beam * 0.5)
    off_arm = (side - run * math.tan(KELVIN) * 0.9 - beam * 0.4) / width
    strength = moving * smooth(m, 0.0, beam, astern) * m.exp(run / (speed * -9.0 - 0.01))
    arm = m.exp(-off_arm * off_arm) * strength
    # At the edge of the wedge, the waves travel at 35° to the track.
    way = m.normalize(port * abeam) * 0.577 + ahead * 0.816
    number = 1.5 * GRAVITY / m.clamp(speed * speed, 1.0, beam * 7.0 + 1.0)
    wash = smooth(m, 1.3, 0.3, side / m.multiply_add(run, 0.04, beam)) * strength * strength
    bow = arm * m.exp(run / beam * -0.16)
    collar = m.exp(gap / beam * -7.0) * m.multiply_add(moving, 0.4, 0.5)
    return {
        "Wake Slope": given["Wake Slope"]
        + rings
        + way * (m.sin((side * 0.577 + along * 0.816) * number) * arm * 0.4),
        "Wake Foam": m.max(m.max(given["Wake Foam"], collar), m.max(wash, bow)),
    }

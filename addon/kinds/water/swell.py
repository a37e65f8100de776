"""The inputs that a water's material, modifiers and wet sand have in common, and their drivers."""

from collections.abc import Callable
from typing import Any

from ....core.kinds.water import keyframes
from ....core.kinds.water.kind import Water
from ....core.kinds.water.surf import Swell
from ....core.kinds.water.wave_time import WaveTime
from ...bpy_types import Object
from ...environment import clock
from ...live import keyed
from .wave_nodes import LOSSES, TIME

IS_KEYED = "shapewright_keyed_waves"  # on water whose waves have had keyframes, and so have drivers
HALVINGS = "shapewright_halvings"  # on the water: how often the faces of its surf are halved
Inputs = Callable[[str], tuple[Any, str] | None]  # by its name, an input's owner and path


def highest(obj: Object, water: Water) -> Water:
    """With the greatest values that its waves' keyframes reach."""
    names = [name for name in keyed.animated(obj) if name in keyframes.KEYED]
    if not names:
        return water
    obj[IS_KEYED] = True
    return water.replace(**keyed.greatest(obj, names))


def of(obj: Object, water: Water) -> Swell:
    cell = water.cell_size / 2 ** obj.get(HALVINGS, 0)
    return Swell(keyframes.surf_height(water), 1 / water.surf_period, cell)


def values(obj: Object, water: Water) -> dict[str, float]:
    height, frequency, cell = of(obj, water)
    shoaling = float(water.shoaling)
    return {"Surf Height": height, "Frequency": frequency, "Cell": cell, "Shoaling": shoaling}


def follow_keyframes(obj: Object, water: Water, inputs: Inputs) -> None:
    if IS_KEYED not in obj:
        return
    gains = keyframes.gain_expressions(water)
    expressions = {name: f"1 - {gain}" for name, gain in zip(LOSSES, gains, strict=True)}
    expressions["Surf Height"] = keyframes.surf_height_expression(water)
    for name, expression in expressions.items():
        if found := inputs(name):
            keyed.derive(obj, *found, expression)


def keep_time(inputs: Inputs, wave_time: WaveTime) -> None:
    for name, expression in zip(TIME, wave_time.expressions(), strict=True):
        if found := inputs(name):
            clock.drive(*found, expression)


def node_inputs(node: Any) -> Inputs:
    return lambda name: (
        (node.inputs[name], "default_value") if node and name in node.inputs else None
    )

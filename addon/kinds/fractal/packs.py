"""The keyed settings that the material reads, four numbers to a hidden property of the object.

EEVEE gives a material only eight of its object's properties, and reads any more as zero. The
colours take four, and drivers keep the packs that hold the rest.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ....core.fields.formula import Value
from ....core.kinds.fractal.kind import Fractal
from ...bpy_types import Object
from ...nodes import drivers, ownership
from ...nodes.maths import NodeMaths
from . import keyed

# First, since groups that all formulas share read them.
COMMON = ("size", "glow", "reflection", "accent", "bands")
KEYS = tuple(f"_fractal_pack_{number}" for number in range(4))


def _slots(parameters: Sequence[str]) -> list[tuple[str, int | None]]:
    """Each number's setting, and its axis in a vector."""
    return [
        (name, axis)
        for name in (*COMMON, *parameters)
        for axis in (range(3) if keyed.socket_type(name) == "Vector" else [None])
    ]


def write(obj: Object, fractal: Fractal) -> None:
    slots = _slots(fractal.parameters)
    values = np.zeros((len(KEYS), 4))
    values.flat[: len(slots)] = [
        np.ravel(getattr(fractal, name))[axis or 0] for name, axis in slots
    ]
    for key, four in zip(KEYS, values.tolist(), strict=True):
        if key in obj:
            obj[key][:] = four
        else:
            obj[key] = four
        if not drivers.is_driven(obj, f'["{key}"]'):  # unlike other drivers, these always come back
            _forget(obj, key)
    for slot, (name, axis) in enumerate(slots):
        path, variable = f'["{keyed.key(name)}"]', f"{name}_{axis or 0}"
        source = obj, path if axis is None else f"{path}[{axis}]"
        drivers.derive(obj, f'["{KEYS[slot // 4]}"]', variable, {variable: source}, slot % 4)
    for slot in range(len(slots), values.size):  # another formula may have used them
        if drivers.is_driven(obj, path := f'["{KEYS[slot // 4]}"]', slot % 4):
            drivers.derive(obj, path, "0", {}, slot % 4)


def remove(obj: Object) -> None:
    for key in (each for each in KEYS if each in obj):
        obj.driver_remove(f'["{key}"]')
        del obj[key]
        _forget(obj, key)


def _forget(obj: Object, key: str) -> None:
    with ownership.writing(obj) as writer:
        writer.forget(f'["{key}"]')


def setting(m: NodeMaths, name: str, parameters: Sequence[str] = ()) -> Value:
    """In a shader: a colour, one of COMMON, or one of these parameters of the formula."""

    @cache
    def outputs(key: str) -> dict[str, Value]:
        return m.node("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=f'["{key}"]')

    def number(slot: int) -> Value:
        pack = outputs(KEYS[slot // 4])
        return pack["Alpha"] if slot % 4 == 3 else m.parts(pack["Vector"])[slot % 4]

    found = [number(slot) for slot, (held, _) in enumerate(_slots(parameters)) if held == name]
    if not found:
        return outputs(keyed.key(name))["Vector"]
    return found[0] if len(found) == 1 else m.vector(*found)

"""Cumulus clouds, and their shadows. Both read one map of cover, which the wind carries along.

A view crosses a stack of level slices through the clouds. Each is smaller than the one below, which
makes flat bases and round tops, and billows that face the viewer hide the steps between them.
Lengths here are in kilometres.
"""

from collections.abc import Callable

from ....core.fields.formula import Value
from ... import versions
from ...nodes import groups
from ...nodes.maths import NodeMaths
from ...nodes.shading import noise_2d, smooth
from .layers import grouped

KILOMETRE = 1000
BASE, THICKNESS = 1.3, 0.6
SLICES = 6
LEVEL = (1.0, 1.0, 0.0)


def _cover(m: NodeMaths, place: Value, octaves: Value = 2.0) -> Value:
    return noise_2d(m, place, 0.5, octaves, 0.55)["Fac"]


def _threshold(m: NodeMaths, amount: Value) -> Value:
    """No noise is above 1, so a cover of 0 is a clear sky."""
    return m.mix(0.68, 0.22, m.power(amount, 1.5)) + smooth(m, 0.05, 0.0, amount) * 0.5


def _repeated(
    m: NodeMaths, count: int, state: list[Value], step: Callable[..., list[Value]]
) -> list[Value]:
    """A repeat zone, where shaders have them, leaves EEVEE one step to compile."""
    if not versions.HAS_SHADER_LOOPS:
        for _ in range(count):
            state = step(*state)
        return state
    ends = groups.repeat(
        m.tree,
        count,
        [m.plug(each) for each in state],
        lambda *sockets: [m.plug(each) for each in step(*map(m.term, sockets))],
    )
    return [m.term(each) for each in ends]


@grouped("Cloud Shadow")
def shadow(m: NodeMaths, place: Value, sun: Value, amount: Value) -> Value:
    """As x, how much of the sun a cloud hides from a place."""
    height, up = m.parts(place)[2], m.parts(sun)[2]
    overhead = place + sun * (m.max(BASE - height, 0.0) / m.max(up, 0.1))
    hidden = smooth(m, -0.015, 0.05, _cover(m, overhead) - _threshold(m, amount))
    return m.vector(hidden, 0.0, 0.0)


@grouped("Clouds")
def clouds(
    m: NodeMaths, view: Value, eye: Value, sun: Value, amount: Value, detail: Value
) -> Value:
    """As x, how much they hide; as y, how lit they are; as z, how much light comes through them.

    Rays that only gather light need no `detail`.
    """
    up = m.max(m.parts(view)[2], 0.0)
    reach = 1.0 / (up + 0.05)  # the Earth curves, so the horizon is not endlessly far
    way = view * LEVEL * reach
    rise = way * m.min(THICKNESS / SLICES, 0.27 / reach)
    facing = view * (2.1 / (up + 0.7)) + eye * 0.55
    billow = noise_2d(m, facing, 3.4, detail * 5.0, 0.58)["Fac"]
    sunward = noise_2d(
        m,
        facing + m.normalize(sun * LEVEL - view * LEVEL * m.parts(sun)[2]) * 0.05,
        3.4,
        detail * 2.5,
        0.58,
    )["Fac"]
    start = m.multiply_add(way, BASE, eye) + rise * ((billow - 0.5) * 2.5)
    limit = _threshold(m, amount) - (billow - 0.5) * 0.22

    octaves = detail * 2.0
    base = _cover(m, start, octaves) - limit

    def crossed(share: Value, clear: Value, height: Value) -> list[Value]:
        """One more slice, whose height is a `share` of the top one's."""
        body = _cover(m, m.multiply_add(rise, share * (SLICES - 1), start), octaves) - limit
        hidden = smooth(m, 0.0, 0.07, body - share * share * 0.13) * clear
        risen = m.multiply_add(hidden, m.power(share, 0.7), height)
        return [share + 1 / (SLICES - 1), clear - hidden, risen]

    first = [1 / (SLICES - 1), smooth(m, 0.07, 0.0, base), 0.0]
    _, clear, height = _repeated(m, SLICES - 1, first, crossed)
    cover = 1.0 - clear
    height = height / (cover + 1e-4)

    # Under a full cover, the thinner parts are the light ones.
    excess = m.max(0.47 - _threshold(m, amount), 0.0)
    base, limit = base - excess, limit + excess
    # A base is as dark as the cloud over it is thick. A side is lit where it faces the sun.
    lee = smooth(
        m, -0.04, 0.16, _cover(m, start + rise * (height * SLICES) + sun * 0.3, 0.0) - limit
    )
    lit = (
        0.92
        + height * 0.3
        - smooth(m, 0.0, 0.2, base) * 0.5
        - lee * 0.32
        - excess * 0.9
        + (billow - sunward) * (2.2 - excess * 4.0)
    )
    fade = smooth(m, 0.0, 0.06, up)
    return m.vector(
        cover * fade,
        m.clamp(lit),
        cover * m.exp(m.max(base, height * 0.06) * -16.0) * m.power(clear + 0.002, 0.25) * fade,
    )

"""The layered ground's colour and relief: one formula, for the material's nodes and for baking.

The mesh says how much of each layer there is, and pictures that tile give the detail.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from ...fields.formula import Maths, Value
from . import ground, textures

# The metres after which each picture repeats. No two share a multiple that the eye can find.
WIDTHS = {"soil": 1.9, "grass": 2.7, "scree": 3.7, "sand": 3.1, "mud": 2.3, "snow": 8.3}
COLOURS = ("sand_colour", "grass_colour", "rock_colour", "snow_colour", "road_colour")
Terms = Mapping[str, Value]


class Shader(Protocol):
    """What the formula needs besides arithmetic."""

    m: Maths
    softness: float  # of coverage: half the width of the blend from one layer to the next

    def sampled(self, name: str, place: Value, width: float) -> tuple[Value, Value]:
        """A picture's slopes and tone, each about a half, and its height."""
        ...

    def smooth(self, start: Value, end: Value, value: Value) -> Value: ...

    def blended(self, first: Value, second: Value, amount: Value) -> Value: ...

    def where(self, needed: Value, part: Callable[..., list[Value]], *given: Value) -> list[Value]:
        """`part(*given)`, which may be zero wherever `needed` is."""
        ...


class Surface(NamedTuple):
    colour: Value
    normal: Value
    roughness: Value
    sheen: Value  # 1 where it is wet enough to shine
    masks: dict[str, Value]  # of the layers and the road, from the bottom up
    jitter: Value  # for `rock_frame`


def surface(s: Shader, given: Terms) -> Surface:
    """`given` has the values of `ground.PACKED` and of `COLOURS`; `strata`, `detail` and
    `snow_depth`; `place` and its `distance` from the camera, in metres; `normal`; the coverage of
    `snow`; how `damp` and `awash` the surf leaves it; and `is_sea`, where it is to be `painted`.
    """
    m, place, normal = s.m, given["place"], given["normal"]
    sand, grass, rock, snow, road = (given[name] for name in COLOURS)
    colours, level = ground.palette(sand, grass, rock, snow, m.vector), m.vector(1, 1, 0)
    broad, broad_height = s.sampled("mottle", place, 173)
    fine, fine_height = s.sampled("mottle", place, 13.7)
    broken, mottle = (broad_height + fine_height) * 0.5, broad + fine - 1.0
    border = m.clamp(m.multiply_add(broken, 1.25, 0.03), 0.34, 0.96)
    start, end = border - s.softness, border + s.softness

    def shown(coverage: Value, height: Value) -> Value:
        """The high parts of a layer show first."""
        return s.smooth(start, end, m.multiply_add(height, 0.3, coverage))

    dryness = m.multiply_add(m.parts(broad)[2] - fine_height, 0.9, given["dryness"])
    colours["grass"] = s.blended(grass, colours["straw"], dryness)
    masks: dict[str, Value] = {"soil": 1.0}
    colour, roughness = colours["soil"], ground.ROUGHNESS["soil"]
    relief, below = s.sampled("soil", place, WIDTHS["soil"])
    for name in ("grass", "scree", "sand", "mud"):
        own, height = s.sampled(name, place, WIDTHS[name])
        if name == "sand":  # it drifts in between the stones
            height = s.blended(height, m.multiply_add(below, -3.0, 2.0), masks["scree"])
        masks[name], below = shown(given[name], height), height
        colour = s.blended(colour, colours[name], masks[name])
        relief = s.blended(relief, own, masks[name])
        roughness = s.blended(roughness, ground.ROUGHNESS[name], masks[name])

    # From afar, large stones stand for boulders and a forest's crowns, and blades for tussocks.
    woods = s.smooth(0.15, 0.6, given["canopy"]) * s.smooth(40, 400, given["distance"])
    is_past_blades = s.smooth(25, 90, given["distance"])
    rough = m.multiply_add(masks["sand"], -0.38, 0.38) * is_past_blades
    lumps = (s.sampled("scree", place, 71)[0] - 0.5) * m.max(woods, rough)
    is_meadow = masks["grass"] * (1.0 - m.max(masks["scree"], masks["sand"])) * is_past_blades
    lumps = m.multiply_add(s.sampled("grass", place, 59)[0] - 0.5, is_meadow, lumps)
    uneven = m.multiply_add(masks["sand"], -0.4, 0.65)
    relief = m.multiply_add(mottle, uneven, relief - 0.5) + lumps
    colour = s.blended(colour, colours["canopy"], woods)

    rock_gradient, rock_tone, rock_height, bleached = s.where(
        given["rock"], lambda *rest: _rock(s, given["strata"], *rest), place, normal, broken
    )
    masks["rock"] = mask = shown(given["rock"] * 1.1, rock_height)
    colour = s.blended(colour, s.blended(rock, sand, bleached * 0.7), mask)
    tone = s.blended(m.parts(relief)[2], rock_tone, mask)
    gradient = s.blended(relief * level, rock_gradient, mask)
    roughness = s.blended(roughness, ground.ROUGHNESS["rock"], mask)
    masks["road"] = paved = shown(given["road"], fine_height)
    shade = m.multiply_add(tone, m.multiply_add(paved, -2.4, 4.0) * given["detail"], 1.0)

    wet = s.smooth(0.4, 0.6, m.multiply_add(fine_height - 0.5, 0.3, given["wet"]))
    darkening = m.multiply_add(m.max(wet, given["damp"]), ground.WET_DARKENING - 1, 1.0)
    colour = s.blended(colour, road, paved) * (m.max(shade, 0.15) * darkening)
    sheen = m.max(wet * s.smooth(1.1, 0.7, given["wet"]), given["awash"])
    roughness = s.blended(roughness, ground.WET_ROUGHNESS, sheen)

    # Snow settles first on ledges, hides the relief under it, and curls down at its rim.
    ledges = m.multiply_add(m.parts(gradient)[2], -5.0, 0.5)
    masks["snow"] = mask = shown(given["snow"], m.clamp(ledges, -1.0, 1.1))
    rim = s.smooth(0.25, -0.1, given["snow"] - border) * m.min(given["snow_depth"] * 3.0, 3.0)
    drifts = m.multiply_add(broad, 0.5, s.sampled("snow", place, WIDTHS["snow"])[0] - 0.75)
    gradient = s.blended(gradient, (drifts - mottle * rim) * level, mask)

    # The swash levels a beach, and its film of water fills what is left.
    levelled = m.max(paved * 0.6, m.max(given["damp"] * 0.7, given["awash"] * 0.93) * masks["sand"])
    smoothed = m.min(levelled + given["is_sea"], 1.0)
    gradient = gradient * ((1.0 - smoothed) * given["detail"] * textures.SLOPE_GAIN)
    return Surface(
        s.blended(s.blended(colour, snow, mask), given["painted"], given["is_sea"]),
        m.normalize(normal * (m.dot(normal, gradient) + 1.0) - gradient),
        s.blended(roughness, ground.ROUGHNESS["snow"], mask),
        sheen,
        masks,
        broken,
    )


def snow_cover(m: Maths, altitude: Value, snow_line: Value) -> Value:
    line = m.multiply_add(m.power(snow_line, 16.0), 0.6, snow_line)  # as `colours.band_line`
    return m.multiply_add(altitude - line, 1 / ground.SNOW_BLEND, 0.5)


def rock_frame(m: Maths, place: Value, normal: Value, jitter: Value) -> list[Value]:
    """Where on its pictures a face lies, and which ways in the world their two axes run.

    Each face takes them from the nearest of three directions, so that none is smeared. Where that
    changes, the break passes for one more joint.
    """
    east, north, up = m.parts(m.abs(normal))
    is_top = m.less(m.multiply_add(jitter, 0.3, 0.68), up)
    faces_east = m.less(m.multiply_add(jitter - 0.5, 0.6, north), east) * (1.0 - is_top)
    along, upwards = m.vector(1.0 - faces_east, faces_east, 0), m.vector(0, is_top, 1.0 - is_top)
    rising = m.dot(place, upwards + m.vector(*textures.DIP, 0))
    return [m.vector(m.dot(place, along), rising, 0), along, upwards]


def _rock(s: Shader, strata: Value, place: Value, normal: Value, jitter: Value) -> list[Value]:
    """Its gradient, its tone, how far it stands out of the soil, and how pale it is."""
    m = s.m
    flat, along, upwards = rock_frame(m, place, normal, jitter)
    is_top, folded = m.parts(upwards)[1], m.dot(place, m.vector(*textures.DIP, 1))
    huge, height = s.sampled("rock", flat, 290)
    large, small = (s.sampled("rock", flat, width)[0] for width in (43, 5.3))
    beds, _ = s.sampled("beds", flat, 37)
    bands, bleached = s.sampled("mottle", m.vector(jitter * 2.5, folded, 0), 230)
    stains, _ = s.sampled("mottle", flat * m.vector(1, m.multiply_add(is_top, 0.8, 0.2), 0), 260)
    bedded = m.multiply_add(strata, 0.85, 0.15) * (1.0 - is_top)
    blocks = m.multiply_add(huge + large - 1.0, m.multiply_add(bedded, -0.5, 1.0), small - 0.5)
    across, rising, tone = m.parts(m.multiply_add(beds - 0.5, bedded, blocks))
    stain = m.parts(stains)[2] - 0.5
    tone = m.multiply_add(m.parts(bands)[2] - 0.5, strata, m.multiply_add(stain, 1.1, tone))
    gradient = m.multiply_add(along, across, upwards * rising)
    pale = m.multiply_add(s.smooth(0.45, 0.95, bleached), strata, s.smooth(0, 0.25, stain) * 0.5)
    return [gradient, tone, m.clamp(m.multiply_add(rising, -2.5, height), -0.4, 1.1), pale]

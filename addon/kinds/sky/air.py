"""The air's numbers, which shaders read from custom properties of the scene's world."""

from ....core.fields.formula import Value
from ...nodes.maths import NodeMaths
from ...nodes.shading import scene_value, smooth

# Koschmieder: an optical depth of 3.912 leaves 2% of the contrast. At 1, that takes these metres.
HAZE_DENSITY, MIST_DENSITY = 3.912 / 1000, 3.912 / 150
CLEAR_DAY = 0.3  # the haze that the sky's own colours already hold
MEAN_BANK = 0.55  # of the mist's full density


def key(name: str) -> str:
    return f"shapewright_air_{name.lower()}"


def read(m: NodeMaths, name: str) -> Value:
    return scene_value(m, f'world["{key(name)}"]')


def overhead(m: NodeMaths, eye: Value) -> tuple[Value, Value]:
    """The optical depths of haze and of mist that veil the sky, straight up from the eye."""
    height = m.max(m.parts(eye)[2] - read(m, "LOC_Z"), 0.0) * read(m, "unit")

    def column(name: str, least: float) -> Value:
        amount, scale = read(m, name), m.max(read(m, f"{name}_height"), 1e-6)
        return m.max(amount * amount - least**2, 0.0) * scale * m.exp(-height / scale)

    return column("haze", CLEAR_DAY) * HAZE_DENSITY, column("mist", 0) * (MIST_DENSITY * MEAN_BANK)


def paleness(m: NodeMaths, haze: Value, mist: Value) -> Value:
    """For these densities. Mist and thick haze are droplets, which scatter all colours alike."""
    return m.max(mist / (haze + mist + 1e-12), smooth(m, CLEAR_DAY, 1.1, read(m, "haze")))

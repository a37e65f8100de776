"""Keyframes on the waves' heights.

Nodes hold the highest and steepest waves that the keyframes reach, and take a loss off those. So
lengths stay put, nothing slides, and no crest folds. Each loss comes as a number and as a driver's
expression, whose variables are settings.
"""

from .gerstner import Gains
from .jonswap import SeaState
from .settings import WaterSettings

KEYED = (
    *("wind_speed", "choppiness", "surf", "spray"),
    *("tide_height", "tide_steepness", "wave_height", "wave_steepness"),
)
FOAM_HEIGHT = 0.7  # of the depth in which waves break


def gains(now: WaterSettings, most: WaterSettings) -> Gains:
    def ratio(name: str) -> float:
        return getattr(now, name) / getattr(most, name) if getattr(most, name) else 1

    (long, long_steepness), (short, short_steepness) = (map(ratio, each) for each in _names(most))
    return Gains(min(long * long_steepness, 1), long, min(short * short_steepness, 1), short)


def gain_expressions(most: WaterSettings) -> Gains:
    def ratio(name: str) -> str:
        text = _height_expression(most) if name == "significant_height" else name
        return f"{text} / {getattr(most, name):.9g}" if getattr(most, name) else "1"

    (long, long_steepness), (short, short_steepness) = (map(ratio, each) for each in _names(most))
    return Gains(
        f"min({long} * {long_steepness}, 1)", long, f"min({short} * {short_steepness}, 1)", short
    )


def surf_height(water: WaterSettings) -> float:
    """Without shoaling, that of the waves whose foam alone is shown."""
    return water.significant_height if water.shoaling else water.surf * FOAM_HEIGHT


def surf_height_expression(water: WaterSettings) -> str:
    return _height_expression(water) if water.shoaling else f"surf * {FOAM_HEIGHT}"


def _names(water: WaterSettings) -> list[tuple[str, str]]:
    if water.wind_speed is None:
        return [("tide_height", "tide_steepness"), ("wave_height", "wave_steepness")]
    return [("significant_height", "choppiness")] * 2


def _height_expression(water: WaterSettings) -> str:
    if water.wind_speed is None:
        return "sqrt(pow(tide_height, 2) + pow(wave_height, 2))"
    return SeaState.height_expression("wind_speed", water.fetch)

"""Land, generated or read from real elevation. Each group of settings builds on the one before."""

from typing import Any

from .ground_settings import GroundSettings
from .presets import PRESETS


def _from_format_1(values: dict[str, Any]) -> dict[str, Any]:
    """It read every colour picture as grey."""
    is_picture = str(values.get("source", "")).lower().endswith(".png")
    return values | {"source_encoding": "grey"} if is_picture else values


class TerrainSettings(GroundSettings):
    kind = "terrain"
    kind_label = "Terrain"
    icon = "RNDCURVE"
    presets = PRESETS
    migrations = {1: _from_format_1}

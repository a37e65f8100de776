"""Land, generated or read from real elevation. Each group of settings builds on the one before."""

from typing import Any

from .output_settings import OutputSettings
from .presets import PRESETS


def _from_format_1(values: dict[str, Any]) -> dict[str, Any]:
    """It read every colour picture as grey, and took no notice of a map's projection."""
    source, changes = str(values.get("source", "")).lower(), {}
    if source.endswith((".png", ".tif", ".tiff")):
        changes["source_encoding"] = "grey"
    is_guessed = source.endswith(".asc") and values.get("source_units", "auto") == "auto"
    if is_guessed or source.endswith((".tif", ".tiff")):
        changes["source_units"] = "map"
    return values | changes


class TerrainSettings(OutputSettings):
    kind = "terrain"
    kind_label = "Terrain"
    icon = "RNDCURVE"
    presets = PRESETS
    migrations = {1: _from_format_1}

"""Presets that show a landform."""

from typing import Any

LANDFORM_PRESETS: dict[str, dict[str, Any]] = {}

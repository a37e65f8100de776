"""Lengths typed with a unit, such as "8mm", "2.5 km" or "3in"."""

import re

METRES_IN = {
    "um": 1e-6,
    "µm": 1e-6,
    "mm": 0.001,
    "cm": 0.01,
    "dm": 0.1,
    "m": 1.0,
    "km": 1000.0,
    "in": 0.0254,
    '"': 0.0254,
    "ft": 0.3048,
    "'": 0.3048,
    "yd": 0.9144,
    "mi": 1609.344,
}
SPELLED_OUT = {
    "millimet(?:re|er)s?": "mm",
    "centimet(?:re|er)s?": "cm",
    "met(?:re|er)s?": "m",
    "kilomet(?:re|er)s?": "km",
    "inch(?:es)?": "in",
    "foot|feet": "ft",
    "yards?": "yd",
    "miles?": "mi",
}
UNIT = "|".join([*SPELLED_OUT, *sorted(METRES_IN, key=len, reverse=True)])
LENGTH = re.compile(rf"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*({UNIT})\s*", re.IGNORECASE)


def metres(text: str) -> float | None:
    """None for text that is not a number and its unit."""
    if not (typed := LENGTH.fullmatch(text)):
        return None
    unit = typed[2].lower()
    unit = next((short for long, short in SPELLED_OUT.items() if re.fullmatch(long, unit)), unit)
    return float(typed[1]) * METRES_IN[unit]


def attached(text: str) -> str:
    """With no space between a number and its unit, so that spaces part one length from the next."""
    return re.sub(rf"(?<=[\d.])\s+(?=(?:{UNIT})(?!\w))", "", text, flags=re.IGNORECASE)

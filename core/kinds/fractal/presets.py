"""Named fractals. The first is what the Add menu gives."""

from typing import Any

SOLID = {"size": 2, "glow": 0}
PRINT = {"size": 0.08, "output": "mesh", "keep_largest": True, "min_feature": 0.0008}

PRESETS: dict[str, dict[str, Any]] = {
    "world": {},
    "sponge": {"formula": "menger", "levels": 4, "size": 2, "glow": 0, "steps": 48},
    "mandelbox": {
        "formula": "mandelbox",
        "levels": 5,
        "size": 2,
        "glow": 0,
        "steps": 40,
        "colour": (0.85, 0.6, 0.25),
        "fine_colour": (0.03, 0.25, 0.33),
    },
    "sierpinski": {
        "formula": "sierpinski",
        "levels": 5,
        "size": 2,
        "glow": 0,
        "steps": 40,
        "colour": (0.2, 0.6, 0.8),
        "fine_colour": (0.85, 0.75, 0.5),
    },
    "mandelbulb": SOLID
    | {
        "formula": "mandelbulb",
        "levels": 5,
        "colour": (0.9, 0.72, 0.45),
        "fine_colour": (0.06, 0.015, 0.1),
        "accent": 1,
        "accent_colour": (0.75, 0.13, 0.02),
    },
    "julia_bulb": SOLID
    | {
        "formula": "mandelbulb",
        "levels": 6,
        "power": 5,
        "julia": (0.5, 0.45, -0.6),
        "colour": (0.85, 0.85, 0.7),
        "fine_colour": (0.01, 0.06, 0.2),
        "accent": 1,
        "accent_colour": (0.03, 0.5, 0.45),
    },
    "julia_box": SOLID
    | {
        "formula": "mandelbox",
        "levels": 5,
        "growth": 3.2,
        "julia": (0.3, 0.3, 0.3),
        "steps": 48,
        "colour": (0.8, 0.8, 0.78),
        "fine_colour": (0.3, 0.02, 0.03),
        "accent": 1,
    },
    "quaternion": SOLID
    | {
        "formula": "quaternion_julia",
        "levels": 9,
        "steps": 48,
        "julia": (-0.45, 0.4, 0.45),
        "colour": (0.9, 0.75, 0.6),
        "fine_colour": (0.25, 0.01, 0.08),
        "accent": 1,
        "accent_colour": (0.9, 0.2, 0.1),
    },
    "apollonian": {
        "formula": "apollonian",
        "levels": 7,
        "size": 40,
        "steps": 96,
        "glow": 0.8,
        "colour": (0.85, 0.8, 0.68),
        "fine_colour": (0.35, 0.04, 0.02),
        "accent": 1,
        "accent_colour": (0.9, 0.5, 0.08),
        "glow_colour": (0.04, 0.2, 0.3),
    },
    "kaleidoscope": SOLID
    | {
        "formula": "kaleidoscope",
        "levels": 5,
        "growth": 2.8,
        "angles": (15, 0, 0),
        "offset": (1, 1, 0),
        "steps": 48,
        "colour": (0.9, 0.85, 0.7),
        "fine_colour": (0.02, 0.03, 0.15),
        "accent": 1,
        "accent_colour": (0.05, 0.4, 0.7),
    },
    "caverns": {
        "levels": 3,
        "glow": 1.1,
        "steps": 96,
        "colour": (0.06, 0.07, 0.1),
        "fine_colour": (0.95, 0.7, 0.35),
        "accent": 1,
        "accent_colour": (0.7, 0.12, 0.02),
        "glow_colour": (0.1, 0.6, 0.85),
    },
    "printed_bulb": PRINT | {"formula": "mandelbulb", "levels": 4, "resolution": 128},
    "printed_box": PRINT | {"formula": "mandelbox", "levels": 4, "resolution": 128},
    "printed_sponge": PRINT | {"formula": "menger", "levels": 3, "size": 0.081},
}

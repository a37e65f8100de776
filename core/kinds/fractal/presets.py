"""Named fractals. The first is what the Add menu gives."""

from typing import Any

SOLID = {"size": 2, "glow": 0, "halo": 0.6}
PRINT = {"size": 0.08, "output": "mesh", "keep_largest": True, "min_feature": 0.0008}
BULB = SOLID | {
    "formula": "mandelbulb",
    "colour": (0.9, 0.72, 0.45),
    "fine_colour": (0.06, 0.015, 0.1),
    "accent": 1,
    "accent_colour": (0.75, 0.13, 0.02),
    "glow_colour": (0.1, 0.3, 0.75),
}

PRESETS: dict[str, dict[str, Any]] = {
    "world": {
        "levels": 4,
        "turn": 0,
        "lattice": 6,
        "colour": (0.66, 0.36, 0.14),
        "fine_colour": (0.1, 0.025, 0.015),
        "accent": 1,
        "accent_colour": (0.55, 0.1, 0.02),
        "glow": 0.5,
        "glow_colour": (0.06, 0.21, 0.36),
        "halo": 3,
        "view_from": (0.3, -0.6, 0.1),
        "view_to": (-0.4, 2, 0.3),
    },
    "sponge": SOLID | {"formula": "menger", "levels": 4, "steps": 48},
    "mandelbox": SOLID
    | {
        "formula": "mandelbox",
        "levels": 5,
        "steps": 40,
        "colour": (0.85, 0.6, 0.25),
        "fine_colour": (0.03, 0.25, 0.33),
        "glow_colour": (0.6, 0.2, 0.1),
    },
    "sierpinski": SOLID
    | {
        "formula": "sierpinski",
        "levels": 5,
        "steps": 40,
        "colour": (0.2, 0.6, 0.8),
        "fine_colour": (0.85, 0.75, 0.5),
        "glow_colour": (0.7, 0.15, 0.3),
    },
    "mandelbulb": BULB | {"levels": 6},
    "bulb_canyon": BULB
    | {"levels": 8, "glow": 2, "halo": 1.2}
    | {"view_from": (0.5, 0.62, 0.72), "view_to": (0.52, 0.2, 0.56)},
    "box_city": SOLID
    | {
        "formula": "mandelbox",
        "levels": 10,
        "growth": 2.3,
        "colour": (0.85, 0.75, 0.6),
        "fine_colour": (0.02, 0.03, 0.05),
        "accent": 1,
        "accent_colour": (0.9, 0.35, 0.04),
        "glow": 1.7,
        "glow_colour": (0.06, 0.2, 0.4),
        "halo": 2.5,
        "reflection": 0.25,
        "view_from": (-0.8, -0.2, 1.13),
        "view_to": (-0.54, 0.1, 0.98),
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
        "glow_colour": (0.6, 0.2, 0.06),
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
        "levels": 10,
        "steps": 48,
        "julia": (-0.45, 0.4, 0.45),
        "colour": (1, 0.7, 0.3),
        "fine_colour": (0.25, 0.01, 0.08),
        "accent": 1,
        "accent_colour": (0.9, 0.2, 0.1),
        "glow_colour": (0.2, 0.12, 0.6),
        "reflection": 0.7,
    },
    "apollonian": {
        "formula": "apollonian",
        "levels": 8,
        "size": 40,
        "steps": 96,
        "glow": 0.6,
        "colour": (0.85, 0.8, 0.68),
        "fine_colour": (0.35, 0.04, 0.02),
        "accent": 1,
        "accent_colour": (0.9, 0.5, 0.08),
        "glow_colour": (0.04, 0.2, 0.3),
        "reflection": 0.25,
    },
    "kaleidoscope": SOLID
    | {
        "formula": "kaleidoscope",
        "levels": 7,
        "growth": 2.8,
        "angles": (15, 0, 0),
        "offset": (1, 1, 0),
        "steps": 48,
        "colour": (0.9, 0.85, 0.7),
        "fine_colour": (0.02, 0.03, 0.15),
        "accent": 1,
        "accent_colour": (0.05, 0.4, 0.7),
        "glow": 1.1,
        "glow_colour": (0.55, 0.13, 0.04),
        "halo": 2.5,
        "view_from": (0.18, -1.1, 0.12),
        "view_to": (0.08, -0.6, 0.05),
    },
    "caverns": {
        "levels": 4,
        "turn": 0,
        "plane": (1, 0, 0),
        "glow": 0.8,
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

import json
import shlex
from typing import Any

from darkroom import rendered, save, screenshot, sheet

from shapewright.core.kinds.lathe.settings import MATERIALS


def held(height: float, radius: float, **knife: Any) -> dict[str, Any]:
    return {"path": [(0, height, radius), (1, height, radius)], **knife}


def carved(strokes: list[dict[str, Any]]) -> str:
    block = "--material metal --radius 0.05 --length 0.16 --rings 320 --segments 256"
    return f"lathe {block} --strokes {shlex.quote(json.dumps(strokes))}"


def make() -> None:
    presets = ("vase", "goblet", "bowl", "pawn", "top", "twisted_vase")
    save(
        "lathe-templates",
        sheet([rendered(f"lathe --preset {name}", (300, 340)) for name in presets], 3),
    )

    lines = [held(0.104 + step, 0.0585, tool="pointed", width=0.005) for step in (-0.007, 0, 0.007)]
    vase = f"lathe --template vase --strokes {shlex.quote(json.dumps(lines))}"
    tiles = [rendered(f"{vase} --material {each.name}", (260, 420), 24) for each in MATERIALS]
    save("lathe-materials", sheet(tiles, 4))

    knives = [
        held(height, 0.036, tool=tool, width=0.028)
        for height, tool in ((0.125, "pointed"), (0.08, "round"), (0.035, "flat"))
    ]
    jabs = [
        {
            "path": [(0, z, 0.05), (0.03, z, 0.04), (0.06, z, 0.05)],
            "angle": 260,
            "tool": tool,
            "width": 0.028,
        }
        for z, tool in ((0.125, "pointed"), (0.08, "round"), (0.035, "flat"))
    ]
    spiral = [{"path": [(0, -0.02, 0.043), (2, 0.18, 0.043)], "width": 0.024}]
    sanded = [*spiral, {"path": [(0, 0.16, 0), (4, 0.1, 0)], "tool": "sand", "width": 0.05}]
    cuts = [rendered(carved(strokes), (260, 340)) for strokes in (knives, jabs, spiral, sanded)]
    save("lathe-cuts", sheet(cuts, 4))

    # The window test takes this one when GRAIN=1 is set.
    save("lathe-carving", screenshot("lathe-grain").crop((0, 80, 1150, 810)))

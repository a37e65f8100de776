"""The game's pictures are screenshots from tests/installed/test_explorer_window.py."""

from darkroom import rendered, save, screenshot, sheet

VIEWPORT = (4, 30, 1152, 808)
BOTH_EYES = (0, 0, 960, 540)


def make() -> None:
    views = {
        name: screenshot(f"explorer-{name}").crop(VIEWPORT)
        for name in ("flight", "tutorial", "portal")
    }
    save("explorer", views.pop("flight"))
    save("explorer-stages", sheet([view.resize((620, 420)) for view in views.values()], 2))
    series = [screenshot(f"explorer-{name}").crop(VIEWPORT) for name in ("boost", "kaleidoscope")]
    save("explorer-series", sheet([view.resize((620, 420)) for view in series], 2))
    save("explorer-vr", screenshot("explorer_vr-flight").crop(BOTH_EYES))
    save("explorer-map", rendered("explorer --coins 14 --asteroids 0", (720, 450)))

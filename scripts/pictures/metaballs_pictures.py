from darkroom import rendered, save, screenshot, sheet


def make() -> None:
    presets = ("splash", "swirl", "puddle", "radial")
    save("metaballs", sheet([rendered(f"metaballs --preset {name}") for name in presets], 2))
    views = (screenshot(f"handles_editing-{name}") for name in ("points-edit", "balls-handle"))
    save("handles", sheet([view.crop((380, 80, 1150, 720)) for view in views], 2))

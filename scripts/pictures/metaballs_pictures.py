from darkroom import rendered, save, screenshot, sheet


def make() -> None:
    presets = ("splash", "swirl", "puddle", "radial")
    save("metaballs", sheet([rendered(f"metaballs --preset {name}") for name in presets], 2))
    save("creature", rendered("metaballs --preset creature", (560, 400)))
    save("handles", screenshot("handles_editing-balls-handle").crop((380, 80, 1150, 800)))

from darkroom import rendered, save, sheet


def make() -> None:
    presets = ("tendril", "streamer", "ring")
    save("bezier", sheet([rendered(f"bezier --preset {name}", (400, 360)) for name in presets], 3))
    save("bezier-lesson", rendered("bezier --preset lesson", (900, 440)))

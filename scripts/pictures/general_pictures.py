from darkroom import rendered, save, screenshot, sheet

import shapewright as sw


def make() -> None:
    save("gallery", rendered("run examples/gallery.toml", (1400, 700), 24))
    sheets = [rendered(f"sheet --preset {name}", (320, 220), 6) for name in sw.Sheet.presets]
    save("sheet", sheet(sheets, 3))
    save("panel", screenshot("sidebar-gallery"))
    save("export", screenshot("sidebar-export").crop((700, 0, 1400, 330)))

"""Draw the Cover section, paint a clearing, choose textures and stand at a forest's edge."""

import os
from importlib import import_module

import bpy
import numpy as np


class Opened:
    """A layout whose sections of cover start open, wherever in the sidebar they lie."""

    def __init__(self, layout):
        self.layout = layout

    def panel(self, name, default_closed):
        is_cover = name.endswith(("Cover", "models", "layers"))
        return self.layout.panel(name, default_closed=default_closed and not is_cover)


def start_open(module, name):
    draw = getattr(module, name)
    setattr(module, name, lambda layout, *rest: draw(Opened(layout), *rest))


def trees_near(place):
    cover = next(each for each in bpy.data.objects["Terrain"].children if "Cover" in each.name).data
    places = np.array([each.co[:2] for each in cover.vertices])
    is_tree = np.array([each.value for each in cover.attributes["species"].data]) < 3
    return (is_tree & (np.hypot(*(places - place).T) < 12)).sum()


def play(window, sw):
    own_assets = import_module(f"{sw.__name__}.addon.kinds.terrain.own_assets")
    start_open(import_module(f"{sw.__name__}.addon.ui.panels"), "draw_sections")
    start_open(own_assets, "draw_models")
    start_open(own_assets, "draw_layers")
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.data.objects["Camera"].location.z = 500  # the viewport shows every plant near it
    preferences = bpy.context.preferences
    preferences.system.viewport_aa, preferences.view.ui_scale = "OFF", 0.7
    preferences.view.filebrowser_display_type = "SCREEN"
    settings = {"resolution": 65, "size": 400, "viewport_limit": 50, "grass_distance": 8}
    yield from window.invoke(bpy.ops.shapewright.add_terrain, preset="hills", **settings)
    with window.in_view():
        bpy.ops.view3d.view_axis(type="TOP")
    yield from window.wait(0.2)

    wood = max(((x, y) for x in (-100, 0, 100) for y in (-100, 0, 100)), key=trees_near)
    before = trees_near(wood)
    yield from window.invoke(bpy.ops.shapewright.paint_mask, mask="forest_paint")
    yield from window.move(*window.on_screen((*wood, 0)))
    for _ in range(2):  # the brush is soft
        yield from window.press("LEFTMOUSE", ctrl=True)
    yield from window.press("RET")
    assert trees_near(wood) == 0 < before, (trees_near(wood), before)
    yield from window.press("Z", ctrl=True)
    assert trees_near(wood) == before

    bpy.data.images.new("Moss", 4, 4).save(filepath="moss_Color.png")
    yield from window.invoke(bpy.ops.shapewright.ground_textures, layer="soil")
    yield from window.until(lambda: window.window.screen.areas[0].type == "FILE_BROWSER")
    browser = window.window.screen.areas[0]
    browser.spaces.active.params.directory = os.getcwdb()
    with bpy.context.temp_override(window=window.window, area=browser):
        bpy.ops.file.execute()
    land = bpy.data.objects["Terrain"]
    yield from window.until(lambda: own_assets.layer_materials(land).keys() == {"soil"}, 20)
    yield from window.move(*window.in_sidebar(0.5, 300))
    yield from window.press("PAGE_DOWN")
    yield from window.screenshot("panel")

    yield from window.invoke(bpy.ops.shapewright.view_terrain, view="forest_edge")
    eye = bpy.context.scene.camera.location
    assert 1 < eye.z - land.ray_cast(eye, (0, 0, -1))[1].z < 3
    assert window.region().data.view_perspective == "CAMERA"

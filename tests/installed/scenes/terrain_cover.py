"""Draw the Cover section, paint a clearing, choose a biome, models and textures, and stand at a
forest's edge.
"""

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


def hover_over(window, name):
    """Find a field by hovering down the sidebar, a page at a time."""
    for _ in range(4):
        for down in range(10, window.region("UI").height, 12):
            yield from window.move(*window.in_sidebar(0.62, down))
            bpy.context.window_manager.clipboard = ""
            yield from window.press("C", ctrl=True, shift=True)  # copies the field's data path
            if bpy.context.window_manager.clipboard.endswith(f".{name}"):
                return
        yield from window.move(*window.in_sidebar(0.03, 300))
        yield from window.press("PAGE_DOWN")
    raise AssertionError(f"The sidebar shows no {name}")


def models_shown():
    found = bpy.context.evaluated_depsgraph_get().object_instances
    return {each.object.data.name.split()[0] for each in found if each.is_instance}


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

    assert "Broadleaves" in models_shown()
    yield from hover_over(window, "biome")
    yield from window.press("LEFTMOUSE")
    yield from window.press("A")  # the menu's key for Alpine
    yield from window.until(lambda: "Broadleaves" not in models_shown(), 30)
    assert sw.settings(bpy.data.objects["Terrain"]).biome == "alpine"
    assert "Conifers" in models_shown()

    pine = bpy.data.objects.new("Pine", bpy.data.meshes.new("Pine"))
    bpy.data.collections.new("Pines").objects.link(pine)
    bpy.ops.ed.undo_push()
    yield from hover_over(window, "conifers_collection")
    yield from window.press("LEFTMOUSE")
    yield from window.type("Pines")
    yield from window.until(lambda: "Pine" in models_shown(), 20)
    assert "Conifers" not in models_shown()
    yield from window.move(*window.on_screen((0, 0, 0)))
    yield from window.press("Z", ctrl=True)
    assert "Conifers" in models_shown() and "Pine" not in models_shown()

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

from importlib import import_module

import bpy
import numpy as np
from mathutils import Euler


def play(window, sw):
    viewport = import_module(f"{sw.__name__}.addon.kinds.fractal.viewport")
    view = window.region().data
    bpy.context.preferences.system.viewport_aa = "OFF"

    def marched_size():
        (state,) = viewport.views.values()
        return next(iter(state.canvases.values())).size

    def is_sharp():
        return viewport.views and marched_size()[0] == window.region().width

    # The first click leaves the view in the open, with the startup cube before it.
    yield from window.invoke(bpy.ops.shapewright.add_fractal, preset="world")
    world = bpy.context.object
    assert sw.settings(world).distance(view.view_matrix.inverted().translation) > 5
    yield from window.until(is_sharp)
    yield from window.screenshot("world")

    # A software renderer is slow enough that a moving view must be coarse. It sharpens unasked.
    for _ in range(3):
        view.view_rotation = Euler((0, 0, 0.05)).to_quaternion() @ view.view_rotation
        window.area.tag_redraw()
        yield
    assert not is_sharp()
    yield from window.until(is_sharp)

    sw.update(world, **sw.Fractal.preset("sponge").values())
    sw.add(sw.Fractal.preset("sierpinski"), location=(0, 2.6, 0))
    sw.add(sw.Fractal.preset("mandelbox"), location=(0, -2.6, 0))
    bpy.data.objects["Cube"].scale = (0.25, 4.2, 0.25)
    view.view_rotation, view.view_distance = Euler((1.2, 0, 1.25)).to_quaternion(), 9
    view.view_location = (0, 0.7, 0)
    yield from window.wait(0.1)
    yield from window.until(is_sharp)
    assert len(next(iter(viewport.views.values())).canvases) == 3
    yield from window.screenshot("solids")

    # As on Metal before Blender 4.5, where no fragment shader of ours can write depth.
    versions = import_module(f"{sw.__name__}.addon.versions")
    versions.can_write_depth = lambda: False
    yield from window.screenshot("solids-by-vertex")
    plain, by_vertex = (np.fromfile(f"solids{each}.xwd", np.uint8) for each in ("", "-by-vertex"))
    assert np.mean(np.abs(plain.astype(int) - by_vertex) > 8) < 0.005

    area = window.area
    area.ui_type = "ShaderNodeTree"
    yield
    region = next(each for each in area.regions if each.type == "WINDOW")
    with bpy.context.temp_override(window=window.window, area=area, region=region):
        bpy.ops.shapewright.add_field_node("INVOKE_DEFAULT", piece="torus")
        assert area.spaces.active.edit_tree.nodes.active.node_tree.name == "Field Torus"
        bpy.ops.node.view_all()
        yield from window.move(region.x + 300, region.y + 500)
        bpy.ops.wm.call_menu(name="SHAPEWRIGHT_MT_fields")
    yield from window.wait(0.3)
    area.ui_type = "VIEW_3D"

    sw.unregister()
    assert not viewport.views

"""Check a goblet in the Print panel. The result lasts until the object changes."""

from importlib import import_module

import bpy


def play(window, sw):
    panel = import_module(f"{sw.__name__}.addon.ui.print_panel")
    yield from window.invoke(bpy.ops.shapewright.add_lathe, preset="goblet")
    # A script cannot open a panel, so this one is registered again, open and in view.
    bpy.utils.unregister_class(panel.SHAPEWRIGHT_PT_print)
    panel.SHAPEWRIGHT_PT_print.bl_options, panel.SHAPEWRIGHT_PT_print.bl_order = set(), 0
    panel.SHAPEWRIGHT_PT_print.bl_idname = "SHAPEWRIGHT_PT_print_open"
    bpy.utils.register_class(panel.SHAPEWRIGHT_PT_print)
    yield from window.invoke(bpy.ops.shapewright.check_print)
    yield from window.screenshot("checked")
    assert panel.current(bpy.context).report["overhang_area"] > 0
    bpy.context.view_layer.objects.active.shapewright.lathe.wall = 0.003
    yield from window.until(lambda: panel.current(bpy.context) is None)

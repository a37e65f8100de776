"""Add the kinds and edit them in the sidebar, then undo, cancel, save and reopen."""

import os
from importlib import import_module

import bpy
import numpy as np


def play(window, sw):
    kinds = import_module(f"{sw.__name__}.core.kinds.registry").KINDS
    jobs = import_module(f"{sw.__name__}.addon.live.jobs")
    names = []

    def matches(name):
        obj = bpy.data.objects[name]
        points = np.empty((len(obj.data.vertices), 3), np.float32)
        obj.data.vertices.foreach_get("co", points.ravel())
        return np.array_equal(points, sw.settings(obj).mesh().positions)

    def settled():
        yield from window.until(lambda: not jobs.running)

    for name, (setting, text) in EDITS.items():
        preset = next(iter(kinds[name].presets))
        space = window.area.spaces.active
        for _ in window.invoke(getattr(bpy.ops.shapewright, f"add_{name}"), preset=preset):
            space.shading.type = "SOLID"  # in software, Material Preview compiles for minutes
            yield
        obj = bpy.context.view_layer.objects.active
        names.append(obj.name)
        before = sw.settings(obj)
        assert before.kind == name
        yield from window.screenshot(name)

        space.show_object_viewport_mesh = False  # a forest takes seconds to draw after each key
        yield from window.enter(setting, text)
        yield from settled()
        after = before.replace(**{setting: float(text)})
        for history, expected in ((None, after), ({}, before), ({"shift": True}, after)):
            if history is not None:
                yield from window.press("Z", ctrl=True, **history)
            assert sw.settings(bpy.data.objects[names[-1]]) == expected
            assert matches(names[-1])
        bpy.data.objects[names[-1]].hide_set(True)
        space.show_object_viewport_mesh = True

    land = bpy.data.objects[names[0]]
    land.hide_set(False)
    before = sw.settings(land)
    land.shapewright.terrain.resolution = 4097
    assert jobs.running
    yield from window.press("ESC")
    assert not jobs.running and sw.settings(land) == before and matches(land.name)

    land.shapewright.terrain.seed = 21
    saved = {name: sw.settings(bpy.data.objects[name]) for name in names}
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("all.blend"))
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath("all.blend"))
    yield
    for name in names:
        assert sw.settings(bpy.data.objects[name]) == saved[name]
        assert matches(name)


EDITS = {
    "terrain": ("seed", "5"),
    "maze": ("columns", "7"),
    "lathe": ("radius", "0.0625"),
    "metaballs": ("threshold", "1.25"),
    "bezier": ("radius", "0.25"),
    "sheet": ("rows", "3"),
}

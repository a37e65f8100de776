"""Shape both kinds with Blender's own keys and with the Edit tool, and undo it all."""

import bpy
import numpy as np
from mathutils import Vector


def play(window, sw):
    bpy.context.preferences.system.viewport_aa = "OFF"  # drawn in software, it is slow
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    for name, rows, values in (
        ("metaballs", "balls", {"cell_size": 0.1}),
        ("bezier", "points", {}),
    ):
        yield from window.invoke(getattr(bpy.ops.shapewright, f"add_{name}"), **values)
        shape = Subject(window, sw, bpy.context.view_layer.objects.active.name, rows)
        yield from with_blenders_keys(window, shape)
        yield from with_the_edit_tool(window, shape)
        yield from duplicate(window, shape)
        bpy.data.batch_remove(list(bpy.data.objects))


class Subject:
    """Undo invalidates references, so this goes by name."""

    def __init__(self, window, sw, name, setting):
        self.window, self.sw, self.name, self.setting = window, sw, name, setting

    @property
    def obj(self):
        return bpy.data.objects[self.name]

    def rows(self):
        settings = self.sw.settings(self.obj)
        points = np.empty((len(self.obj.data.vertices), 3), np.float32)
        self.obj.data.vertices.foreach_get("co", points.ravel())
        assert np.array_equal(points, settings.mesh().positions), "the mesh is behind"
        return list(getattr(settings, self.setting))

    def settled(self):
        yield
        yield from self.window.until(lambda: not self.sw.addon.live.jobs.running)

    def pixel(self, index):
        place = getattr(self.sw.settings(self.obj), self.setting)[index][:3]
        return np.array(self.window.on_screen(self.obj.matrix_world @ Vector(place)))

    def select(self, index=None):
        handles = sorted(self.obj.children, key=lambda handle: handle.shapewright_order)
        chosen = self.obj if index is None else handles[index]
        for each in bpy.context.view_layer.objects:
            each.select_set(each == chosen)
        bpy.context.view_layer.objects.active = chosen


def with_blenders_keys(window, shape):
    states = [shape.rows()]
    shape.select(1)
    yield from window.move(window.x + 1, window.y)
    yield from window.press("G")
    yield from window.move(window.x + 40, window.y + 50)
    yield from window.move(window.x + 1, window.y)
    yield from shape.settled()
    assert shape.rows()[1] != states[0][1]  # while the handle is still held
    yield from window.press("RET")
    states.append(shape.rows())
    yield from window.screenshot(f"{shape.setting}-handle")

    yield from window.press("D", shift=True)
    yield from window.move(window.x + 50, window.y + 60)
    yield from window.press("RET")
    yield from shape.settled()
    states.append(shape.rows())
    assert states[2][:2] + states[2][3:] == states[1]

    shape.select(0)
    yield from window.press("DEL")
    yield from shape.settled()
    states.append(shape.rows())
    assert states[3] == states[2][1:]

    for keys, order in (({}, (2, 1, 0)), ({"shift": True}, (1, 2, 3))):
        for index in order:
            yield from window.press("Z", ctrl=True, **keys)
            assert shape.rows() == states[index]


def with_the_edit_tool(window, shape):
    before = shape.rows()
    for ending in ("ESC", "RET") if shape.setting == "balls" else ("RET",):
        shape.select()
        yield from window.invoke(bpy.ops.shapewright.edit_handles)
        start = shape.pixel(2)
        yield from window.move(*start + 4)
        window.event("LEFTMOUSE", "PRESS")
        yield from window.move(*start - (56, -44))
        window.event("LEFTMOUSE", "RELEASE")
        yield from shape.settled()
        assert np.abs(shape.pixel(2) - start - (-60, 40)).max() < 1.5

        spot = shape.pixel(-1) + np.array([70, -50])
        yield from window.click(*spot)
        yield from shape.settled()
        added = shape.rows()
        assert len(added) == len(before) + 1
        assert np.abs(shape.pixel(-1) - spot).max() < 1.5

        yield from window.move(*shape.pixel(0))
        for key, modifiers, expected in (("X", {}, added[1:]), ("Z", {"ctrl": True}, added)):
            yield from window.press(key, **modifiers)
            yield from shape.settled()
            assert shape.rows() == expected
        if shape.setting == "balls":
            yield from window.move(*(shape.pixel(0) + shape.pixel(3)) / 2)
            yield from window.press("LEFTMOUSE", ctrl=True)
            yield from shape.settled()
            assert shape.rows()[-1][3] < 0
        yield from window.move(*shape.pixel(2))
        yield from window.press("X")
        yield from window.move(*shape.pixel(0) - (90, 30))
        yield from shape.settled()
        if ending == "RET":
            yield from window.screenshot(f"{shape.setting}-edit")
        edited = shape.rows()
        yield from window.press(ending)
        yield from shape.settled()
        assert not window.running_tools()
        assert shape.rows() == (edited if ending == "RET" else before)
        assert len(shape.obj.children) == len(shape.rows())
    for keys, expected in (({}, before), ({"shift": True}, edited)):
        yield from window.press("Z", ctrl=True, **keys)
        assert shape.rows() == expected


def duplicate(window, shape):
    shape.select()
    yield from window.press("D", shift=True)
    yield from window.move(window.x + 200, window.y)
    yield from window.press("RET")
    copy = Subject(window, shape.sw, bpy.context.view_layer.objects.active.name, shape.setting)
    yield from window.press("Z", ctrl=True)
    yield from window.press("Z", ctrl=True, shift=True)
    assert copy.name != shape.name
    assert copy.rows() == shape.rows()
    assert len(copy.obj.children) == len(shape.obj.children)

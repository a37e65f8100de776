import bpy


def play(window, sw):
    yield from window.invoke(bpy.ops.shapewright.add_fractal)
    obj = bpy.context.object
    v = window.region().data
    v.view_location = (0, 0, 0)
    v.view_distance = 20
    yield from window.wait(2)
    yield from window.screenshot("world")
    for name in ("sponge", "mandelbox", "sierpinski"):
        sw.update(obj, **sw.Fractal.preset(name).values())
        bpy.data.objects["Cube"].scale = (0.3, 0.3, 1.4)
        v.view_distance = 6
        yield from window.wait(1.5)
        yield from window.screenshot(name)

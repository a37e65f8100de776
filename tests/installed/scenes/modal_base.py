"""A small tool of the test's own shows what the modal base gives every tool."""

from contextlib import ExitStack
from importlib import import_module

import bpy


def play(window, sw):
    modal, overlay, bindings = (
        import_module(f"{sw.__name__}.addon.{name}")
        for name in ("tools.modal", "ui.overlay", "tools.bindings")
    )
    log = []

    class Probing(modal.Session):
        def press(self, action):
            log.append(action)
            super().press(action)

        def tick(self, context, seconds):
            if "go" in self.controls.held and "held" not in log:
                log.append("held")
                self.cleanup.callback(log.append, "unwound")

        def draw_scene(self):
            overlay.lines([(0, 0, 0), (0, 0, 3)], (1, 0.5, 0, 1), width=4)

        def draw_screen(self):
            overlay.card(["A card", "of two lines"])

        def close(self, keep):
            log.append(f"closed {keep}")

    class Probe(modal.Tool):
        bl_idname, bl_label = "shapewright.probe", "Probe"
        key_map = (bindings.Binding("go", "Go", "W"), modal.KEEP, modal.DISCARD)

        def start(self, context, cleanup):
            return Probing(context, cleanup)

    sw.unregister()
    modal.register_tools(ExitStack(), Probe)
    sw.register()  # now with preferences for this tool's keys
    bpy.context.preferences.addons[sw.__name__].preferences.probe_go = "G"

    yield from window.invoke(bpy.ops.shapewright.probe)
    distance = window.region().data.view_distance
    yield from window.press("W")
    window.event("G", "PRESS")
    yield from window.until(lambda: "held" in log)
    window.event("G", "RELEASE")
    yield from window.press("WHEELUPMOUSE")
    assert window.region().data.view_distance < distance
    yield from window.screenshot("running")
    yield from window.press("RET")
    assert log == ["go", "held", "keep", "closed True", "unwound"]
    assert not window.running_tools()

    for interruption in (lambda: bpy.ops.wm.read_homefile(), sw.unregister):
        log.clear()
        yield from window.invoke(bpy.ops.shapewright.probe)
        interruption()
        yield from window.wait(0.3)
        assert log == ["closed False"]
        # Ours end when they are unregistered. The probe is not, and goes at the next event.
        yield from window.move(window.x + 5, window.y)
        yield from window.wait(0.1)
        assert not window.running_tools()

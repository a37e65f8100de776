"""Runs inside Blender: plays a scene's `play(window, sw)`, a generator, with simulated events.

Each `yield` lets Blender handle the events so far and redraw.
"""

import os
import runpy
import shutil
import sys
import time
import traceback

import addon_utils
import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d


class Window:
    def __init__(self):
        self.x = self.y = 0

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    def region(self, kind="WINDOW"):
        return next(region for region in self.area.regions if region.type == kind)

    def in_view(self):
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region())

    def running_tools(self):
        return [operator.bl_idname for operator in self.window.modal_operators]

    def on_screen(self, point):
        region = self.region()
        x, y = location_3d_to_region_2d(region, region.data, point)
        return region.x + x, region.y + y

    def event(self, kind, value, **modifiers):
        self.window.event_simulate(kind, value, x=self.x, y=self.y, **modifiers)

    def move(self, x, y):
        self.x, self.y = round(x), round(y)
        self.event("MOUSEMOVE", "NOTHING")
        yield

    def press(self, key, **modifiers):
        self.event(key, "PRESS", **modifiers)
        yield
        self.event(key, "RELEASE", **modifiers)
        yield

    def click(self, x, y):
        yield from self.move(x - 1, y)
        yield from self.move(x, y)
        yield from self.press("LEFTMOUSE")

    def type(self, text):
        for character in text:
            self.event("A", "PRESS", unicode=character)
            self.event("A", "RELEASE")
        yield from self.press("RET")

    def in_sidebar(self, across, down):
        """A place in the sidebar: a share of its width, and pixels from its top."""
        sidebar = self.region("UI")
        return sidebar.x + sidebar.width * across, sidebar.y + sidebar.height - down

    def enter(self, setting, text, opened_by="RET"):
        """Find a setting's field by hovering down the sidebar, and type a value into it."""
        sidebar = self.region("UI")
        for down in range(130, sidebar.height, 20):
            yield from self.move(*self.in_sidebar(0.62, down))
            bpy.context.window_manager.clipboard = ""
            yield from self.press("C", ctrl=True, shift=True)  # copies the field's data path
            if bpy.context.window_manager.clipboard.endswith(f".{setting}"):
                yield from self.press(opened_by)
                yield from self.type(text)
                return
        raise AssertionError(f"The sidebar shows no {setting}")

    def invoke(self, operator, **arguments):
        """Run an operator as a button would, undo step included, with the pointer in the view."""
        view = self.region()
        yield from self.move(view.x + view.width * 0.4, view.y + view.height / 2)
        with self.in_view():
            result = operator("INVOKE_DEFAULT", True, **arguments)
        yield
        return result

    def wait(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            yield

    def until(self, condition, seconds=120):
        end = time.perf_counter() + seconds
        while not condition():
            assert time.perf_counter() < end, "waited in vain"
            yield

    def screenshot(self, name, area=None):
        # Blender's own screenshots are black here, so this copies the X server's frame.
        for _ in range(3):
            (area or self.area).tag_redraw()
            yield
        shutil.copy("Xvfb_screen0", f"{name}.xwd")


def steps():
    window = Window()
    window.area.spaces.active.show_region_ui = True
    yield from window.until(lambda: window.region("UI").active_panel_category != "UNSUPPORTED")
    yield from window.wait(0.3)
    window.region("UI").active_panel_category = "Shapewright"
    window.area.tag_redraw()
    yield
    yield from runpy.run_path(sys.argv[-1])["play"](window, extension)
    print("Played to the end")


def step():
    try:
        next(script)
        return 0.02
    except StopIteration:
        status = 0
    except BaseException:
        traceback.print_exc()
        shutil.copy("Xvfb_screen0", "failure.xwd")
        status = 1
    sys.stdout.flush()
    os._exit(status)


bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.system.anisotropic_filter = "FILTER_0"  # which takes minutes in software
extension = addon_utils.enable("bl_ext.user_default.shapewright", default_set=True)
script = steps()
bpy.app.timers.register(step, first_interval=0.2, persistent=True)

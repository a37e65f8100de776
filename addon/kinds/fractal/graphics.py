"""Whether Blender can draw on a graphics card here.

Without a graphics driver Blender exits rather than raise, so another process tries first.
"""

import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache

import bpy

# Blender 4 has a graphics context only once it has rendered.
PROBE = """
import os, bpy, gpu
if hasattr(gpu, "init"):
    gpu.init()
else:
    render = bpy.context.scene.render
    render.engine, render.resolution_percentage = "BLENDER_WORKBENCH", 1
    bpy.ops.render.render()
os._exit(0 if gpu.platform.renderer_get() else 1)
"""

only_picture = ContextVar("only_picture", default=False)  # of ray-marched fractals alone


def needs_nodes() -> bool:
    """They take seconds to build, and a picture from our own shaders has no use for them."""
    return not (only_picture.get() and probe().result())


@cache
def probe() -> Future[bool]:
    """Ask early, and the answer is ready by the time that the scene is."""
    app, command = bpy.app, [sys.executable, "-c"]
    if app.binary_path:
        options = "-b --factory-startup --python-exit-code 1 --python-expr"
        command = [app.binary_path, *options.split()]
    has_window = not app.background
    return ThreadPoolExecutor(1).submit(lambda: has_window or _succeeds([*command, PROBE]))


def _succeeds(command: list[str]) -> bool:
    try:
        return not subprocess.run(command, capture_output=True, timeout=60).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False

"""The view that the proxy's screen fills: the camera's in a render, or that of Rendered shading.

Geometry nodes cannot see a viewport. So once one in Rendered shading rests, its view is put in a
property of the scene, which drivers read and which is never saved.
"""

import math
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ....core.tools.pacing import REST
from ...live import events, write_access
from ...nodes import drivers
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import keyed
from .raymarch_nodes import GEOMETRY

NO_SCREEN = "fractal_no_screen"  # a property of the scene, during a render that needs none
VIEW = "fractal_view"  # another: the values of FRAME, and then the eye's place and Euler angles
VIEW_FACES = 120_000  # at most

SCENE = {
    "kind": "camera.data.type",
    "lens": "camera.data.lens",
    "fit": "camera.data.sensor_fit",
    "sw": "camera.data.sensor_width",
    "sh": "camera.data.sensor_height",
    "scale": "camera.data.ortho_scale",
    "sx": "camera.data.shift_x",
    "sy": "camera.data.shift_y",
    "near": "camera.data.clip_start",
    "far": "camera.data.clip_end",
    "rx": "render.resolution_x",
    "ry": "render.resolution_y",
    "ax": "render.pixel_aspect_x",
    "ay": "render.pixel_aspect_y",
    "share": "render.resolution_percentage",
    "skip": f'["{NO_SCREEN}"]',
}
# The frame, one metre ahead. Blender numbers the kinds of camera perspective, orthographic and
# panoramic, and the sensor's fits automatic, horizontal and vertical.
_SPAN = "(scale if kind == 1 else (sh if fit == 2 else sw) / max(lens, 1))"
_IS_WIDE = "(fit == 1 or fit == 0 and rx * ax >= ry * ay)"
FRAME = {
    "Width": f"{_SPAN} * (1 if {_IS_WIDE} else rx * ax / (ry * ay))",
    "Height": f"{_SPAN} * (ry * ay / (rx * ax) if {_IS_WIDE} else 1)",
    "Right": f"{_SPAN} * sx",
    "Up": f"{_SPAN} * sy",
    "Columns": "rx * share / 100",
    "Rows": "ry * share / 100",
    "Near": "near",
    "Far": "far",
    "Is Parallel": "kind == 1",
    "Is Flat": "lens > 0 and kind < 2 and not skip",
}


def current(m: NodeMaths) -> Terms:
    """FRAME's values, with the Eye and its Turn."""
    outputs = dict.fromkeys(FRAME, "Float") | {"Eye": "Vector", "Turn": "Vector"}
    return m.call(formula_group("Fractal View Frame", GEOMETRY, {}, outputs, _frame))


def _frame(m: NodeMaths, _: Terms) -> Terms:
    def driven(label: str, expression: str, paths: dict[str, str]) -> Any:
        value = m.node("ShaderNodeValue", label=label)["Value"]
        words = expression.replace("(", " ").replace(")", " ").replace(",", " ").split()
        variables = {each: (None, path) for each, path in paths.items() if each in words}
        drivers.drive(value.handle, "default_value", expression, variables)
        return value

    camera = m.node("GeometryNodeInputActiveCamera")["Active Camera"]
    camera = m.node("GeometryNodeObjectInfo", {"Object": camera})
    turn = m.node("FunctionNodeRotationToEuler", {"Rotation": camera["Rotation"]})["Euler"]
    rendered = [*(driven(*each, SCENE) for each in FRAME.items()), camera["Location"], turn]
    view = [driven("View", "part", {"part": f'["{VIEW}"][{k}]'}) for k in range(len(FRAME) + 6)]
    viewed = [*view[:-6], m.vector(*view[-6:-3]), m.vector(*view[-3:])]
    in_view = m.node("GeometryNodeIsViewport")["Is Viewport"]
    return {
        name: first * (1.0 - in_view) + second * in_view
        for name, first, second in zip((*FRAME, "Eye", "Turn"), rendered, viewed, strict=True)
    }


def _view_values(area: Any) -> list[float]:
    space, region = area.spaces.active, next(each for each in area.regions if each.type == "WINDOW")
    projection, eye = space.region_3d.window_matrix, space.region_3d.view_matrix.inverted_safe()
    across, up, back = projection[:3]
    if not (across[0] and up[1]):  # it has yet to be drawn
        return []
    is_parallel = projection[3][3] != 0
    far = (back[3] - 1) / back[2] if is_parallel else back[3] / min(back[2] + 1, -1e-7)
    near = 0 if is_parallel else back[3] / (back[2] - 1)
    fineness = min(math.sqrt(VIEW_FACES / (region.width * region.height)), 1)
    return [
        *(2 / across[0], 2 / up[1], (across[2] - across[3]) / across[0], (up[2] - up[3]) / up[1]),
        *(region.width * fineness, region.height * fineness, near, far, float(is_parallel), 1.0),
        *eye.translation,
        *eye.to_euler(),
    ]


def _outdated() -> dict[Any, list[float]]:
    """The scenes whose view is not what it should be, and what it should be."""
    wanted: dict[Any, list[float]] = {}
    manager: Any = bpy.data.window_managers[0]
    for window in manager.windows:
        wanted.setdefault(window.scene, [])
        for area in (each for each in window.screen.areas if each.type == "VIEW_3D"):
            is_first = area.spaces.active.shading.type == "RENDERED" and not wanted[window.scene]
            if is_first and any(obj and keyed.is_marched(obj) for obj in window.view_layer.objects):
                wanted[window.scene] = _view_values(area)
    return {scene: view for scene, view in wanted.items() if view != list(scene.get(VIEW, ()))}


_last_seen: list[list[float]] = []


def watch() -> None:
    """Call it whenever a viewport is drawn."""
    if not bpy.app.timers.is_registered(_follow) and _outdated():
        bpy.app.timers.register(_follow)


def _follow() -> float | None:
    outdated = _outdated()
    if list(outdated.values()) != _last_seen or bpy.app.is_job_running("RENDER"):
        _last_seen[:] = outdated.values()
        return REST
    for scene, view in outdated.items():
        _store(scene, view)
    return None


@write_access.granted
def _store(scene: Any, view: list[float]) -> None:
    if view:
        scene[VIEW] = view
    elif scene.pop(VIEW, None) is None:
        return
    scene.update_tag()


@persistent
def _forget(*_: Any) -> None:
    for scene in bpy.data.scenes:
        _store(scene, [])


def register(cleanup: ExitStack) -> None:
    events.listen(cleanup, save_pre=_forget)
    cleanup.callback(events.stop_timer, _follow)
    cleanup.callback(_forget)

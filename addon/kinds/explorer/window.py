"""Borrow a window for the game, and give it back as it was."""

import math
from contextlib import ExitStack
from typing import Any

from mathutils import Quaternion

from ....core.kinds.explorer.ship import BOOST
from ...preview.viewport import SENSOR_WIDTH
from ...ui.base import override_props
from .game_scene import GameScene

# A screen shows less than a headset, so its eye sits farther back to take in the sticks.
EYE = (0, -0.36, 0)
HALF_VIEW = 0.86, 0.76  # the least that is seen to the side and above, one metre ahead
WIDENING = 0.3  # at the speed of a boost
CLIP = {"clip_start": 0.05, "clip_end": 1000}
SHADING = {
    "type": "SOLID",
    "light": "STUDIO",
    "color_type": "VERTEX",
    "show_xray": False,
    "show_shadows": False,
    "show_cavity": False,
    "show_object_outline": False,
    "use_dof": False,
}


def take_over(context: Any, cleanup: ExitStack, stage: GameScene, view: Any) -> None:
    window, space = context.window, context.area.spaces.active
    # Changing the scene changes these too, so they are put back last.
    override_props(cleanup, view, view_perspective="PERSP", use_clip_planes=False)
    override_props(cleanup, space, camera=space.camera, lock_object=None, lock_cursor=False)
    cleanup.callback(setattr, window, "view_layer", window.view_layer)
    override_props(cleanup, window, scene=stage.scene)

    ahead = Quaternion((1, 0, 0), math.pi / 2)
    override_props(cleanup, view, view_location=EYE, view_rotation=ahead, view_distance=0)
    override_props(cleanup, space, lens=space.lens, show_object_viewport_mesh=True, **CLIP)
    override_props(cleanup, space, show_gizmo=False, use_local_collections=False)
    override_props(cleanup, space, show_region_ui=False, show_region_toolbar=False)
    override_props(cleanup, space, show_region_tool_header=False, show_region_header=False)
    override_props(cleanup, space.overlay, show_overlays=False)
    override_props(cleanup, space.shading, **SHADING)
    show_in_local_view(space, stage)
    window.cursor_modal_set("NONE")
    cleanup.callback(window.cursor_modal_restore)


def show_in_local_view(space: Any, stage: GameScene) -> None:
    if space.local_view:
        stage.scene.view_layers[0].update()
        for obj in stage.scene.objects:
            obj.local_view_set(space, True)


def fit_lens(space: Any, region: Any, speed: float) -> None:
    """Keep the cockpit in view, whatever the shape of the viewport. Speed widens the view."""
    sides = region.width, region.height
    half_view = max(half * max(sides) / side for half, side in zip(HALF_VIEW, sides, strict=True))
    half_view *= 1 + WIDENING * (speed / BOOST) ** 2
    if not math.isclose(space.lens, lens := SENSOR_WIDTH / 2 / half_view, rel_tol=1e-4):
        space.lens = lens

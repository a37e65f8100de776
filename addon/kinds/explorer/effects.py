"""What the game draws with shaders: the fractal, its sky, the portal and the flashes.

All of it is in the ship's space, and none of it touches `bpy.context`, which a headset's draw
handler lacks.
"""

import math
from functools import cache
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ....core.arrays import Floats
from ....core.geometry import quaternion
from ....core.kinds.explorer.game import ENDING_SECONDS, WRECK_SECONDS, Game, Phase
from ....core.kinds.explorer.level import PORTAL_RADIUS
from ....core.kinds.fractal.kind import Fractal
from ...ui import overlay
from ...ui.raymarch.gpu_raymarch import PacedView, gpu_state
from ...ui.shaders import compile_shader

OPENING_SECONDS = 1.2
WARP_DISTANCE, WARP_RADIUS = 2.0, 7.0  # of the swirl that fills the canopy in the ending

PORTAL_VERTEX = """
void main()
{
    place = corner;
    gl_Position = to_clip * vec4(corner.x, 0.0, corner.y, 1.0);
}
"""
# Two sets of spiral arms wind down a tunnel, whose depth is the logarithm of the radius.
PORTAL_FRAGMENT = """
void main()
{
    float radius = max(length(place), 1e-4);
    if (radius > 1.0) discard;
    float angle = atan(place.y, place.x), depth = -log(radius);
    float arms = 0.5 + 0.5 * sin(3.0 * angle + 7.0 * depth + 3.0 * seconds);
    float wisps = 0.5 + 0.5 * sin(8.0 * angle + 11.0 * depth + 5.0 * seconds
                                  + 1.5 * sin(5.0 * depth + 2.0 * angle + seconds));
    vec3 colour = mix(vec3(0.015, 0.0, 0.09), vec3(0.36, 0.04, 0.85), arms * arms);
    colour += vec3(0.05, 0.7, 1.0) * pow(wisps, 5.0) * (0.15 + 0.85 * arms);
    colour += vec3(0.9, 0.9, 1.0) * exp(-radius * focus);
    colour += vec3(0.3, 0.7, 1.0) * pow(radius, 18.0);
    result = vec4(min(colour, 1.0), opacity);
}
"""
SKY_VERTEX = """
void main()
{
    vec4 far = from_clip * vec4(corner, 1.0, 1.0);
    heading = far.xyz / far.w;
    gl_Position = vec4(corner, 0.999999, 1.0);
}
"""
# The haze lies along the horizon. Above it are stars, one in every few cells of a grid.
SKY_FRAGMENT = """
void main()
{
    vec3 way = normalize(heading), cell = floor(way * 70.0);
    float roll = fract(sin(dot(cell, vec3(12.99, 78.23, 37.72))) * 4375.85);
    float star = step(0.93, roll) * (1.0 - smoothstep(0.0, 0.2, length(way * 70.0 - cell - 0.5)));
    float clear = smoothstep(0.0, 0.8, abs(way.z));
    result = vec4(haze * (1.0 - 0.9 * clear) + star * clear, 1.0);
}
"""
CORNERS = [(-1, -1), (1, -1), (-1, 1), (1, 1)]


class Scenery:
    """The viewport's marcher, at one pace for the window and at another for the two eyes."""

    def __init__(self) -> None:
        # A ship at rest never quite stops, and rounding lets its picture sharpen.
        self.views = {is_eye: PacedView(1 + is_eye, decimals=3) for is_eye in (False, True)}

    def draw(self, game: Game, to_ship: Floats, is_eye: bool) -> None:
        position, _, seconds = game.shown()
        fractal = game.level.seen_from(position, seconds)
        if not fractal.is_endless:
            _draw_sky(fractal, to_ship)
        self.views[is_eye].draw({"world": (fractal, to_ship)})


def _draw_sky(fractal: Fractal, to_ship: Floats) -> None:
    shader, matrix = _sky_shader(), gpu.matrix
    turn = (matrix.get_model_view_matrix() @ Matrix(to_ship.tolist())).to_3x3().to_4x4()
    shader.bind()
    shader.uniform_float("from_clip", (matrix.get_projection_matrix() @ turn).inverted())
    shader.uniform_float("haze", fractal.glow_colour)
    with gpu_state("NONE", "LESS_EQUAL"):
        batch_for_shader(shader, "TRI_STRIP", {"corner": CORNERS}).draw(shader)


def draw_portal(game: Game, to_ship: Floats) -> None:
    level = game.level
    # In the ending the ship is in the portal, whose disc would cut through the cockpit.
    if game.is_open and game.phase is not Phase.ENDING:
        grown = min((game.clock - game.opened_at) / OPENING_SECONDS, 1)
        placement = to_ship @ quaternion.placement(level.exit, level.exit_turn)
        _swirl(placement, (PORTAL_RADIUS + 0.2) * (1 - (1 - grown) ** 3), game.clock, 7, 1)
    if game.phase is Phase.ENDING:
        age = game.phase_seconds
        ahead = quaternion.placement(
            np.array([0, WARP_DISTANCE, 0]), quaternion.from_rotvec(0, 0, 0)
        )
        _swirl(ahead, WARP_RADIUS, game.clock + age * age / 3, 40, min(0.8 + age, 1))


def draw_flash(game: Game) -> None:
    """Red for a hit and gold for a coin. A level ends by fading to black or to white."""
    age = game.phase_seconds
    tints: list[tuple[float, ...]] = [
        (1, 0.02, 0.01, 0.33 * math.exp(4 * (game.hit_at - game.clock))),
        (1, 0.7, 0.1, 0.2 * math.exp(7 * (game.coin_at - game.clock))),
    ]
    if game.phase is Phase.WRECKED:
        tints.append((0.02, 0, 0, min(1.3 * age / WRECK_SECONDS, 1)))
    elif game.phase is Phase.ENDING:
        tints.append((0.8, 0.85, 1, age + 1 - ENDING_SECONDS))
    matrix: Any = gpu.matrix
    with matrix.push_pop(), matrix.push_pop_projection():
        matrix.load_identity()
        matrix.load_projection_matrix(Matrix.Identity(4))
        for tint in tints:
            if tint[3] > 0.004:
                overlay.rectangle(-1, -1, 1, 1, tint)


def _swirl(placement: Floats, radius: float, seconds: float, focus: float, opacity: float) -> None:
    shader, matrix = _portal_shader(), gpu.matrix
    scaled = Matrix((placement @ np.diag([radius] * 3 + [1])).tolist())
    shader.bind()
    shader.uniform_float(
        "to_clip", matrix.get_projection_matrix() @ matrix.get_model_view_matrix() @ scaled
    )
    shader.uniform_float("seconds", seconds % math.tau)
    shader.uniform_float("focus", focus)
    shader.uniform_float("opacity", opacity)
    with gpu_state("ALPHA", "LESS_EQUAL"):
        batch_for_shader(shader, "TRI_STRIP", {"corner": CORNERS}).draw(shader)


@cache
def _sky_shader() -> Any:
    return compile_shader(
        SKY_VERTEX,
        SKY_FRAGMENT,
        attributes={"corner": "VEC2"},
        smooth={"heading": "VEC3"},
        constants={"from_clip": "MAT4", "haze": "VEC3"},
    )


@cache
def _portal_shader() -> Any:
    return compile_shader(
        PORTAL_VERTEX,
        PORTAL_FRAGMENT,
        attributes={"corner": "VEC2"},
        smooth={"place": "VEC2"},
        constants={"to_clip": "MAT4", "seconds": "FLOAT", "focus": "FLOAT", "opacity": "FLOAT"},
    )

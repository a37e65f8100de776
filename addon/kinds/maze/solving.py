"""The Solve tool in the viewport. It draws over the maze, and changes it only if it is kept."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from ....core.arrays import Floats
from ....core.geometry.attribute_names import MATERIAL
from ....core.geometry.mesh import Mesh
from ....core.geometry.vectors import normalized
from ....core.kinds.maze.conditions import is_flat
from ....core.kinds.maze.kind import Maze
from ....core.kinds.maze.playback import MAX_RACED, Playback, SearchResult
from ....core.kinds.maze.timeline import COLOURS, DRAWN, NEVER
from ....core.steps import Paced
from ...live import companions, editing, jobs
from ...live.live_object import LiveObject
from ...tools import modal
from ...ui import overlay
from ...ui.base import override_props
from ...ui.shaders import compile_shader
from . import bake, lanes
from .materials import FITTINGS, SOLUTION

CHOICES = ("start", "goal", "solver")
BACKDROP = (0.07, 0.07, 0.08, 1)
# A race is drawn as on paper, since only dark walls stand out beside all of the cells' colours.
RACE_FLOOR, RACE_WALL = (0.5, 0.5, 0.52), (0.004, 0.004, 0.006)
# A vertex has three steps: at which it appears, and at which it changes to each later colour.
VERTEX = """
void main() {
    gl_Position = view * vec4(place, 1.0);
    shade = vec4(colour, clock >= steps.x ? 1.0 : 0.0);
    if (clock >= steps.y) shade.rgb = clock < steps.y + 1.0 ? vec3(1.0) : VISITED;
    if (clock >= steps.z) shade.rgb = ABANDONED;
}
"""
FRAGMENT = "void main() { if (shade.a < 0.5) discard; pixel = shade; }"


class Solving(modal.Session):
    def __init__(self, context: Any, cleanup: ExitStack, is_race: bool) -> None:
        super().__init__(context, cleanup)
        self.obj = context.active_object
        jobs.catch_up([self.obj])
        editing.require_sources_unchanged(self.obj)
        # The settings that built the mesh, should hand work be holding newer ones back.
        self.built = LiveObject.of_kind(self.obj, Maze).built
        self.playback = Playback(self.built, is_race)
        self.work: Paced[None] | None = None
        self.shader = _shader()
        self.batches: list[gpu.types.GPUBatch] = []  # one for each result
        self.views: list[Matrix] = []  # of a race's lanes, as last drawn
        self.divide, self.is_race_asked = 0.0, is_race
        self._prepare()
        cleanup.callback(setattr, self.space.overlay, "show_cursor", self.space.overlay.show_cursor)
        self.space.overlay.show_cursor = False
        self.overrides = cleanup.enter_context(ExitStack())
        if baked := bake.modifier_of(self.obj):
            override_props(self.overrides, baked, show_viewport=False)
        for child in companions.of(self.obj):
            if child.visible_get():
                child.hide_set(True)
                cleanup.callback(child.hide_set, False)

    def press(self, action: str) -> None:
        super().press(action)
        before = self.playback.maze, self.playback.is_race, self.playback.rival
        self.is_race_asked = action in ("race", "rival")
        if action in ("start", "goal"):
            self.playback.click(action, *self._line_of_sight())
        else:
            self.playback.press(action)
        maze, *race = before
        if self.playback.maze is not maze or race != [self.playback.is_race, self.playback.rival]:
            self.work = None
            self._prepare()

    def _line_of_sight(self) -> tuple[Floats, Floats]:
        """Under the pointer, in the object's space."""
        if not self.views:
            origin, direction = self.pointer_ray()
            inverse = self.obj.matrix_world.inverted_safe()
            return np.array(inverse @ origin), np.array(inverse.to_3x3() @ direction)
        x, y = self.controls.pointer
        inverse = self.views[x > self.divide].inverted_safe()
        near = Vector((2 * x / self.region.width - 1, 2 * y / self.region.height - 1, -1))
        return np.array(inverse @ near), np.array(inverse)[:3, 2]

    def tick(self, context: Any, seconds: float) -> None:
        if self.playback.results:
            self.playback.tick(seconds)
        else:
            self._prepare()

    def _prepare(self) -> None:
        """Go on with the search for a slice of time."""
        self.work, self.batches = self.work or Paced(self.playback.prepare()), []
        self.work.advance(jobs.SLICE)

    def draw_scene(self) -> None:
        playback, self.views = self.playback, []
        self.batches = self.batches or [
            batch_for_shader(self.shader, "TRIS", self._content(each)) for each in playback.results
        ]
        gpu.state.depth_mask_set(True)
        if playback.is_race and playback.solid:
            # The lanes take the scene's place. A maze that is not flat turns with the view.
            gpu.state.active_framebuffer_get().clear(color=BACKDROP, depth=1.0)
            turn = self.view.view_matrix.to_3x3() @ self.obj.matrix_world.to_3x3()
            turn = Matrix.Identity(3) if is_flat(self.built) else turn
            points = playback.solid.positions
            self.views = [lanes.projection(points, turn, lane, self.region) for lane in (0, 1)]
            self.divide = sum(overlay.clear_space()[::2]) / 2
        gpu.state.depth_test_set("LESS_EQUAL")
        views = self.views or [self.view.perspective_matrix @ self.obj.matrix_world]
        for batch, view in zip(self.batches, views, strict=False):
            self.shader.bind()
            self.shader.uniform_float("view", view)
            self.shader.uniform_float("clock", playback.clock)
            batch.draw(self.shader)
        gpu.state.depth_mask_set(False)
        gpu.state.depth_test_set("NONE")

    def _content(self, result: SearchResult) -> Any:
        """The cells, the solution and a race's maze as triangles, with colours and steps."""
        playback, trace = self.playback, result.trace
        assert playback.plan
        floor, cells = playback.floor(playback.plan)
        steps = np.stack([trace.seen, trace.visited, trace.abandoned], axis=1)[cells]
        parts = [(floor, np.broadcast_to(COLOURS["Frontier"], (len(cells), 3)), steps)]
        drawn = result.step_of_drawing(_by_triangle(result.solution, DRAWN))
        parts.append(_shaded(result.solution, [each.colour for each in SOLUTION], drawn))
        if playback.is_race and playback.solid:
            palette = [RACE_FLOOR, RACE_WALL, *(each.colour for each in FITTINGS)]
            parts.append(_shaded(playback.solid, palette, 0))
        places, *each = (np.concatenate(one, dtype=np.float32) for one in zip(*parts, strict=True))
        colours, steps = (one.repeat(3, axis=0) for one in each)
        return {"place": places.reshape(-1, 3), "colour": colours, "steps": steps}

    def draw_screen(self) -> None:
        playback = self.playback
        for result, view in zip(playback.results, self.views, strict=False):
            lanes.numbers(playback, result, view, self.region)
        places = (0.12, 0.88) if playback.is_race else (0.5,)
        for result, across in zip(playback.results, places, strict=False):
            overlay.card(playback.status(result), across, up=0.88 if playback.is_race else 1)
        if not playback.results:
            overlay.card(["Searching…"], up=1)
        if self.is_race_asked and not playback.can_race:
            overlay.card([f"A race is for up to {MAX_RACED:,} cells"], up=0.5)
        lanes.legend()

    def close(self, keep: bool) -> None:
        self.overrides.close()
        chosen = {name: getattr(self.playback.maze, name) for name in CHOICES}
        changes = {name: new for name, new in chosen.items() if new != getattr(self.built, name)}
        if keep and changes:
            editing.update(self.obj, changes)


def _by_triangle(mesh: Mesh, layer: str) -> Floats:
    sizes = np.diff(mesh.topology.face_starts(), append=len(mesh.topology.corner_verts()))
    return mesh.layers[layer].values().repeat(sizes - 2)


def _shaded(
    mesh: Mesh, palette: Sequence[tuple[float, ...]], appears: Floats | float
) -> tuple[Floats, Floats, Floats]:
    """Its triangles, their colours with enough shading to show their shape, and their steps."""
    triangles = mesh.positions[mesh.triangles()]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    light = 0.55 + normalized(normals.astype(float)) @ np.array([0.1, -0.05, 0.45])
    colours = np.array(palette)[_by_triangle(mesh, MATERIAL)]
    steps = np.full((len(triangles), 3), NEVER, np.float32)
    steps[:, 0] = appears
    return triangles, colours * light[:, None], steps


def _shader() -> Any:
    return compile_shader(
        VERTEX,
        FRAGMENT,
        attributes=dict.fromkeys(("place", "colour", "steps"), "VEC3"),
        flat={"shade": "VEC4"},
        constants={"view": "MAT4", "clock": "FLOAT"},
        outputs=["pixel"],
        defines={name.upper(): f"vec3{COLOURS[name]}" for name in ("Visited", "Abandoned")},
    )

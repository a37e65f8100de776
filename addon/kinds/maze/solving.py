"""The Solve tool in the viewport. It draws over the maze, and changes it only if it is kept."""

from contextlib import ExitStack
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....core.arrays import Floats
from ....core.geometry.attribute_names import MATERIAL
from ....core.geometry.vectors import normalized
from ....core.kinds.maze.kind import Maze
from ....core.kinds.maze.playback import Playback, SearchResult
from ....core.kinds.maze.timeline import COLOURS, DRAWN, NEVER
from ....core.steps import Paced
from ...live import companions, editing, jobs
from ...live.live_object import LiveObject
from ...tools import modal
from ...ui import overlay
from ...ui.shaders import compile_shader
from .materials import SOLUTION

CHOICES = ("start", "goal", "solver")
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
    def __init__(self, context: Any, cleanup: ExitStack) -> None:
        super().__init__(context, cleanup)
        self.obj = context.active_object
        jobs.catch_up([self.obj])
        editing.require_sources_unchanged(self.obj)
        # The settings that built the mesh, should hand work be holding newer ones back.
        self.built = LiveObject.of_kind(self.obj, Maze).built
        self.playback = Playback(self.built)
        self.work: Paced[None] | None = None
        self.shader = _shader()
        self.batch: gpu.types.GPUBatch | None = None
        self._prepare()
        for child in companions.of(self.obj):
            if child.visible_get():
                child.hide_set(True)
                cleanup.callback(child.hide_set, False)

    def press(self, action: str) -> None:
        super().press(action)
        before = self.playback.maze
        if action in ("start", "goal"):
            origin, direction = self.pointer_ray()
            inverse = self.obj.matrix_world.inverted_safe()
            self.playback.click(
                action, np.array(inverse @ origin), np.array(inverse.to_3x3() @ direction)
            )
        else:
            self.playback.press(action)
        if self.playback.maze is not before:
            self.work = None
            self._prepare()

    def tick(self, context: Any, seconds: float) -> None:
        if self.playback.outcome is None:
            self._prepare()
        else:
            self.playback.tick(seconds)

    def _prepare(self) -> None:
        """Go on with the search for a slice of time."""
        self.work, self.batch = self.work or Paced(self.playback.prepare()), None
        self.work.advance(jobs.SLICE)

    def draw_scene(self) -> None:
        if (outcome := self.playback.outcome) is None:
            return
        self.batch = self.batch or batch_for_shader(self.shader, "TRIS", self._content(outcome))
        self.shader.bind()
        self.shader.uniform_float("view", self.view.perspective_matrix @ self.obj.matrix_world)
        self.shader.uniform_float("clock", self.playback.clock)
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        self.batch.draw(self.shader)
        gpu.state.depth_mask_set(False)
        gpu.state.depth_test_set("NONE")

    def _content(self, outcome: SearchResult) -> Any:
        """The cells and the solution as triangles, each with a colour and its steps."""
        assert self.playback.plan
        trace, solution = outcome.trace, outcome.solution
        floor, cells = self.playback.floor(self.playback.plan)
        floor_steps = np.stack([trace.seen, trace.visited, trace.abandoned], axis=1)[cells]
        floor_colours = np.broadcast_to(np.float32(COLOURS["Frontier"]), (len(cells), 3))

        sizes = np.diff(
            solution.topology.face_starts(), append=len(solution.topology.corner_verts())
        )
        slots, drawn = (
            solution.layers[name].values().repeat(sizes - 2) for name in (MATERIAL, DRAWN)
        )
        triangles = solution.positions[solution.triangles()]
        solution_steps = np.full((len(drawn), 3), NEVER, np.float32)
        solution_steps[:, 0] = self.playback.step_of_drawing(drawn)
        colours = np.array([spec.colour for spec in SOLUTION])[slots] * _lit(triangles)
        return {
            "place": np.concatenate([floor, triangles]).reshape(-1, 3),
            "colour": np.concatenate([floor_colours, colours], dtype=np.float32).repeat(3, axis=0),
            "steps": np.concatenate([floor_steps, solution_steps], dtype=np.float32).repeat(
                3, axis=0
            ),
        }

    def draw_screen(self) -> None:
        overlay.card(self.playback.status(), up=1)

    def close(self, keep: bool) -> None:
        chosen = {name: getattr(self.playback.maze, name) for name in CHOICES}
        changes = {name: new for name, new in chosen.items() if new != getattr(self.built, name)}
        if keep and changes:
            editing.update(self.obj, changes)


def _lit(triangles: Floats) -> Floats:
    """Enough shading to make a ball look round."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return 0.65 + 0.35 * normalized(normals)[:, 2:]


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

"""March one fractal into textures, and lay those over whatever is being drawn."""

import itertools
import time
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....core.arrays import Floats
from ....core.fields.shading import PALETTE
from ....core.tools.pacing import Pace
from ... import versions
from . import glsl
from .glsl import Marched

Size = tuple[int, int]
WHOLE_VIEW = (0, 0, 1, 1)
CUBE = np.array(list(itertools.product((-1, 1), (-1, 1), (-1, 1), [1])))


def view_rows(fractal: Marched, to_view: Floats, projection: Floats, size: Size) -> bytes:
    """The shaders' uniforms. `to_view` takes the object's space to the eye's."""
    to_view = to_view @ np.diag([fractal.size / 2] * 3 + [1])
    from_view, unprojection = np.linalg.inv(to_view), np.linalg.inv(projection)
    # Columns for x, y and 1: what each adds to the place of a pixel on the near plane.
    near = unprojection @ np.array([(1, 0, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)])
    near /= near[3, 2]
    if projection[3, 3]:
        heading = np.zeros((4, 3))
        heading[2, 2] = -1
        # A parallel viewport's near plane is far behind it, where an endless world would hide all.
        if fractal.shape.formula.is_endless:
            near[2, 2] = min(near[2, 2], 0)
    else:
        heading = near * [[1], [1], [1], [0]] / -near[2, 2]
    origin, heading = (from_view @ near).T, (from_view @ heading).T
    radii = [np.max(np.linalg.norm(each[:2], axis=1) / size) for each in (origin, heading)]
    clip = projection @ to_view
    rows = (
        *origin,
        *heading,
        *clip[2:],
        *(from_view[:3, :3].T / np.abs(from_view[:3, :3]).max()),
        *fractal.operands(PALETTE).values(),
        (*fractal.glow_colour, fractal.glow),
        WHOLE_VIEW if fractal.shape.formula.is_endless else _frame(clip, size),
        (*size, *radii),
    )
    return glsl.packed([*rows, *fractal.shape.constants.values()])


def _frame(clip: Floats, size: Size) -> Any:
    """The lowest and highest corners of the cube's picture, as fractions of the view."""
    corners = CUBE @ clip.T
    if corners[:, 3].min() <= 0:  # it reaches behind the eye
        return WHOLE_VIEW
    places, margin = corners[:, :2] / corners[:, 3:] / 2 + 0.5, np.divide(2, size)
    return np.clip([places.min(axis=0) - margin, places.max(axis=0) + margin], 0, 1)


class Canvas:
    """One fractal's colours and depths, as last marched."""

    def __init__(self, size: Size) -> None:
        texture: Any = gpu.types.GPUTexture
        self.size = size
        self.cones = texture([-(-side // glsl.TILE) for side in size], format="R32F")
        self.colours = texture(size, format="RGBA16F")
        self.depths = texture(size, format="R32F")
        self.shows: tuple[Any, ...] = ()

    def march(self, fractal: Marched, rows: Any, wait: bool = False) -> None:
        """`wait` returns only once the graphics card has finished."""
        view, program = gpu.types.GPUUniformBuf(rows), glsl.Program.of(fractal.shape)
        with gpu_state():
            fill(glsl.marcher(program, glsl.CONES), view, [self.cones])
            rays = glsl.marcher(program, glsl.RAYS)
            fill(rays, view, [self.colours, self.depths], wait, cones=self.cones)

    def show(self) -> None:
        by_vertex = not versions.can_write_depth()
        shader = glsl.composite_shader(by_vertex)
        shader.bind()
        shader.uniform_sampler("colours", self.colours)
        shader.uniform_sampler("depths", self.depths)
        with gpu_state("NONE", "LESS_EQUAL", write_depth=True):
            if by_vertex:
                _row_of_quads(shader, self.size[0]).draw_instanced(
                    shader, instance_count=self.size[1]
                )
            else:
                _screen(shader).draw(shader)


class PacedView:
    """Draws fractals as coarsely as holds the frame rate while they move, and in full at rest.

    Movements that round to nothing at so many `decimals` count as rest.
    """

    def __init__(self, eyes: int = 1, decimals: int = 12) -> None:
        self.eyes, self.decimals, self.pace = eyes, decimals, Pace()
        self.canvases: dict[Hashable, Canvas] = {}
        self.drawn_at, self.is_coarse = 0.0, False

    def draw(self, placed: Mapping[Any, tuple[Marched, Floats]]) -> None:
        """Each fractal has a lasting key and its matrix. The view is that of the `gpu` state."""
        width, height = gpu.state.viewport_get()[2:]
        eye = np.array(gpu.matrix.get_model_view_matrix(), float)
        projection = np.array(gpu.matrix.get_projection_matrix(), float)
        pictures = {
            key: (
                fractal,
                ((eye @ matrix).round(self.decimals) + 0.0).tobytes(),
                projection.tobytes(),
            )
            for key, (fractal, matrix) in placed.items()
        }
        start, pixels = time.perf_counter(), width * height * self.eyes
        coarseness = self.pace.coarseness((*pictures.values(), width, height), pixels, start)
        size = max(round(width / coarseness), 1), max(round(height / coarseness), 1)

        kept = {key: canvas for key, canvas in self.canvases.items() if canvas.size == size}
        self.canvases = {key: kept.get(key) or Canvas(size) for key in placed}
        stale = [key for key in placed if self.canvases[key].shows != pictures[key]]
        is_timing = bool(stale) and self.pace.is_timing()
        for key in stale:
            (fractal, matrix), canvas = placed[key], self.canvases[key]
            canvas.march(fractal, view_rows(fractal, eye @ matrix, projection, size), is_timing)
            canvas.shows = pictures[key]
        if is_timing:
            self.pace.record(time.perf_counter() - start, size[0] * size[1])
        for canvas in self.canvases.values():
            canvas.show()
        self.drawn_at, self.is_coarse = time.perf_counter(), coarseness > 1
        if self.is_coarse:  # a slow frame is no rest
            self.pace.changed_at += self.drawn_at - start


def _row_of_quads(shader: Any, count: int) -> Any:
    """Each corner is x, y and its quad's number."""
    quad = np.float32([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)])
    corners = quad + np.arange(count, dtype=np.float32)[:, None, None] * np.float32([1, 0, 1])
    content: Any = {"corner": corners.reshape(-1, 3)}
    return batch_for_shader(shader, "TRIS", content)


def fill(shader: Any, view: Any, targets: list[Any], wait: bool = False, **samplers: Any) -> None:
    # Made anew each time, since a frame buffer belongs to one window's context.
    buffer: Any = gpu.types.GPUFrameBuffer(color_slots=targets)
    with buffer.bind():
        buffer.clear(color=(0, 0, 0, 0))
        draw_screen(shader, view, samplers)
        if wait:
            buffer.read_color(0, 0, 1, 1, 4, 0, "FLOAT")


def draw_screen(shader: Any, view: Any, samplers: Mapping[str, Any]) -> None:
    shader.bind()
    shader.uniform_block("view", view)
    for name, texture in samplers.items():
        shader.uniform_sampler(name, texture)
    _screen(shader).draw(shader)


def _screen(shader: Any) -> Any:
    return batch_for_shader(shader, "TRI_STRIP", {"corner": [(0, 0), (1, 0), (0, 1), (1, 1)]})


@contextmanager
def gpu_state(
    blend: Any = "NONE", depth_test: Any = "NONE", write_depth: bool = False
) -> Iterator[None]:
    state: Any = gpu.state
    before = state.blend_get(), state.depth_test_get(), state.depth_mask_get()
    state.blend_set(blend)
    state.depth_test_set(depth_test)
    state.depth_mask_set(write_depth)
    try:
        yield
    finally:
        state.blend_set(before[0])
        state.depth_test_set(before[1])
        state.depth_mask_set(before[2])

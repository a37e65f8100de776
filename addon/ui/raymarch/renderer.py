"""Render fractals and meshes on the graphics card, a tile at a time. It knows nothing of scenes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ....core.arrays import Floats
from ....core.fields.shading import PALETTE
from . import glsl, render_glsl
from .glsl import Marched
from .gpu_raymarch import Size, draw_screen, gpu_state

# Multiples of these, past the decimal point, spread evenly over a pixel and over the aperture.
SEQUENCE = np.array([0.7548776662, 0.5698402910, 0.4142135624, 0.6180339887])
Samplers = dict[str, Any]
Pixels = tuple[Floats, Floats]  # (pixels, 4) colours, and the first sample's depths


@dataclass(frozen=True)
class Camera:
    matrix: Floats  # rigid
    projection: int  # one of render_glsl's
    # Left, bottom, right and top: one metre ahead, or in radians for a panorama.
    frame: Sequence[float]
    size: Size
    near: float
    far: float
    aperture: float = 0  # its radius
    focus: float = 1


class Light(NamedTuple):
    """The values of render_glsl.LIGHT_ROWS."""

    place: Sequence[float]
    axis: Sequence[float]
    colour: Sequence[float]
    cone: Sequence[float] = (-3, -2)


class Triangles(NamedTuple):
    """Each array has a row for every corner."""

    positions: Floats
    normals: Floats
    colours: Floats
    matrices: list[Matrix]  # one for each instance


class Renderer:
    """The first light is the ambient one, which also brings the background and the fog."""

    def __init__(
        self,
        camera: Camera,
        fractals: Sequence[tuple[Marched, Floats]],
        meshes: Sequence[Triangles],
        lights: Sequence[Light],
    ) -> None:
        self.camera, self.lights = camera, [glsl.packed(each) for each in lights]
        self.fields = [(glsl.Program.of(each[0].shape), _field_rows(*each)) for each in fractals]
        self.meshes = [(_batch(each), each.matrices) for each in meshes]
        self.reflects = any(fractal.reflection for fractal, _ in fractals)

    def tile(self, corner: Size, size: Size, samples: int) -> Iterator[Pixels | None]:
        """It yields after each sample, and after the last one the picture."""
        direct, spare, *bounced = (
            [_texture(size, each) for each in ("RGBA32F", "RGBA16F", "RGBA16F")]
            for _ in range(2 + self.reflects)
        )
        depth_test = _texture(size, "DEPTH_COMPONENT32F")
        visibility, picture = _texture(size, "R16F"), _texture(size, "RGBA16F")
        total, depths = np.zeros((size[0] * size[1], 4), np.float32), np.empty(0)
        for sample in range(samples):
            view, to_clip = self._view(corner, size, sample)
            picture.clear(format="FLOAT", value=(0, 0, 0, 0))
            self._rasterise(view, to_clip, direct, depth_test)
            self._march(view, direct, spare, {})
            self._light(view, direct, visibility, picture, {})
            for g_buffer in bounced:
                mirrors = dict(zip(render_glsl.MIRRORS, direct, strict=True))
                _clear(g_buffer)
                self._march(view, g_buffer, spare, mirrors)
                self._light(view, g_buffer, visibility, picture, mirrors)
            colours = _read(picture)
            total += colours if np.isfinite(colours).all() else np.nan_to_num(colours)
            depths = depths if sample else _read(direct[0])[:, 3]
            yield (total / samples, depths) if sample == samples - 1 else None

    def _view(self, corner: Size, size: Size, sample: int) -> tuple[bytes, Matrix]:
        """The camera's rows, and the matrix that rasterises the same rays."""
        camera, rolls = self.camera, (SEQUENCE * sample + (0.5, 0.5, 0, 0)) % 1
        pixel = np.subtract(camera.frame[2:], camera.frame[:2]) / camera.size
        low = camera.frame[:2] + (corner + rolls[:2] - 0.5) * pixel
        angle, radius = math.tau * rolls[3], camera.aperture * math.sqrt(rolls[2])
        lens = np.array([math.cos(angle), math.sin(angle)]) * radius
        rows = (
            *camera.matrix.T,
            (*low, *pixel),
            (*lens, camera.focus, camera.projection),
            (camera.near, camera.far, sample),
        )
        shear, window = np.identity(4), np.identity(4)
        shear[:2, 2], shear[:2, 3] = -lens / camera.focus, -lens
        near, far, half = camera.near, camera.far, pixel * size / 2
        window[[0, 1], [0, 1]], window[:2, 3] = 1 / half, -low / half - 1
        project = np.identity(4)
        if camera.projection == render_glsl.ORTHOGRAPHIC:
            project[2, 2:] = np.array([2, far + near]) / (near - far)
        else:
            project[2:, 2:] = np.array([far + near, 2 * far * near]) / (near - far), (-1, 0)
        to_clip = window @ project @ shear @ np.linalg.inv(camera.matrix)
        return glsl.packed(rows), Matrix(to_clip.tolist())

    def _rasterise(self, view: bytes, to_clip: Matrix, targets: list[Any], depth_test: Any) -> None:
        _clear(targets)
        if not self.meshes:
            return
        buffer: Any = gpu.types.GPUFrameBuffer(color_slots=targets, depth_slot=depth_test)
        shader, rows = render_glsl.mesh_shader(), _uniforms(view + self.lights[0])
        with buffer.bind(), gpu_state("NONE", "LESS_EQUAL", write_depth=True):
            buffer.clear(depth=1)
            shader.bind()
            shader.uniform_block("view", rows)
            shader.uniform_float("to_clip", to_clip)
            for batch, matrices in self.meshes:
                for matrix in matrices:
                    shader.uniform_float("to_world", matrix)
                    batch.draw(shader)

    def _march(self, view: bytes, g_buffer: list[Any], spare: list[Any], mirrors: Samplers) -> None:
        """A pass cannot write what it reads, so the two G-buffers trade textures."""
        for program, rows in self.fields:
            known = dict(zip(render_glsl.G_BUFFER, g_buffer, strict=True), **_some(mirrors, 2))
            shader = render_glsl.march_shader(program, bool(mirrors))
            _pass(shader, view + self.lights[0] + rows, spare, "NONE", known)
            g_buffer[:], spare[:] = spare[:], g_buffer[:]

    def _light(
        self, view: bytes, g_buffer: list[Any], visibility: Any, picture: Any, mirrors: Samplers
    ) -> None:
        known = dict(zip(render_glsl.G_BUFFER, g_buffer, strict=True), visibility=visibility)
        surfaces = {"surfaces": g_buffer[0]} | _some(mirrors, 1)
        lighting = render_glsl.lighting_shader(bool(mirrors))
        for index, light in enumerate(self.lights):
            visibility.clear(format="FLOAT", value=(1,))
            for program, rows in self.fields:
                shader = render_glsl.visibility_shader(program, index == 0, bool(mirrors))
                _pass(shader, view + light + rows, [visibility], "MULTIPLY", surfaces)
            _pass(lighting, view + light, [picture], "ADDITIVE_PREMULT", known | mirrors)


def _some(samplers: Samplers, count: int) -> Samplers:
    """The first few, since a shader refuses a sampler that it never reads."""
    return dict(list(samplers.items())[:count])


def _clear(g_buffer: list[Any]) -> None:
    for texture, last in zip(g_buffer, (render_glsl.NOTHING, 0, 0), strict=True):
        texture.clear(format="FLOAT", value=(0, 0, 0, last))


def _field_rows(fractal: Marched, matrix: Floats) -> bytes:
    to_field = np.linalg.inv(matrix)[:3] / (fractal.size / 2)
    look = *fractal.operands(PALETTE).values(), (*fractal.glow_colour, fractal.glow)
    finish = fractal.halo, fractal.reflection
    return glsl.packed([*to_field, *look, finish, *fractal.shape.constants.values()])


def _batch(mesh: Triangles) -> Any:
    content: Any = {"position": mesh.positions, "normal": mesh.normals, "tint": mesh.colours}
    return batch_for_shader(render_glsl.mesh_shader(), "TRIS", content)


def _texture(size: Size, texture_format: Any) -> Any:
    return gpu.types.GPUTexture(size, format=texture_format)


def _uniforms(rows: Any) -> Any:
    return gpu.types.GPUUniformBuf(rows)


def _read(texture: Any) -> Floats:
    # Some versions report the buffer's strides in reverse, so it is taken in memory order.
    return np.ravel(texture.read(), "K").reshape(-1, 4)


def _pass(shader: Any, rows: bytes, targets: list[Any], blend: str, samplers: Samplers) -> None:
    buffer: Any = gpu.types.GPUFrameBuffer(color_slots=targets)
    with buffer.bind(), gpu_state(blend):
        draw_screen(shader, _uniforms(rows), samplers)

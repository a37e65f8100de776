"""Render fractals and meshes on the graphics card, a tile at a time. It knows nothing of scenes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import gpu
import numpy as np

from ....core.arrays import Floats
from ....core.fields.shading import PALETTE
from . import glsl, mesh_glsl, mesh_tables, render_glsl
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
    """The values of render_glsl.LIGHT_ROWS, and whether anything can stand in its way."""

    place: Sequence[float]
    axis: Sequence[float]
    colour: Sequence[float]
    cone: Sequence[float] = (-3, -2)
    casts_shadows: bool = True


class Renderer:
    """The first light is the ambient one, which also brings the background and the fog.

    `meshes` come from `mesh_tables.tables`.
    """

    def __init__(
        self,
        camera: Camera,
        fractals: Sequence[tuple[Marched, Floats]],
        meshes: Sequence[Floats] | None,
        lights: Sequence[Light],
    ) -> None:
        self.camera, self.lights = camera, [glsl.packed(each[:-1]) for each in lights]
        self.has_shadows = [each.casts_shadows for each in lights]
        self.fields = [(glsl.Program.of(each[0].shape), _field_rows(*each)) for each in fractals]
        self.meshes = mesh_tables.textures(meshes) if meshes else {}
        self.reflects = any(fractal.reflection for fractal, _ in fractals)

    def tile(self, corner: Size, size: Size, samples: int) -> Iterator[Pixels | None]:
        """It yields after each sample, and after the last one the picture."""
        direct, spare, *bounced = (
            [_texture(size, each) for each in ("RGBA32F", "RGBA16F", "RGBA16F")]
            for _ in range(2 + self.reflects)
        )
        visibility, picture = _texture(size, "R16F"), _texture(size, "RGBA16F")
        total, depths = np.zeros((size[0] * size[1], 4), np.float32), np.empty(0)
        for sample in range(samples):
            view = self._view(corner, size, sample)
            picture.clear(format="FLOAT", value=(0, 0, 0, 0))
            self._trace(view, direct, {})
            self._march(view, direct, spare, {})
            self._light(view, direct, visibility, picture, {})
            for g_buffer in bounced:
                mirrors = dict(zip(render_glsl.MIRRORS, direct, strict=True))
                self._trace(view, g_buffer, mirrors)
                self._march(view, g_buffer, spare, mirrors)
                self._light(view, g_buffer, visibility, picture, mirrors)
            colours = _read(picture)
            total += colours if np.isfinite(colours).all() else np.nan_to_num(colours)
            depths = depths if sample else _read(direct[0])[:, 3]
            yield (total / samples, depths) if sample == samples - 1 else None

    def _view(self, corner: Size, size: Size, sample: int) -> bytes:
        """The values of render_glsl.CAMERA_ROWS."""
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
        return glsl.packed(rows)

    def _trace(self, view: bytes, g_buffer: list[Any], mirrors: Samplers) -> None:
        if self.meshes:
            shader, known = mesh_glsl.surface_shader(bool(mirrors)), self.meshes | _some(mirrors, 2)
            _pass(shader, view + self.lights[0], g_buffer, "NONE", known)
        else:
            _clear(g_buffer)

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
        lighting = render_glsl.lighting_shader(bool(mirrors))
        for index, light in enumerate(self.lights):
            visibility.clear(format="FLOAT", value=(1,))
            if self.has_shadows[index]:
                self._shade(view + light, index == 0, g_buffer, visibility, mirrors)
            _pass(lighting, view + light, [picture], "ADDITIVE_PREMULT", known | mirrors)

    def _shade(
        self, view: bytes, is_ambient: bool, g_buffer: list[Any], visibility: Any, mirrors: Samplers
    ) -> None:
        known = {"surfaces": g_buffer[0]} | _some(mirrors, 1)
        for program, rows in self.fields:
            shader = render_glsl.visibility_shader(program, is_ambient, bool(mirrors))
            _pass(shader, view + rows, [visibility], "MULTIPLY", known)
        if self.meshes:
            shader, known["colours"] = (
                mesh_glsl.shadow_shader(is_ambient, bool(mirrors)),
                g_buffer[1],
            )
            _pass(shader, view, [visibility], "MULTIPLY", known | self.meshes)


def _some(samplers: Samplers, count: int) -> Samplers:
    """The first few, since a shader refuses a sampler that it never reads."""
    return dict(list(samplers.items())[:count])


def _clear(g_buffer: list[Any]) -> None:
    for texture, last in zip(g_buffer, (render_glsl.NOTHING, 0, 0), strict=True):
        texture.clear(format="FLOAT", value=(0, 0, 0, last))


def _field_rows(fractal: Marched, matrix: Floats) -> bytes:
    to_field = np.linalg.inv(matrix)[:3] / (fractal.size / 2)
    look = *fractal.operands(PALETTE).values(), (*fractal.glow_colour, fractal.glow)
    finish = fractal.halo, fractal.reflection, fractal.shadow_reach
    return glsl.packed([*to_field, *look, finish, *fractal.shape.constants.values()])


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

"""The viewport's shaders. The field and its shading come from the core's formulas.

A coarse pass marches one cone for each tile of pixels, as far as all of the tile's rays are sure
to be clear. The fine pass goes on from there, and stops each ray within a pixel of the surface.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from ....core.fields import shading
from ....core.fields.distance_field import REACH, DistanceField, Formula, Sample
from ....core.fields.formula import GlslMaths, Term, Value, glsl_function, is_vector
from ..shaders import compile_shader

TILE = 4  # pixels a side
# The rows of the uniform buffer, before the shape's own constants. Each is a vec4.
ROWS = (
    *("origin_x", "origin_y", "origin_0"),  # a ray's start on the near plane, from its place
    *("heading_x", "heading_y", "heading_0"),  # and its direction
    *("clip_z", "clip_w"),
    *("normal_x", "normal_y", "normal_z"),  # the view's axes, to dot with the field's normals
    *shading.PALETTE,
    "glow",
    "frame",  # the corners of the part of the view that the fractal may be in
    "pixels",  # width, height, and a pixel's radius at the ray's start and for each unit along it
)

VERTEX = "void main() {{ place = {}; gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0); }}"

RAY = f"""
#define TILE {TILE}.0
struct Ray {{ vec3 origin; vec3 direction; float start; float end; float radius; float spread; }};

Ray ray_through(vec2 pixel)
{{
    vec2 at = pixel / view.pixels.xy * 2.0 - 1.0;
    vec3 heading = (view.heading_x * at.x + view.heading_y * at.y + view.heading_0).xyz;
    Ray ray;
    ray.origin = (view.origin_x * at.x + view.origin_y * at.y + view.origin_0).xyz;
    ray.direction = normalize(heading);
    vec3 limits = span(ray.origin, ray.direction);
    ray.start = max(limits.x, 0.0);
    ray.end = limits.y;
    ray.radius = view.pixels.z;
    ray.spread = view.pixels.w / length(heading);
    return ray;
}}
"""

CONES = """
void main()
{
    Ray ray = ray_through(gl_FragCoord.xy * TILE);
    float radius = ray.radius * TILE * 1.42, spread = ray.spread * TILE * 1.42;
    float travelled = 0.0, end = farthest(ray.origin), pace = 1.0 / (1.0 + spread);
    for (int i = 0; i < 96 && travelled < end; i++) {
        float width = radius + spread * travelled;
        float gap = abs(field(ray.origin + ray.direction * travelled)) - width;
        travelled += max(gap, 0.0) * pace;
        if (gap < 0.25 * width) break;
    }
    result = vec4(travelled);
}
"""

# Lit as Solid shading is, by lamps that move with the view.
SHADE = """
void shade(Ray ray, float travelled, float side)
{
    bool missed = travelled >= ray.end;
    if (missed && !ENDLESS) discard;
    travelled = min(travelled, ray.end);
    vec3 point = ray.origin + ray.direction * travelled;
    float pixel = max(ray.radius + ray.spread * travelled, 1e-5);
    // Forward differences, since the palette samples the middle anyway.
    vec2 hop = vec2(pixel, 0.0);
    vec3 around = vec3(field(point + hop.xyy), field(point + hop.yxy), field(point + hop.yyx));
    vec3 facing = normalize(around - field(point) + 1e-15) * side;
    vec3 seen = normalize(vec3(dot(view.normal_x.xyz, facing), dot(view.normal_y.xyz, facing),
                               dot(view.normal_z.xyz, facing)));
    float open = side > 0.0 ? ambient_occlusion(point, facing) : 0.4;
    vec3 light = vec3(0.72, 0.68, 0.6) * max(dot(seen, vec3(-0.48, 0.64, 0.6)), 0.0)
               + vec3(0.1, 0.14, 0.2) * max(dot(seen, vec3(0.8, -0.36, 0.48)), 0.0)
               + vec3(0.13 + 0.12 * abs(seen.z));
    // A lamp at the eye gives flat walls a sheen.
    float sheen = 0.1 * pow(max(-dot(facing, ray.direction), 0.0), 12.0);
    vec3 lit = (palette(point) * (light + 3.0 * sheen) + 0.3 * sheen) * (0.15 + 0.85 * open);
    result = vec4(mix(lit, view.glow.rgb, missed ? 1.0 : fog(travelled, view.glow.a)), 1.0);
    float clipped = dot(view.clip_z, vec4(point, 1.0)) / dot(view.clip_w, vec4(point, 1.0));
    // What lies past the far plane is still drawn, behind all else.
    depth = vec4(clamp(0.5 + 0.5 * clipped, 1e-9, 0.9999998));
}
"""

RAYS = """
void main()
{
    Ray ray = ray_through(gl_FragCoord.xy);
    float travelled = max(ray.start, texelFetch(cones, ivec2(gl_FragCoord.xy / TILE), 0).r);
    if (!ENDLESS && travelled >= ray.end) discard;
    float gap = field(ray.origin + ray.direction * travelled);
    // From within the solid its walls are seen from behind, as a mesh's would be.
    float side = gap < 0.0 ? -1.0 : 1.0;
    travelled += gap * side;
    for (int i = 0; i < 200; i++) {
        gap = side * field(ray.origin + ray.direction * travelled);
        travelled += gap;
        if (gap < 0.5 * (ray.radius + ray.spread * travelled) || travelled >= ray.end) break;
    }
    shade(ray, travelled, side);
}
"""

BLEND = """
void main()
{
    float found = texelFetch(depths, ivec2(place * vec2(textureSize(depths, 0))), 0).r;
    if (found == 0.0) discard;
    // Colours are blended between marched pixels, by hand since Python cannot set a filter.
    ivec2 last = textureSize(colours, 0) - 1;
    vec2 between = place * vec2(last + 1) - 0.5, t = fract(between);
    ivec2 low = clamp(ivec2(floor(between)), ivec2(0), last);
    ivec2 high = min(ivec2(floor(between)) + 1, last);
    vec4 sum = mix(
        mix(texelFetch(colours, low, 0), texelFetch(colours, ivec2(high.x, low.y), 0), t.x),
        mix(texelFetch(colours, ivec2(low.x, high.y), 0), texelFetch(colours, high, 0), t.x),
        t.y);
    result = vec4(sum.rgb / sum.a, 1.0);
#ifndef DEPTH_BY_VERTEX
    gl_FragDepth = found;
#endif
}
"""
# A quad for each marched pixel, at its depth. Each instance is one row of them.
PIXEL_QUADS = """
void main()
{
    place = vec2(corner.x, corner.y + float(gl_InstanceID)) / vec2(textureSize(depths, 0));
    float found = texelFetch(depths, ivec2(int(corner.z), gl_InstanceID), 0).r;
    gl_Position = vec4(place * 2.0 - 1.0, found * 2.0 - 1.0, 1.0);
}
"""


class Marched(Protocol):
    """What the marcher needs to know of a fractal."""

    @property
    def shape(self) -> DistanceField: ...
    @property
    def size(self) -> float: ...
    @property
    def glow(self) -> float: ...
    @property
    def halo(self) -> float: ...
    @property
    def reflection(self) -> float: ...
    @property
    def shadow_reach(self) -> float: ...
    @property
    def glow_colour(self) -> tuple[float, ...]: ...
    def operands(self, names: Iterable[str]) -> dict[str, Value]: ...


class Program(NamedTuple):
    """All that decides a field's GLSL. The constants' values come in the uniform buffer."""

    formula: Formula
    levels: int
    constants: tuple[tuple[str, bool], ...]  # each one's name, and whether it is a vector

    @staticmethod
    def of(shape: DistanceField) -> Program:
        constants = tuple((name, is_vector(value)) for name, value in shape.constants.items())
        return Program(shape.formula, shape.levels, constants)


def packed(values: Iterable[Any]) -> bytes:
    """One vec4 for each value."""
    rows = [np.ravel(value) for value in values]
    table = np.zeros((len(rows), 4), np.float32)
    for row, value in zip(table, rows, strict=True):
        row[: len(value)] = value
    return table.tobytes()


@cache
def marcher(program: Program, main: str) -> Any:
    """A shader that runs `main`, with the fractal's functions and `view` to hand."""
    shades = "shade(" in main
    return compile_shader(
        VERTEX.format("mix(view.frame.xy, view.frame.zw, corner)"),
        functions(program) + RAY + SHADE * shades + main,
        attributes={"corner": "VEC2"},
        smooth={"place": "VEC2"},
        outputs=("result", "depth") if shades else ("result",),
        samplers=("cones",) if "cones" in main else (),
        blocks={"view": (*ROWS, *dict(program.constants))},
    )


@cache
def composite_shader(by_vertex: bool) -> Any:
    """A shader that lays marched colours and depths over the view."""
    return compile_shader(
        PIXEL_QUADS if by_vertex else VERTEX.format("corner"),
        BLEND,
        attributes={"corner": "VEC3" if by_vertex else "VEC2"},
        smooth={"place": "VEC2"},
        samplers=("colours", "depths"),
        defines={"DEPTH_BY_VERTEX": "1"} if by_vertex else {},
        writes_depth=not by_vertex,
    )


def functions(program: Program) -> str:
    """The field and its shading, as GLSL that reads the constants and the palette from `view`."""

    def uniform(m: GlslMaths, name: str, is_vector: bool) -> Term:
        return Term(m, f"view.{name}.{'xyz' if is_vector else 'x'}", is_vector)

    def sample(m: GlslMaths, point: Value) -> Sample:
        constants = {name: uniform(m, name, is_vector) for name, is_vector in program.constants}
        return DistanceField(program.formula, program.levels, constants).sample(m, point)

    def palette(m: GlslMaths, point: Value) -> Value:
        look = {name: uniform(m, name, name in shading.COLOURS) for name in shading.PALETTE}
        return shading.palette(m, look, sample(m, point).trap())

    def field(m: GlslMaths) -> shading.Field:
        return lambda point: m.call("field", point)

    is_endless, slope = program.formula.is_endless, program.formula.slope
    return "".join(
        [
            f"#define ENDLESS {str(is_endless).lower()}\n#define SLOPE {float(slope)}\n",
            glsl_function("field", lambda m, point: sample(m, point).distance, point="vec3"),
            glsl_function(
                "span",
                lambda m, *ray: m.vector(*shading.span(m, ray[0], ray[1], is_endless), 0.0),
                origin="vec3",
                direction="vec3",
            ),
            glsl_function(
                "farthest",
                lambda m, origin: REACH if is_endless else m.length(origin) + 2.0,
                origin="vec3",
            ),
            glsl_function(
                "normal",
                lambda m, point, spread: shading.normal(m, field(m), point, spread),
                point="vec3",
                spread="float",
            ),
            glsl_function(
                "ambient_occlusion",
                lambda m, point, facing: shading.ambient_occlusion(
                    m, field(m), point, facing, slope
                ),
                point="vec3",
                facing="vec3",
            ),
            glsl_function("palette", palette, point="vec3"),
            glsl_function("fog", shading.fog, travelled="float", glow="float"),
        ]
    )

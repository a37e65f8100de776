"""The shaders of a full render, which is deferred: surfaces first, and then one light at a time.

Meshes are traced into a G-buffer, and each fractal replaces the pixels in which it is nearer.
For each light all of them then darken a visibility map, so that they shade one another.
Reflections are the same again, along rays that bounce off the first G-buffer.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from ....core.fields import shading
from ..shaders import compile_shader
from . import glsl

PERSPECTIVE, ORTHOGRAPHIC, PANORAMA = range(3)
AMBIENT, SUN, POINT, AREA = range(4)
NOTHING = 1e10  # the depth of a pixel that shows no surface, as Blender's own engines give it

# The rows of the uniform buffer, each a vec4.
CAMERA_ROWS = (
    *("eye_x", "eye_y", "eye_z", "eye_0"),  # the columns of the camera's matrix
    "frame",  # the place of the tile's corner, and a pixel's size, one metre ahead or in radians
    "lens",  # the place on the aperture, the distance in focus and the projection
    "clip",  # near, far and the sample's number
)
LIGHT_ROWS = (
    "light_place",  # and its type
    "light_axis",  # the way that it shines, and its radius or a sun's tangent; or the background
    "light_colour",  # and for the world, whether it shows behind the surfaces
    "light_cone",  # the cosines at which a spot's edge starts and ends
)
FIELD_ROWS = ("to_field_x", "to_field_y", "to_field_z", *shading.PALETTE, "glow", "finish")
G_BUFFER = ("surfaces", "colours", "fogs")  # normal and depth; albedo; premultiplied fog
# An albedo's fourth part is 1 more than a fractal's reflection. On a mesh it is 0 or less: minus
# the height from which its shadow rays start.
MIRRORS = tuple(f"mirror_{each}" for each in G_BUFFER)

SCREEN = "void main() { gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0); }"

COMMON = f"""
#define NOTHING {NOTHING}
#define PI 3.14159265
#define HERE(map) texelFetch(map, ivec2(gl_FragCoord.xy), 0)
// Depths count in lengths of the heading. A pixel is `width + spread * depth` metres wide.
struct Ray {{ vec3 origin; vec3 heading; float width; float spread; }};

Ray camera_ray()
{{
    vec2 at = view.frame.xy + gl_FragCoord.xy * view.frame.zw;
    vec3 origin = vec3(view.lens.xy, 0.0), heading = vec3(at - view.lens.xy / view.lens.z, -1.0);
    Ray ray;
    ray.width = 0.0;
    ray.spread = abs(view.frame.w);
    if (view.lens.w == {ORTHOGRAPHIC}.0) {{
        origin = vec3(at, 0.0);
        heading = vec3(0.0, 0.0, -1.0);
        ray.width = ray.spread;
        ray.spread = 0.0;
    }}
    if (view.lens.w == {PANORAMA}.0) {{
        heading = vec3(sin(at.x) * cos(at.y), sin(at.y), -cos(at.x) * cos(at.y));
    }}
    mat3 axes = mat3(view.eye_x.xyz, view.eye_y.xyz, view.eye_z.xyz);
    ray.origin = view.eye_0.xyz + axes * origin;
    ray.heading = axes * heading;
    return ray;
}}

Ray view_ray()
{{
    Ray ray = camera_ray();
#ifdef BOUNCED
    vec4 mirror = HERE(mirror_surfaces);
    ray.width += ray.spread * mirror.w;
    ray.origin += ray.heading * mirror.w;
    ray.heading = reflect(ray.heading, mirror.xyz);
    // It starts a pixel clear of the mirror, as far as it can by going on along its own line.
    float rise = dot(ray.heading, mirror.xyz), ahead = 1.0 / max(rise, 0.25);
    ray.origin += (ray.heading * ahead + mirror.xyz * (1.0 - rise * ahead)) * ray.width;
#endif
    return ray;
}}

// The step to the light: for a sun, of one metre.
vec3 to_light(vec3 place)
{{
    return view.light_place.w == {SUN}.0 ? -view.light_axis.xyz : view.light_place.xyz - place;
}}
"""

FIELD_SPACE = """
vec3 to_field(vec3 place, float w)
{
    vec4 whole = vec4(place, w);
    return vec3(dot(view.to_field_x, whole), dot(view.to_field_y, whole),
                dot(view.to_field_z, whole));
}
"""

# Sphere tracing, which stops within a fraction of a pixel: the nearer the eye, the finer.
MARCH = """
#define HALO_BALL 2.6
void main()
{
    surface = HERE(surfaces);
    colour = HERE(colours);
    mist = HERE(fogs);
    Ray ray = view_ray();
    vec3 origin = to_field(ray.origin, 1.0), direction = to_field(ray.heading, 0.0);
    float scale = length(direction);
    direction /= scale;
    vec3 limits = span(origin, direction);
    float near = view.clip.x * scale, side = 0.0, halo = ENDLESS ? 0.0 : view.finish.x;
#ifdef BOUNCED
    near = 0.0;
    side = 1.0;
    if (HERE(mirror_colours).a <= 1.0) limits.y = 0.0;
#endif
    // A halo needs the ray's nearest approach, which may lie outside the cube.
    float middle = -dot(origin, direction), nearest = 9.0;
    float reach = sqrt(max(HALO_BALL * HALO_BALL + middle * middle - dot(origin, origin), 0.0));
    if (halo > 0.0 && limits.y != 0.0) limits.xy = vec2(middle - reach, middle + reach);
    float travelled = max(limits.x, near);
    float end = min(limits.y, min(surface.w, view.clip.y) * scale);
    float width = ray.width * scale, spread = ray.spread / length(ray.heading);
    for (int i = 0; i < 400 && travelled < end; i++) {
        float gap = field(origin + direction * travelled);
        if (side == 0.0) side = gap < 0.0 ? -1.0 : 1.0;
        travelled += gap * side;
        nearest = min(nearest, abs(gap) / SLOPE);
        if (gap * side < 0.3 * SLOPE * (width + spread * travelled)) break;
    }
    // An endless world's halo is overhead, and leaves the depths dark.
    vec3 glow = view.glow.rgb * exp2(ENDLESS ? view.finish.x * normalize(ray.heading).z : 0.0);
    if (travelled < end) {
        vec3 point = origin + direction * travelled;
        vec3 facing = normal(point, max(0.4 * (width + spread * travelled), 2e-6)) * side;
        facing = mat3(view.to_field_x.xyz, view.to_field_y.xyz, view.to_field_z.xyz) * facing;
        surface = vec4(normalize(facing), travelled / scale);
        colour = vec4(palette(point), 1.0 + view.finish.y);
        mist = vec4(glow, 1.0) * fog(travelled, view.glow.a);
    } else if (ENDLESS) {
        float lost = surface.w < NOTHING ? fog(surface.w * scale, view.glow.a) : 1.0;
        mist = vec4(glow, 1.0) * lost;
    } else {
        float shine = 0.6 * exp(-30.0 * nearest) + 0.4 * exp(-5.0 * nearest);
        shine *= halo * reach / HALO_BALL;
        mist = mist * max(1.0 - shine, 0.0) + vec4(view.glow.rgb * shine, min(shine, 1.0));
    }
}
"""

VISIBILITY = f"""
// The field is sampled over the surface at ever greater heights, each leaning another way.
float occlusion(vec3 point, vec3 facing, float reach)
{{
    float visible = 0.0;
    for (int i = 0; i < 8; i++) {{
        float index = view.clip.z * 8.0 + float(i), turn = 2.399963 * index;
        float height = reach * exp2(-0.85 * (float(i) + fract(view.clip.z * 0.618034)));
        float z = fract(index * 0.754878) * 2.0 - 1.0;
        vec3 lean = vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - z * z), z);
        lean -= facing * dot(lean, facing);
        float gap = field(point + (facing + lean * 0.6) * height);
        visible += clamp(gap / (height * SLOPE * 0.8), 0.0, 1.0) / 8.0;
    }}
    return visible * visible * visible;
}}

// The narrowest angle by which the ray clears the solid, against that of the light's disc.
float soft_shadow(vec3 point, vec3 direction, float pixel, float end, float tangent)
{{
    bool fades = ENDLESS && view.light_place.w == {SUN}.0;  // so that no shadow is cut short
    vec3 limits = span(point, direction);
    float travelled = max(limits.x - 0.3, pixel), visible = 1.0;
    end = min(end, ENDLESS ? limits.y : 1.8 - dot(point, direction));
    for (int i = 0; i < 128 && travelled < end && visible > 0.01; i++) {{
        float gap = field(point + direction * travelled);
        float least = fades ? smoothstep(0.6 * end, end, travelled) : 0.0;
        visible = min(visible, max(gap / (SLOPE * tangent * travelled), least));
        travelled += max(gap, 0.5 * pixel + 0.004 * travelled);
    }}
    return smoothstep(0.01, 1.0, visible);
}}

void main()
{{
    vec4 surface = HERE(surfaces);
    float visible = 1.0;
    if (surface.w < NOTHING) {{
        Ray ray = view_ray();
        vec3 place = ray.origin + ray.heading * surface.w, towards = to_light(place);
        vec3 facing = to_field(surface.xyz, 0.0);
        float scale = length(facing), pixel = (ray.width + ray.spread * surface.w) * scale;
        facing /= scale;
        pixel = max(pixel, 4e-6);
        vec3 point = to_field(place, 1.0) + facing * pixel;
        if (IS_AMBIENT) {{
            float reach = ray.spread == 0.0 ? 0.5 : min(surface.w * scale * 0.25, 0.6);
            if (ENDLESS || length(point) < 2.0 + reach * 2.0) {{
                visible = occlusion(point, facing, ENDLESS ? min(reach, 0.2) : reach);
            }}
        }} else if (dot(towards, surface.xyz) > 0.0) {{
            vec3 line = to_field(towards, 0.0);
            bool is_sun = view.light_place.w == {SUN}.0;
            // No sun would reach into an endless world, so only what is near stands in its way.
            float end = is_sun ? (ENDLESS ? view.finish.z : NOTHING) : length(line);
            float tangent = max(view.light_axis.w / length(towards), 0.01);
            visible = soft_shadow(point, normalize(line), pixel, end, min(tangent, 0.3));
        }}
    }}
    result = vec4(visible);
}}
"""

# Lambert's law and a GGX highlight, in the units of Blender's lamps.
LIGHTING = f"""
void main()
{{
    vec4 surface = HERE(surfaces), colour = HERE(colours), mist = HERE(fogs);
    bool is_hit = surface.w < NOTHING, is_ambient = view.light_place.w == {AMBIENT}.0;
    Ray ray = view_ray();
    vec3 light = view.light_colour.rgb, facing = surface.xyz, back = -normalize(ray.heading);
    vec3 lit = is_ambient ? view.light_axis.rgb * view.light_colour.a : vec3(0.0);
    float shiny = max(colour.a - 1.0, 0.0), matt = 1.0 - shiny;
#ifdef BOUNCED
    // A mirror shows the sky that gives the light, and in a mirror nothing is one.
    lit = is_ambient ? light * (1.0 - 0.8 * back.z) : vec3(0.0);
    matt = 1.0;
#endif
    if (is_hit && is_ambient) {{
        // Jimenez's fit to the light that bounces within creases, which keeps their colour.
        float open = HERE(visibility).r;
        vec3 a = 2.0404 * colour.rgb - 0.3324, b = 0.6417 - 4.7951 * colour.rgb;
        vec3 c = 2.7552 * colour.rgb + 0.6903;
        vec3 bounced = max(vec3(open), ((open * a + b) * open + c) * open);
        lit = colour.rgb * matt * light * bounced * (0.7 + 0.3 * facing.z);
    }} else if (is_hit) {{
        vec3 towards = to_light(ray.origin + ray.heading * surface.w), way = normalize(towards);
        float along = -dot(way, view.light_axis.xyz), cosine = max(dot(way, facing), 0.0);
        if (view.light_place.w != {SUN}.0) {{
            light /= 4.0 * PI * (dot(towards, towards) + view.light_axis.w * view.light_axis.w);
            light *= view.light_place.w == {AREA}.0
                ? 4.0 * max(along, 0.0) : smoothstep(view.light_cone.x, view.light_cone.y, along);
        }}
        vec3 halfway = normalize(way + back);
        float peak = max(dot(halfway, facing), 0.0), lobe = 1.0 - peak * peak * 0.98;
        float fresnel = 0.04 + 0.96 * pow(clamp(1.0 - dot(halfway, way), 0.0, 1.0), 5.0);
        vec3 gloss = mix(vec3(fresnel * clamp(colour.a, 0.0, 1.0)), sqrt(colour.rgb), shiny);
        gloss *= 0.02 / (4.0 * lobe * lobe);
        lit = (colour.rgb * matt + gloss) * light * cosine * HERE(visibility).r / PI;
    }}
    result = vec4(lit * (1.0 - mist.a), 0.0);
    if (is_ambient) result += vec4(mist.rgb, is_hit ? 1.0 : max(mist.a, view.light_colour.a));
#ifdef BOUNCED
    // Schlick's approximation, for a metal.
    vec4 metal = HERE(mirror_colours);
    float grazing = pow(clamp(1.0 + dot(back, HERE(mirror_surfaces).xyz), 0.0, 1.0), 5.0);
    float kept = max(metal.a - 1.0, 0.0) * (1.0 - HERE(mirror_fogs).a);
    vec3 reflected = result.rgb * mix(metal.rgb, vec3(1.0), grazing) * kept;
    result = vec4(kept > 0.0 ? reflected : vec3(0.0), 0.0);
#endif
}}
"""

G_OUTPUTS = ("surface", "colour", "mist")


@cache
def march_shader(program: glsl.Program, is_bounced: bool) -> Any:
    return screen_shader(MARCH, G_BUFFER, G_OUTPUTS, is_bounced, program)


@cache
def visibility_shader(program: glsl.Program, is_ambient: bool, is_bounced: bool) -> Any:
    """Two shaders rather than a branch, since a software driver runs both sides of one."""
    main = f"#define IS_AMBIENT {str(is_ambient).lower()}\n{VISIBILITY}"
    return screen_shader(main, ["surfaces"], ["result"], is_bounced, program)


@cache
def lighting_shader(is_bounced: bool) -> Any:
    return screen_shader(LIGHTING, [*G_BUFFER, "visibility"], ["result"], is_bounced)


def screen_shader(
    main: str,
    samplers: Sequence[str],
    outputs: Sequence[str],
    is_bounced: bool,
    program: glsl.Program | None = None,
) -> Any:
    rows = (*FIELD_ROWS, *dict(program.constants)) if program else ()
    return compile_shader(
        SCREEN,
        COMMON + (glsl.functions(program) + FIELD_SPACE if program else "") + main,
        attributes={"corner": "VEC2"},
        outputs=outputs,
        samplers=(*samplers, *MIRRORS * is_bounced),
        defines={"BOUNCED": "1"} if is_bounced else {},
        blocks={"view": (*CAMERA_ROWS, *LIGHT_ROWS, *rows)},
    )

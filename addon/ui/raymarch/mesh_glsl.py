"""The shaders that trace a full render's rays through its meshes, to see them and for shadows."""

from functools import cache
from typing import Any

from .render_glsl import AREA, G_OUTPUTS, SUN, screen_shader

# Lists of texels, laid out in rows.
# - A node has two: its lowest corner and axis, and its highest. A hierarchy's node 0 has its
#   number of leaves, the items in each, and its first item. The scene's comes first.
# - An instance has four: three rows of its inverse matrix, then who sees it and its mesh's node 0.
# - A triangle has six: its corners, and then their normals, with its colour in the fourth parts.
TABLES = ("nodes", "instances", "triangles")
ROW = 8192
RAYS = 3  # towards each light, in each sample

# Depth first and nearer child first, with no stack: the bits of `path` tell which are second ones.
WALK = """
    ivec3 tree = ivec3(TEXEL(nodes, 2 * root).xyz);
    vec3 pace = 1.0 / (heading + 1e-20);
    int node = 1, path = 1;
    while (hit.depth > near) {
        vec4 low = TEXEL(nodes, 2 * (root + node));
        vec3 a = (low.xyz - origin) * pace;
        vec3 b = (TEXEL(nodes, 2 * (root + node) + 1).xyz - origin) * pace;
        vec3 enter = min(a, b), leave = max(a, b) * 1.00001;
        if (max(max(enter.x, enter.y), max(enter.z, near))
            <= min(min(leave.x, leave.y), min(leave.z, hit.depth))) {
            if (node < tree.x) {
                float along = low.w == 0.0 ? heading.x : (low.w == 1.0 ? heading.y : heading.z);
                node = 2 * node + (along < 0.0 ? 1 : 0);
                path *= 2;
                continue;
            }
            int first = tree.z + (node - tree.x) * tree.y;
            for (int item = first; item < first + tree.y; item++) hit = VISIT;
        }
        int climb = int(log2(float(~path & (path + 1))) + 0.5);
        if ((path >> climb) == 0) break;
        path = (path >> climb) | 1;
        node = (node >> climb) ^ 1;
    }
    return hit;
"""

TRACE = f"""
#define TEXEL(table, k) texelFetch(table, ivec2((k) & {ROW - 1}, (k) >> {ROW.bit_length() - 1}), 0)
#define CAMERA_RAY vec3(1.0, 0.0, 0.0)
#define MIRROR_RAY vec3(0.0, 1.0, 0.0)
#define SHADOW_RAY vec3(0.0, 0.0, 1.0)
struct Hit {{ float depth; int placed; int triangle; vec2 weights; }};

// Moller and Trumbore's test, a little generous so that no ray slips between neighbours.
Hit meet_triangle(Hit hit, vec3 origin, vec3 heading, float near, int placed, int triangle)
{{
    vec3 corner = TEXEL(triangles, 6 * triangle).xyz, start = origin - corner;
    vec3 first = TEXEL(triangles, 6 * triangle + 1).xyz - corner;
    vec3 second = TEXEL(triangles, 6 * triangle + 2).xyz - corner;
    vec3 p = cross(heading, second), q = cross(start, first);
    float volume = dot(first, p);
    vec3 found = vec3(dot(start, p), dot(heading, q), dot(second, q)) / volume;
    if (volume != 0.0 && min(found.x, found.y) > -1e-4 && found.x + found.y < 1.0001
        && found.z > near && found.z < hit.depth) {{
        hit.depth = ANY_HIT ? near : found.z;
        hit.placed = placed;
        hit.triangle = triangle;
        hit.weights = found.xy;
    }}
    return hit;
}}

// Its columns are the rows of the matrix that takes the world to the instance's space.
mat4 inverse_rows(int placed)
{{
    return mat4(TEXEL(instances, 4 * placed), TEXEL(instances, 4 * placed + 1),
                TEXEL(instances, 4 * placed + 2), vec4(0.0));
}}

Hit meet_instance(Hit hit, vec3 start, vec3 way, float near, vec3 kind, int placed)
{{
    vec4 about = TEXEL(instances, 4 * placed + 3);
    if (dot(about.xyz, kind) == 0.0) return hit;
    mat4 rows = inverse_rows(placed);
    vec3 origin = (vec4(start, 1.0) * rows).xyz, heading = (vec4(way, 0.0) * rows).xyz;
    int root = int(about.w);
    {WALK.replace("VISIT", "meet_triangle(hit, origin, heading, near, placed, item)")}
}}

// Between two depths, in lengths of the heading. A ray that meets nothing has no triangle.
Hit trace(vec3 origin, vec3 heading, float near, float far, vec3 kind)
{{
    Hit hit;
    hit.depth = far;
    hit.placed = hit.triangle = -1;
    hit.weights = vec2(0.0);
    int root = 0;
    {WALK.replace("VISIT", "meet_instance(hit, origin, heading, near, kind, item)")}
}}
"""

SURFACES = """
void main()
{
    Ray ray = view_ray();
#ifdef BOUNCED
    float far = HERE(mirror_colours).a > 1.0 ? view.clip.y : 0.0;
    Hit hit = trace(ray.origin, ray.heading, 0.0, far, MIRROR_RAY);
#else
    Hit hit = trace(ray.origin, ray.heading, view.clip.x, view.clip.y, CAMERA_RAY);
#endif
    surface = vec4(0.0, 0.0, 0.0, NOTHING);
    colour = mist = vec4(0.0);
    if (hit.triangle < 0) return;
    int at = 6 * hit.triangle;
    mat3 corners = mat3(TEXEL(triangles, at).xyz, TEXEL(triangles, at + 1).xyz,
                        TEXEL(triangles, at + 2).xyz);
    vec4 a = TEXEL(triangles, at + 3), b = TEXEL(triangles, at + 4), c = TEXEL(triangles, at + 5);
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    vec3 point = corners * weights, own = mat3(a.xyz, b.xyz, c.xyz) * weights;
    mat4 rows = inverse_rows(hit.placed);
    vec3 facing = (rows * vec4(own, 0.0)).xyz;
    vec3 plane = (rows * vec4(cross(corners[1] - corners[0], corners[2] - corners[0]), 0.0)).xyz;
    float side = dot(plane, ray.heading) * dot(plane, facing) > 0.0 ? -1.0 : 1.0;
    // How far the smooth surface stands over the flat one, which must not shade it (Hanika).
    vec3 heights = vec3(dot(corners[0] - point, a.xyz), dot(corners[1] - point, b.xyz),
                        dot(corners[2] - point, c.xyz));
    float lift = dot(max(heights * side, vec3(0.0)), weights) / length(facing);
    surface = vec4(normalize(facing) * side, hit.depth);
    colour = vec4(a.w, b.w, c.w, -lift);
}
"""

SHADOWS = f"""
// Points of the unit disc that spread evenly over the samples, and over neighbouring pixels.
vec3 in_disc(vec3 axis, float index)
{{
    vec2 pixel = gl_FragCoord.xy;
    vec2 noise = vec2(dot(pixel, vec2(0.5545497, 0.308517)), dot(pixel, vec2(0.2451223, 0.569840)));
    vec2 rolls = fract(noise + index * vec2(0.7548777, 0.5698403));
    vec3 across = normalize(cross(axis, abs(axis.x) < 0.6 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    float turn = 2.0 * PI * rolls.y;
    return (across * cos(turn) + cross(axis, across) * sin(turn)) * sqrt(rolls.x);
}}

void main()
{{
    vec4 surface = HERE(surfaces);
    result = vec4(1.0);
    if (surface.w >= NOTHING) return;
    Ray ray = view_ray();
    vec3 place = ray.origin + ray.heading * surface.w, facing = surface.xyz;
    float bias = 0.2 * (ray.width + ray.spread * surface.w) + 1e-4 * surface.w;
    place += facing * (bias + 1e-6 * length(place) + max(-HERE(colours).a, 0.0));
    vec3 towards = to_light(place);
    if (!IS_AMBIENT && dot(towards, facing) <= 0.0) return;
    vec3 axis = view.light_place.w == {AREA}.0 ? view.light_axis.xyz : normalize(towards);
    float reach = 0.5 * (surface.w * length(ray.heading) + ray.width * 1000.0), visible = 0.0;
    float far = view.light_place.w == {SUN}.0 ? NOTHING : 0.999;
    for (int i = 0; i < {RAYS}; i++) {{
        vec3 lean = in_disc(IS_AMBIENT ? facing : axis, view.clip.z * {RAYS}.0 + float(i));
        if (IS_AMBIENT) {{
            // A mesh hides less of the sky the farther off it is, since it sends light of its own.
            vec3 way = lean + facing * sqrt(max(1.0 - dot(lean, lean), 0.0));
            visible += trace(place, way * reach, 0.0, 1.0, SHADOW_RAY).depth;
        }} else {{
            Hit hit = trace(place, towards + lean * view.light_axis.w, 0.0, far, SHADOW_RAY);
            visible += hit.triangle < 0 ? 1.0 : 0.0;
        }}
    }}
    result = vec4(visible / {RAYS}.0);
}}
"""


@cache
def surface_shader(is_bounced: bool) -> Any:
    return screen_shader(f"#define ANY_HIT false\n{TRACE}{SURFACES}", TABLES, G_OUTPUTS, is_bounced)


@cache
def shadow_shader(is_ambient: bool, is_bounced: bool) -> Any:
    defines = f"#define IS_AMBIENT {str(is_ambient).lower()}\n#define ANY_HIT (!IS_AMBIENT)\n"
    samplers = (*TABLES, "surfaces", "colours")
    return screen_shader(defines + TRACE + SHADOWS, samplers, ["result"], is_bounced)

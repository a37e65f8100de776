"""Godot 4's text scenes for a package. Its Y is up and its Z south."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats
from ...colour import to_srgb
from ...geometry.vectors import normalized
from .location import own_grid
from .maps import OwnModel, TerrainMaps
from .props import SEA_REACH, Stand

# The cover is drawn in square chunks, each at the level of detail that suits its distance.
CHUNK, MAX_CHUNKS = 170.0, 8  # metres; along a side
NEAR = 1.5  # chunks
MAX_DETAILED = 200_000  # instances, since each is listed once for each level
TRANSFORM = "%.3g, 0, %.3g, %.7g, 0, %.3g, 0, %.6g, %.3g, 0, %.3g, %.7g, "


class Scene:
    """Values are in Godot's own notation."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self.resources: list[str] = []
        self.nodes: list[str] = []

    def file(self, kind: str, path: str) -> str:
        name = safe_name(path)
        line = f'[ext_resource type="{kind}" path="{path}" id="{name}"]\n'
        self.files += [line] * (line not in self.files)
        return f'ExtResource("{name}")'

    def resource(self, kind: str, **values: object) -> str:
        name = f"{kind}_{len(self.resources)}"
        self.resources.append(f'[sub_resource type="{kind}" id="{name}"]\n{_lines(values)}')
        return f'SubResource("{name}")'

    def node(self, name: str, kind: str, parent: str = ".", **values: object) -> None:
        """`kind` is a class, or a scene's file."""
        head = f'name="{name}"' + f' parent="{parent}"' * bool(self.nodes)
        made = f"instance={self.file('PackedScene', kind)}" if "." in kind else f'type="{kind}"'
        self.nodes.append(f"[node {head} {made}]\n{_lines(values)}")

    def text(self) -> str:
        return "\n".join(["[gd_scene format=3]\n", *self.files, *self.resources, *self.nodes])


def _lines(values: dict[str, object]) -> str:
    return "".join(
        f"{name} = {str(value).lower() if isinstance(value, bool) else value}\n"
        for name, value in values.items()
    )


def safe_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "_", text).strip("_") or "terrain"


def _colour(linear: Sequence[float], opacity: float = 1) -> str:
    return "Color({:.4f}, {:.4f}, {:.4f}, {})".format(*to_srgb(np.array(linear)), opacity)


def _looking(eye: Floats, target: Floats) -> str:
    back = normalized(eye - target)
    right = normalized(np.cross((0, 1, 0), back))
    basis = np.column_stack([right, np.cross(back, right), back])
    return f"Transform3D({', '.join(f'{each:.7g}' for each in (*basis.ravel(), *eye))})"


def project(name: str) -> str:
    return (
        f'config_version=5\n\n[application]\n\nconfig/name="{name}"\n'
        f'run/main_scene="res://{name}/preview.tscn"\n\n[rendering]\n\n'
        "anti_aliasing/quality/msaa_3d=2\n"
    )


def terrain_scene(maps: TerrainMaps, waters: Sequence[str], stands: Sequence[Stand]) -> str:
    scene = Scene()
    scene.node("Landscape", "Node3D")
    scene.node("Land", "mesh/terrain_lod0.glb")
    for name in waters:
        scene.node(
            name.title().replace("_", ""),
            "MeshInstance3D",
            mesh=scene.file("ArrayMesh", f"water/{name}.obj"),
            material_override=_water(scene, maps, name == "sea"),
            cast_shadow=0,
        )
    if stands:
        scene.node("Cover", "Node3D")
        _add_cover(scene, maps, stands)
    return scene.text()


def _water(scene: Scene, maps: TerrainMaps, is_sea: bool) -> str:
    """It fades out over the shallows, and has ripples that stand still."""
    terrain, size = maps.terrain, maps.facts["size"]
    noise = scene.resource("FastNoiseLite", frequency=0.04)
    ripples = scene.resource("NoiseTexture2D", seamless=True, as_normal_map=True, noise=noise)
    repeats = size * (SEA_REACH if is_sea and not terrain.tile else 1) / 80
    colour = terrain.sea_colour if is_sea else np.multiply(terrain.lake_colour, 0.25)
    return scene.resource(
        "StandardMaterial3D",
        transparency=1,
        albedo_color=_colour(list(colour)),
        roughness=0.2,
        normal_enabled=True,
        normal_scale=0.25,
        normal_texture=ripples,
        uv1_scale=f"Vector3({repeats:.5g}, {repeats:.5g}, 1)",
        proximity_fade_enabled=True,
        proximity_fade_distance=f"{maps.relief / 8 if is_sea else terrain.lake_clarity:.5g}",
    )


def _add_cover(scene: Scene, maps: TerrainMaps, stands: Sequence[Stand]) -> None:
    west, south, east, north = own_grid(maps.facts).box
    side = max(CHUNK, max(east - west, north - south) / MAX_CHUNKS)
    is_detailed = sum(len(each.turns) for each in stands) <= MAX_DETAILED
    materials = {}
    for stand in stands:
        species, reach = stand.name.rpartition("_")[0], f"{NEAR * side:.5g}"
        is_ours = not isinstance(stand.levels[0], OwnModel)
        if is_ours and species not in materials:
            materials[species] = scene.resource(
                "StandardMaterial3D",
                cull_mode=2,
                albedo_texture=scene.file("Texture2D", f"cover/{species}.png"),
                texture_repeat=False,
                metallic_specular=0.1,
            )
        levels = [(stand.levels[-1], {})]
        if is_detailed and len(stand.levels) > 1:
            near = stand.levels[max(len(stand.levels) - 2, 0)]
            levels = [(near, {"visibility_range_end": reach})]
            levels.append((stand.levels[-1], {"visibility_range_begin": reach}))
        for chunk, count, transforms in _chunks(stand, (west, south), side):
            for model, seen in levels:
                instances = scene.resource(
                    "MultiMesh",
                    transform_format=1,
                    instance_count=count,
                    mesh=scene.file("ArrayMesh", f"cover/{model.name}.obj"),
                    buffer=f"PackedFloat32Array({transforms})",
                )
                worn = {"material_override": materials[species]} if is_ours else {}
                shown = {"multimesh": instances, **worn, **seen}
                scene.node(f"{model.name}_{chunk}", "MultiMeshInstance3D", "Cover", **shown)


def _chunks(
    stand: Stand, corner: tuple[float, float], side: float
) -> Iterator[tuple[int, int, str]]:
    """Each one's number, how many instances it has, and their transforms."""
    numbers = ((stand.positions[:, :2] - corner) // side).astype(int) @ (1, MAX_CHUNKS + 1)
    (x, y, z), scale = stand.positions.T, stand.scales
    cos, sin = scale * np.cos(stand.turns), scale * np.sin(stand.turns)
    table = np.column_stack([cos, sin, x, scale, z, -sin, cos, -y])
    for number in np.unique(numbers).tolist():
        rows = table[numbers == number]
        yield number, len(rows), (TRANSFORM * len(rows) % tuple(rows.ravel().tolist()))[:-2]


def preview_scene(maps: TerrainMaps) -> str:
    scene, size, (x, y) = Scene(), maps.facts["size"], own_grid(maps.facts).centre
    size /= maps.terrain.tiles if maps.terrain.tile else 1
    middle = np.array([x, max(maps.lowest, maps.facts["sea_level"]), -y])
    haze = _colour((0.5, 0.6, 0.72))
    colours = {"sky_horizon_color": haze, "ground_horizon_color": haze, "ground_bottom_color": haze}
    dome = scene.resource(
        "ProceduralSkyMaterial", sky_top_color=_colour((0.1, 0.22, 0.5)), **colours
    )
    sky = scene.resource("Sky", sky_material=dome)
    world = scene.resource("Environment", background_mode=2, sky=sky)
    scene.node("Preview", "Node3D")
    scene.node("Landscape", "terrain.tscn")
    scene.node("Sky", "WorldEnvironment", environment=world)
    scene.node(
        "Sun",
        "DirectionalLight3D",
        transform=_looking(np.array([-1, 0.8, 0.6]), np.zeros(3)),
        shadow_enabled=True,
        directional_shadow_max_distance=f"{1.5 * size:.5g}",
    )
    scene.node(
        "Camera",
        "Camera3D",
        transform=_looking(middle + size * np.array([0.2, 0.3, 0.8]), middle),
        fov=40.0,
        near=f"{size / 2000:.5g}",
        far=f"{SEA_REACH * size:.5g}",
    )
    return scene.text()

import itertools
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import bpy
from timing import Row, alone, beside, fresh_scene, in_new_process

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.kinds.terrain import cover
from shapewright.addon.live import companions
from shapewright.addon.nodes import groups, modifiers
from shapewright.addon.nodes.tree import Tree

WOODS = {"height": 120, "sea_level": -1000, "forest": 1, "rock_line": 1}
MILLION = f"""
import bpy
land = sw.add(sw.Terrain(**{WOODS}, size=5800, cover_limit=2_000_000, viewport_limit=2_000_000))
assert len(land.children[0].data.vertices) > 1_000_000
scene = bpy.context.scene
bpy.ops.object.camera_add(location=(0, 0, 300))
scene.camera, scene.render.resolution_percentage = bpy.context.object, 5
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
"""
SINGLY = """
from shapewright.addon.nodes import modifiers
far = {"Grove Distance": 1e9}
modifiers.ensure(woods := land.children[0], woods.modifiers[0].node_group, far, settings=far)
graph = bpy.context.evaluated_depsgraph_get()
assert sum(each.is_instance for each in graph.object_instances) > 1_000_000
"""
FIRST = """
import time, bpy, shapewright
shapewright.register()
start = time.perf_counter()
bpy.ops.shapewright.add_landscape()
print("took", time.perf_counter() - start)
"""
RENDER = "bpy.ops.render.render()"
seeds = itertools.count(100)


def _poisson(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
    inputs = {"Mesh": given["Geometry"], "Seed": given["Seed"]}
    inputs |= {"Distance Min": 2.3, "Density Max": 0.0445}
    spread = tree.node("GeometryNodeDistributePointsOnFaces", inputs, distribute_method="POISSON")
    model = tree.node("GeometryNodeMeshCone")["Mesh"]
    placed = tree.node(
        "GeometryNodeInstanceOnPoints", {"Points": spread["Points"], "Instance": model}
    )
    return {"Geometry": placed["Instances"]}


def _count(obj: Any) -> int:
    found = bpy.context.evaluated_depsgraph_get().object_instances
    return sum(each.is_instance and each.parent.original == obj for each in found)


def rows() -> Iterator[Row]:
    terrain = sw.Terrain(**WOODS, size=2640, viewport_limit=1_000_000)
    ours, theirs = sw.add(terrain), sw.add(terrain.replace(forest=0))
    sockets = {"Geometry": "Geometry", "Seed": "Int"}
    peer = groups.group("Peer", "GeometryNodeTree", sockets, {"Geometry": "Geometry"}, _poisson)
    modifiers.ensure(theirs, peer)
    woods = companions.find(ours, "Cover")
    versions.set_modifier_input(
        woods.modifiers[0], groups.identifiers(woods.modifiers[0].node_group)["Grove Distance"], 1e9
    )
    woods.update_tag()
    counts = _count(woods), _count(theirs)
    yield beside(
        f"Place and instance {counts[0]:,} trees",
        lambda: cover.sync_to_scene(ours, terrain.replace(cover_seed=next(seeds)), None),
        f"Geometry Nodes Poisson disk, {counts[1]:,}",
        lambda: modifiers.ensure(theirs, peer, {"Seed": next(seeds)}),
        "2×",
    )
    fresh_scene()
    island = sw.add(sw.Terrain.preset("island")).shapewright.terrain
    yield alone(
        "Island, new woods in the panel", lambda: setattr(island, "cover_seed", next(seeds))
    )
    for job, code in (
        ("in the viewport, singly", SINGLY),
        ("in Cycles", RENDER),
        ("in Cycles, singly", SINGLY + RENDER),
    ):
        yield Row(
            f"A million trees {job}", in_new_process(MILLION + code)[1], target="2", unit="GB"
        )
    yield Row("Add the first Landscape", 1000 * _first_landscape(), target="under 2 s")


def _first_landscape() -> float:
    output = subprocess.run([sys.executable, "-c", FIRST], capture_output=True, text=True).stdout
    return float(output.split("took")[1].split()[0])

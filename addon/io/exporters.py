"""Calls to Blender's own exporters."""

import io
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.errors import ShapewrightError
from ...core.geometry.intersections import clean_union, closed_shells, is_closed
from ...core.geometry.mesh import Mesh
from ...core.geometry.topology import Faces
from ...core.io import three_mf
from ...core.io.export_item import Request, SceneFormat
from ...core.io.glb import Gltf
from ...core.model import Model
from ...core.steps import finish
from ..bpy_types import Object, current_scene, new_object
from ..live import attributes, companions, stored, writer
from ..live.adapter import capability
from ..live.attributes import HAVE_FACES, world_points
from ..live.live_object import LiveObject
from ..live.record import Record
from . import animation, print_parts
from .custom import CustomExport, with_parts
from .dense_meshes import Proxy, is_dense, write_ply
from .export_scene import alone, alone_in_metres, link_hidden_roots, nothing_to
from .morph_targets import MORPHS

# An export says how thick its walls are only where that is quick to estimate.
MAX_MEASURED_FACES, WALL_RAYS = 150_000, 1000


@contextmanager
def _unmirrored(objects: list[Object]) -> Iterator[list[Any]]:
    """Where a format holds no transforms, a negative scale would turn the faces inside out."""
    with ExitStack() as cleanup:
        yield [_in_place(obj, cleanup) if _is_mirrored(obj) else obj for obj in objects]


def _is_mirrored(obj: Object) -> bool:
    return obj.type in HAVE_FACES and obj.matrix_world.is_negative


def _in_place(obj: Object, cleanup: ExitStack) -> Any:
    with alone([obj]):
        shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        data = bpy.data.meshes.new_from_object(shown)
        data.transform(shown.matrix_world)
    data.flip_normals()
    copy = new_object(obj.name, data)
    cleanup.callback(companions.remove, [copy])
    return copy


def joined(objects: list[Object], cleanup: ExitStack) -> Any:
    """One clean solid from the closed shells of some objects. Lines and ribbons have none."""
    shells = []
    with alone(objects):
        for obj in (each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in objects):
            data, matrix = obj.data, np.array(obj.matrix_world)
            triangles = attributes.triangles(data)[:, :: -1 if obj.matrix_world.is_negative else 1]
            points: Any = attributes.read(data, "position")
            if len(triangles):
                shells += closed_shells(points @ matrix[:3, :3].T + matrix[:3, 3], triangles)
    positions, triangles, _ = finish(clean_union([], shells))
    data = bpy.data.meshes.new(objects[0].name)
    writer.write_whole(data, Mesh(positions, Faces(triangles)), Record())
    made = new_object(data.name, data)
    cleanup.callback(companions.remove, [made])
    return made


def _run(exporter: Any, path: str, **options: Any) -> None:
    try:
        with redirect_stderr(io.StringIO()):  # where Blender prints a script's traceback
            exporter(filepath=path, check_existing=False, **options)
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if line and "Location:" not in line]
        raise OSError(lines[-1].removeprefix("OSError: ")) from None
    # Some exporters put the suffix in lower case, or add it a second time.
    stem, suffix = os.path.splitext(path)
    for written in (path, stem + suffix.lower(), path + suffix.lower()):
        if os.path.exists(written) and os.path.getsize(written):
            return os.replace(written, path)
    raise OSError("Blender's exporter wrote nothing")


def _with_baked(
    objects: list[Object], cleanup: ExitStack
) -> tuple[list[Object], dict[Object, Model]]:
    copies, models = {}, {}
    for obj in objects:
        adapter = capability(obj, CustomExport)
        if baked := adapter and adapter.baked(LiveObject.of(obj), cleanup):
            copies[obj] = next(iter(baked))
            models |= baked
    animation.take_places(copies, cleanup)
    more = [obj for obj in models if obj not in copies.values()]
    return [copies.get(obj, obj) for obj in objects] + more, models


def gltf(objects: list[Object], request: Request) -> None:
    # Otherwise each mesh has an animation of its own, and a viewer plays only one.
    mode = "ACTIVE_ACTIONS" if any(MORPHS in obj for obj in objects) else "ACTIONS"
    is_binary = request.path.lower().endswith(".glb")
    with ExitStack() as cleanup:
        objects, models = _with_baked(objects, cleanup)
        proxies = {obj: each for obj in objects if (each := Proxy.of(obj, cleanup))}
        cleanup.enter_context(
            alone([proxies[obj].obj if obj in proxies else obj for obj in objects])
        )
        link_hidden_roots()
        _run(
            bpy.ops.export_scene.gltf,
            request.path,
            export_format="GLB" if is_binary else "GLTF_SEPARATE",
            export_animation_mode=mode,
            export_tangents=bool(models),
            use_active_scene=True,
            use_visible=True,  # otherwise it takes children too, though they are not in the scene
            export_current_frame=True,  # otherwise frame 0
            use_mesh_edges=True,  # otherwise a line is left out
            export_apply=any(obj.modifiers for obj in objects),  # it drops shape keys
        )
        if proxies or models or stored.scene_unit() != 1:
            written = Gltf.read(request.path)
            for proxy in proxies.values():
                proxy.fill(written)
            for obj, model in models.items():
                written.put_model(obj.name, model)
            if stored.scene_unit() != 1:  # the exporter takes no notice, and glTF is in metres
                written.scale(stored.scene_unit())
            written.write(request.path)


def _print_scale(objects: list[Object], request: Request) -> float:
    """From the scene's units to millimetres."""
    if not request.print_size:
        return 1000 * stored.scene_unit()
    ends = [end for each in world_points(objects) for end in (each.min(0), each.max(0))]
    return request.print_size / (float(np.ptp(ends or [0], axis=0).max()) or 1)


def _wall_as_printed(objects: list[Object], scale: float) -> str:
    if sum(len(obj.data.polygons) for obj in objects if obj.type == "MESH") > MAX_MEASURED_FACES:
        return ""
    parts = [part for obj in objects if (part := print_parts.read(obj, scale))]
    if not (solids := [part for part in parts if is_closed(part.triangles)]):
        return ""
    wall = print_parts.thicknesses(print_parts.measured(solids), WALL_RAYS).min()
    return f"At this size, the thinnest wall is about {wall:.2g} mm." if wall < 10 else ""


def stl(objects: list[Object], request: Request) -> str | None:
    with _unmirrored(objects) as objects, alone(objects):
        scale = _print_scale(objects, request)
        if not 1e-6 <= scale <= 1e6:
            raise ShapewrightError(
                f"An STL cannot be scaled by {scale:.3g}: the limit is a million."
            )
        _run(bpy.ops.wm.stl_export, request.path, global_scale=scale)
        return (_wall_as_printed(objects, scale) or None) if request.print_size else None


def solids_3mf(objects: list[Object], request: Request) -> str | None:
    """A child is a part of its parent, and keeps its place on it. 3MF holds only solids."""
    with alone(objects):
        unit = 1000 * stored.scene_unit()
        parts = {obj: part for obj in objects if (part := print_parts.read(obj, unit))}
        solids = {obj: part for obj, part in parts.items() if is_closed(part.triangles)}
        if not parts:
            raise nothing_to("export", objects[0])
        if not solids:
            raise ShapewrightError(
                f"A 3MF holds only closed solids, and {next(iter(parts)).name} is an open surface. "
                "Make it solid, or write another format."
            )
        scale = _print_scale(list(solids), request)
        families: dict[Object, list[three_mf.PrintPart]] = {}
        for obj, part in solids.items():
            root = obj
            while root.parent in solids:
                root = root.parent
            family = families.setdefault(root, [])
            scaled = replace(part, positions=part.positions * (scale / unit))
            family.insert(0 if root == obj else len(family), scaled)
        three_mf.write(request.path, list(families.values()))
        notes = [
            f"{obj.name} is not a solid, and is left out." for obj in parts if obj not in solids
        ]
        if request.print_size:
            notes.append(_wall_as_printed(list(solids), scale))
        return " ".join(notes).strip() or None


def wavefront(objects: list[Object], request: Request) -> None:
    with alone(objects):
        _run(
            bpy.ops.wm.obj_export,
            request.path,
            export_colors=True,
            path_mode="COPY",
            global_scale=stored.scene_unit(),
        )


def ply(objects: list[Object], request: Request) -> None:
    with _unmirrored(objects) as objects, alone(objects):
        if len(objects) == 1 and is_dense(objects[0]):
            write_ply(objects[0], request.path, stored.scene_unit())
            return
        # PLY has one UV for each vertex, so UV seams would cut a solid open. Some readers, trimesh
        # for one, take only faces of a single size.
        _run(
            bpy.ops.wm.ply_export,
            request.path,
            export_uv=False,
            export_triangulated_mesh=True,
            global_scale=stored.scene_unit(),
        )


def fbx(objects: list[Object], request: Request) -> None:
    with alone(objects):
        _run(bpy.ops.export_scene.fbx, request.path, mesh_smooth_type="FACE", path_mode="ABSOLUTE")


def alembic(objects: list[Object], request: Request) -> None:
    with alone(objects, is_animation=True):
        _run(
            bpy.ops.wm.alembic_export,
            request.path,
            start=current_scene().frame_start,
            end=current_scene().frame_end,
            vcolors=True,
            # They hold the first frame's faces, and a later frame may have fewer.
            face_sets=any(len(obj.material_slots) > 1 for obj in objects),
            global_scale=stored.scene_unit(),
            evaluation_mode="VIEWPORT",  # in which an object that renders hide still counts
            as_background_job=False,
        )


def usd(objects: list[Object], request: Request) -> None:
    with alone_in_metres(objects):
        _run(
            bpy.ops.wm.usd_export,
            request.path,
            export_animation=True,
            evaluation_mode="VIEWPORT",
        )


def blend(_objects: list[Any], request: Request) -> None:
    # Saved outside the temporary folder, so that its relative paths suit the place it is going to.
    temp_dir = os.path.dirname(request.path)
    beside = temp_dir + ".blend"
    try:
        _run(bpy.ops.wm.save_as_mainfile, beside, copy=True)
        shutil.move(beside, request.path)
    finally:
        if os.path.exists(beside):
            os.remove(beside)


WRITERS = {
    SceneFormat.GLTF: gltf,
    SceneFormat.STL: stl,
    SceneFormat.THREE_MF: solids_3mf,
    SceneFormat.OBJ: wavefront,
    SceneFormat.PLY: ply,
    SceneFormat.FBX: fbx,
    SceneFormat.ALEMBIC: alembic,
    SceneFormat.USD: usd,
    SceneFormat.BLEND: blend,
}


def as_written(
    objects: Sequence[Object], scene_format: SceneFormat, cleanup: ExitStack
) -> list[Object]:
    """Each object with its parts, or whatever stands in for it in this format."""
    written: list[Object] = []
    for obj in objects if scene_format is not SceneFormat.BLEND else ():
        adapter = capability(obj, CustomExport)
        other = adapter and adapter.stand_in(LiveObject.of(obj), scene_format, cleanup)
        written += [other] if other else with_parts(obj)
        written += adapter.extras(LiveObject.of(obj), scene_format, cleanup) if adapter else []
    return written


def export(objects: Sequence[Object], scene_format: SceneFormat, request: Request) -> str | None:
    with ExitStack() as cleanup:
        still = as_written(objects, scene_format, cleanup)
        written, notes = animation.with_motion(objects, still, scene_format, cleanup)
        return " ".join([WRITERS[scene_format](written, request) or "", *notes]).strip() or None

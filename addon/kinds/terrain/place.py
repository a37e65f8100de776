"""A real place in the scene: its drape, its track, its outline's curve and its panel rows."""

import os
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats, checksum
from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import COLOUR
from ....core.geometry.bed_split import part_counts
from ....core.geometry.mesh import Mesh
from ....core.geometry.vectors import transformed
from ....core.heightfield.geodesy import position
from ....core.kinds.terrain import drape, track
from ....core.kinds.terrain.facts import TerrainFacts
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.location import Location
from ...bpy_types import Object
from ...live import companions, materials
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec
from ...nodes.tree import TAG, Tree
from ...preview import viewport
from ...ui.form import draw_input, draw_setting
from . import guide_geometry

CHECKSUM = f"{TAG}_checksum"  # on a picture or a curve: of what was put into it


def _draped(tree: Tree) -> dict[str, Any]:
    picture = tree.node("ShaderNodeTexImage", extension="EXTEND")
    under = tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]
    inputs = {"Factor_Float": picture["Alpha"], "A_Color": under, "B_Color": picture["Color"]}
    colour = tree.node("ShaderNodeMix", inputs, data_type="RGBA")["Result_Color"]
    return {"Base Color": colour, "Specular IOR Level": 0.1}


DRAPE = MaterialSpec("Terrain Drape", (0.16, 0.22, 0.08), roughness=0.7, detail=_draped)
TRACK = MaterialSpec("Track", track.COLOUR, roughness=0.5)


def material_specs(terrain: Terrain, usual: list[MaterialSpec]) -> list[MaterialSpec]:
    top = DRAPE if terrain.drape else usual[0]
    return [top, *usual[1:], *[TRACK] * (terrain.solid and terrain.has_track)]


def sync_to_scene(obj: Object, terrain: Terrain, mesh: Mesh | None) -> None:
    if mesh is not None:
        viewport.unclip(obj, mesh.facts["size"])
        _show_track(obj, mesh.parts.get(track.ROLE), mesh.facts.get("track_width", 0))
        if drape.PART in mesh.parts:
            _show_drape(obj, mesh.parts[drape.PART], terrain.drape)


def _show_drape(obj: Object, pixels: Any, path: str) -> None:
    """Packed, so the file needs nothing else. Terrains share a material only with its picture."""
    slots, mark = obj.data.materials, str(checksum(pixels))
    if not (slots and slots[0] and slots[0].get(TAG) == DRAPE.name):
        return
    if (node := _picture_node(slots[0])) is None or (node.image and node.image[CHECKSUM] == mark):
        return
    if slots[0].users - slots[0].use_fake_user > 1:
        slots[0] = slots[0].copy()
        node = _picture_node(slots[0])
    rows, columns = pixels.shape[:2]
    old, name = node.image, os.path.basename(path)
    image: Any = bpy.data.images.new(name, columns, rows, alpha=True)
    image.pixels.foreach_set((pixels * np.float32(1 / 255)).ravel())
    image.pack()
    image[CHECKSUM], image[f"{CHECKSUM}_size"], node.image = mark, image.packed_file.size, image
    if old and not old.users:
        is_as_made = not old.is_dirty and old.packed_file
        if is_as_made and old.packed_file.size == old[f"{CHECKSUM}_size"]:
            bpy.data.images.remove(old)
        else:  # the user has painted on it
            old.use_fake_user = True


def _picture_node(material: Any) -> Any:
    """Unless the user has given it a picture of their own."""
    nodes = (each for each in material.node_tree.nodes if each.type == "TEX_IMAGE")
    return next((each for each in nodes if not each.image or CHECKSUM in each.image), None)


def _show_track(obj: Object, lines: list[Floats] | None, width: float) -> None:
    child = companions.find(obj, track.ROLE)
    wanted = f"{checksum(np.concatenate(lines))} {width}" if lines else ""
    if child is not None:
        if child[CHECKSUM][0] == wanted:
            return
        if child[CHECKSUM][1] != _state(child.data) or companions.touched([child]):
            companions.release(child)
            child.name += " (hand work)"
        else:
            companions.remove([child])
    if not lines:
        return
    data: Any = bpy.data.curves.new(f"{obj.name} {track.ROLE}", "CURVE")
    data.dimensions, data.bevel_depth, data.bevel_resolution = "3D", width / 2, 2
    data.use_fill_caps, data.twist_mode = True, "Z_UP"
    for line in lines:
        points = data.splines.new("POLY").points
        points.add(len(line) - 1)
        points.foreach_set("co", np.pad(line, ((0, 0), (0, 1)), constant_values=1).ravel())
    data.materials.append(materials.material_for(TRACK))
    child = companions.adopt(obj, track.ROLE, data)
    child[CHECKSUM], child.color = [wanted, _state(data)], (*track.COLOUR, 1)


def _state(curve: Any) -> str:
    sums = [curve.bevel_depth, curve.extrude, [each and each.get(TAG) for each in curve.materials]]
    for spline in curve.splines:
        values = np.empty(4 * len(spline.points), np.float32)
        spline.points.foreach_get("co", values)
        sums.append(checksum(values))
    return str(checksum(np.frombuffer(repr(sums).encode(), np.uint8)))


def read_outline(obj: Object, source: Object, graph: Any) -> dict[str, Any]:
    lines = guide_geometry.read(source, obj, "pad", "", graph)
    if len(lines) > 1:
        raise ShapewrightError(f"{source.name} has {len(lines)} splines, and an outline takes one.")
    return {"outline_points": lines[0]["points"][:, :2].tolist()}


def describe_point(obj: Object, facts: TerrainFacts, point: Any) -> list[str]:
    """Where on the map a point of the terrain's space is, and the true height of the land there."""
    location, place = Location.of(facts), np.array([point[:2]])
    top = facts["highest"] + facts["size"]
    is_hit, hit, *_ = obj.ray_cast((*point[:2], top), (0, 0, -1))
    if "latitude" in facts:
        longitude, latitude = location.in_degrees(place)[0].tolist()
        where = position(latitude, longitude)
    else:
        where = "X {:,.1f}, Y {:,.1f}".format(*location.on_map(place)[0])
    return [where, f"{hit.z / location.height_scale:,.1f} m" if is_hit else "Off the land"]


def draw_cursor(layout: Any, context: Any, live: LiveObject[Terrain]) -> None:
    facts = live.facts()
    if (
        facts.get("map", {}).get("is_mapped")
        and live.obj.mode == "OBJECT"
        and live.obj.visible_get()
    ):
        into = np.array(live.obj.matrix_world.inverted_safe())
        point = transformed(np.array(context.scene.cursor.location), into).tolist()
        column = layout.column(align=True)
        for text, icon in zip(
            describe_point(live.obj, facts, point), ("CURSOR", "BLANK1"), strict=True
        ):
            column.label(text=text, icon=icon, translate=False)


def draw_row(layout: Any, live: LiveObject[Terrain], name: str) -> bool:
    """Returns whether it has drawn the setting."""
    if name == "outline_points":
        draw_input(layout, live.obj, name)
        if live.properties.outline_points not in ("", "float32:"):
            layout.operator("shapewright.clear_outline", icon="X")
    elif name == "crop":
        layout.operator("shapewright.drag_crop", icon="BORDERMOVE")
        column = layout.column(align=True)
        column.prop(live.properties, "use_crop", text="Crop")
        if live.properties.use_crop:  # pyrefly: ignore[missing-attribute]
            for index, side in enumerate(("West", "South", "East", "North")):
                column.prop(live.properties, "crop", index=index, text=side)
            draw_setting(layout, live.properties, "crop_units", Terrain.declared["crop_units"])
    elif name == "bed":
        draw_setting(layout, live.properties, name, Terrain.declared[name])
        if bed := live.built.bed:
            columns, rows = part_counts(np.array(live.obj.dimensions), bed)
            layout.label(text=f"{columns} × {rows} parts" if columns * rows > 1 else "Fits whole")
    return name in ("outline_points", "crop", "crop_units", "bed")

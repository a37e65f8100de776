import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from darkroom import ROOT, save, screenshot
from PIL import Image

import shapewright as sw
from shapewright.addon.preview import studio

TILE = ROOT.parent / "shared" / "data" / "elevation" / "N44W072.hgt"
# From Pinkham Notch over Mount Washington, and along the ridge to the north.
ROUTE = (
    *((-71.2531, 44.2573), (-71.283, 44.261), (-71.297, 44.262), (-71.3033, 44.2706)),
    *((-71.316, 44.286), (-71.3168, 44.3042), (-71.2915, 44.3204), (-71.2769, 44.3288)),
)


def parts(folder: Path) -> Image.Image:
    """The STL files themselves, a little apart, with one face down to show its pockets."""
    points = "".join(f'<rtept lon="{x}" lat="{y}"/>' for x, y in ROUTE)
    (folder / "route.gpx").write_text(f"<gpx><rte>{points}</rte></gpx>")
    place = {"source": TILE, "crop": (-71.408, 44.205, -71.198, 44.355), "exaggeration": 1.5}
    land = sw.Terrain(**place, track=folder / "route.gpx", solid=True, size="300mm", bed="150mm")
    bpy.ops.wm.read_homefile(use_empty=True)
    sw.register()
    sw.export(whole := sw.add(land), folder / "map.stl")
    bpy.data.objects.remove(whole)
    plastic = bpy.data.materials.new("Plastic")
    plastic.diffuse_color, plastic.use_nodes = (0.3, 0.34, 0.24, 1), True
    plastic.node_tree.nodes["Principled BSDF"].inputs[0].default_value = plastic.diffuse_color
    places = {"x0_y0": (0, 0, 0), "x1_y0": (12, 0, 0), "x0_y1": (0, 12, 0), "x1_y1": (12, 12, 0)}
    for name, location in (*places.items(), ("keys", (90, -40, 0)), ("x0_y0", (480, -10, 52.4))):
        bpy.ops.wm.stl_import(filepath=str(folder / f"map_{name}.stl"))
        obj = bpy.context.active_object
        obj.location, obj.rotation_euler.y = location, np.pi * (location[2] > 0)
        obj.data.materials.append(plastic)
    bpy.context.view_layer.update()
    with studio.studio(list(bpy.data.objects), (900, 506), 12) as made:
        studio.render(made, str(folder / "parts.png"), "PNG")
    return Image.open(folder / "parts.png").convert("RGB")


def make() -> None:
    if not TILE.exists():
        sys.exit(f"The print needs NASA's SRTM tile at {TILE}.")
    with tempfile.TemporaryDirectory() as folder:
        save("real-place-print", parts(Path(folder)))
    save("godot", screenshot("godot"))

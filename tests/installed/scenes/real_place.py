"""Drop an elevation file and a route, drag a crop, and read the place under the cursor."""

import tempfile
from pathlib import Path

import bpy
import numpy as np


def play(window, sw):
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    folder = Path(tempfile.mkdtemp())
    heights = sw.Terrain(resolution=129, height=1200).heights()[::-1] + 300
    header = "ncols 129\nnrows 129\nxllcenter 11\nyllcenter 46\ncellsize 0.001"
    np.savetxt(folder / "alps.asc", heights, "%.1f", header=header, comments="")
    points = "".join(
        f'<rtept lon="{11.02 + t}" lat="{46.03 + t * t * 9}"/>' for t in (0, 0.04, 0.09)
    )
    (folder / "walk.gpx").write_text(f"<gpx><rte>{points}</rte></gpx>")
    files = [{"name": "alps.asc"}, {"name": "walk.gpx"}]
    yield from window.invoke(
        bpy.ops.shapewright.import_elevation, directory=str(folder), files=files
    )
    with window.in_view():
        bpy.ops.view3d.view_axis(type="TOP")
        assert bpy.types.SHAPEWRIGHT_FH_elevation.poll_drop(bpy.context)
    land = bpy.data.objects["alps"]
    assert [each.type for each in land.children] == ["CURVE"]

    yield from window.invoke(bpy.ops.shapewright.drag_crop)
    yield from window.move(*window.on_screen((-land.dimensions.x / 4, -land.dimensions.y / 4, 0)))
    window.event("LEFTMOUSE", "PRESS")
    yield from window.move(*window.on_screen((land.dimensions.x / 4, land.dimensions.y / 8, 0)))
    yield from window.screenshot("real_place")
    window.event("LEFTMOUSE", "RELEASE")
    yield from window.until(lambda: not window.running_tools())
    np.testing.assert_allclose(sw.settings(land).crop, (11.032, 46.032, 11.096, 46.08), atol=0.002)
    yield from window.press("Z", ctrl=True)
    assert sw.settings(bpy.data.objects["alps"]).crop is None

    sw.update(bpy.data.objects["alps"], solid=True, size="100mm")
    bpy.data.objects["alps"].select_set(True)
    with window.in_view():
        bpy.ops.view3d.view_selected()
    yield from window.screenshot("print")
    assert window.area.spaces.active.clip_start < window.region().data.view_distance / 10 < 0.05
    assert window.area.spaces.active.clip_end < 1001

import math

import bpy
import numpy as np
import pytest
import trimesh

import shapewright as sw
from shapewright.addon.ui import print_panel


def placed(*surfaces):
    """Trimeshes in millimetres, as one object."""
    surface, data = trimesh.util.concatenate(surfaces), bpy.data.meshes.new("Part")
    scale = 1000 * bpy.context.scene.unit_settings.scale_length
    data.from_pydata((surface.vertices / scale).tolist(), [], surface.faces.tolist())
    obj = bpy.data.objects.new("Part", data)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    return obj


def box(extents, middle=(0, 0, 0)):
    return trimesh.creation.box(extents).apply_translation(middle)


@pytest.mark.parametrize("scale_length", [1, 0.001])
def test_a_sealed_box_beside_a_floating_plate(scale_length):
    bpy.context.scene.unit_settings.scale_length = scale_length
    void = box((16, 16, 16))
    void.invert()
    obj = placed(box((20, 20, 20)), void, box((10, 10, 0.5), (30, 0, 0)))
    obj.scale.x = -1
    found = sw.check_print(obj, material="ABS")
    assert found.pop("size") == pytest.approx([45, 20, 20])
    assert found == pytest.approx(
        {
            "watertight": True,
            "volume": 20**3 - 16**3 + 50,
            "weight": 3.954 * 1.04,
            "thinnest_wall": 0.5,
            "thin_area": 200,
            "parts": 2,
            "voids": 1,
            "overhang_area": 16**2 + 100,
        },
        rel=1e-4,
    )


def test_a_sphere_overhangs_by_a_spherical_cap():
    obj = placed(trimesh.creation.icosphere(4, radius=50))
    for degrees in (20, 45):
        found = sw.check_print(obj, max_overhang=degrees)
        cap = math.tau * 50**2 * (1 - math.sin(math.radians(degrees)))
        assert found["overhang_area"] == pytest.approx(cap, rel=0.03)
    assert found["thinnest_wall"] == pytest.approx(100, rel=0.01)


def test_a_sharp_edge_is_no_thin_wall_and_a_surface_is_no_solid():
    assert sw.check_print(placed(trimesh.creation.cone(10, 10)))["thin_area"] == 0
    found = sw.check_print(sw.add(sw.Sheet()))
    assert (found["watertight"], found["volume"], found["thinnest_wall"]) == (False, None, None)
    with pytest.raises(sw.ShapewrightError, match="nothing to check"):
        sw.check_print(bpy.data.objects.new("Empty", None))
    with pytest.raises(sw.ShapewrightError, match="Did you mean 'petg'"):
        sw.check_print(bpy.context.object, material="pteg")


def test_the_panel_follows_its_limits_and_forgets_a_changed_object():
    obj = placed(box((20, 20, 20)), box((10, 10, 1), (30, 0, 0)))
    bpy.ops.shapewright.check_print()
    tinted = print_panel.current(bpy.context).tinted
    assert [len(tinted[name]) for name in ("thin", "loose", "overhang")] == [0, 12, 2]
    np.testing.assert_allclose(tinted["loose"].mean(axis=(0, 1)), (0.03, 0, 0), atol=1e-3)
    bpy.context.window_manager.shapewright_printer.min_wall = 1.5
    assert len(print_panel.current(bpy.context).tinted["thin"]) == 4
    obj.rotation_euler.x = 1
    bpy.context.view_layer.update()
    assert print_panel.current(bpy.context) is None

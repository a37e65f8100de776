import bpy
import numpy as np

import shapewright as sw
from support import ROOT, assert_matches_settings, scene_positions


def test_balls_from_mesh_of_format_1_go_on_following_with_their_keyframed_mass():
    """Blender 4.2 wrote the file: a cube's corners, whose mass is 0.5 at frame 1 and 0.75 at 3."""
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/fixtures/format-1/balls-from-mesh.blend"))
    obj, cube = bpy.data.objects["Blob"], bpy.data.objects["Cube"]
    assert not obj.modifiers
    assert_matches_settings(obj)
    cube.location.z = 2
    for frame, mass in ((1, 0.5), (3, 0.75)):
        bpy.context.scene.frame_set(frame)
        balls = np.array(sw.settings(obj).balls)
        np.testing.assert_allclose(balls[:, :3], scene_positions(cube) + np.array([3, 0, 2]))
        assert set(balls[:, 3]) == {mass} == {obj["metaballs_mass"]}
        assert_matches_settings(obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.shapewright.balls_from_handles()
    assert sw.settings(obj).balls == ((0, 0, 0, 0.5), (1, 0, 0, 0.25))
    assert_matches_settings(obj)

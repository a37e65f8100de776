import numpy as np
from PIL import Image

RENDER = """
import bpy
assert not hasattr(bpy.types.Object, "shapewright")
scene = bpy.context.scene
scene.render.resolution_x, scene.render.resolution_y, scene.cycles.samples = 96, 60, 2
scene.cycles.use_denoising = False
for frame in (1, 11, 21):
    scene.frame_set(frame)
    scene.render.filepath = f"//{frame}.png"
    bpy.ops.render.render(write_still=True)
"""


def test_add_landscape_and_fly(in_window):
    in_window("landscape")


def test_waves_and_sun_move_without_the_extension(blender, bare_blender, tmp_path):
    (tmp_path / "sea.toml").write_text(
        "[[water]]\nresolution = 33\nspeed = 4\nloop = 20\n"
        "[[sky]]\nstart_time = 17:00:00\nspeed = 2500\nclouds = 0\ndisc_size = 4\n"
    )
    blender.run("-b", "-c", "shapewright", "run", "sea.toml", "-o", "sea.blend", cwd=tmp_path)
    bare_blender.run("-b", "--disable-autoexec", "sea.blend", "--python-expr", RENDER, cwd=tmp_path)
    pictures = [np.asarray(Image.open(tmp_path / f"{n}.png"), float)[..., 2] for n in (1, 11, 21)]

    sun_rows = [np.nonzero(each[:22] == 255)[0].mean() for each in pictures]
    assert np.diff(sun_rows).min() > 2
    # Half a loop on, the waves are others. A whole loop on, they are the same in another light.
    likeness = np.corrcoef([np.diff(each[40:, 60:], axis=0).ravel() for each in pictures])[0]
    assert likeness[1] < 0.5 < 0.8 < likeness[2]

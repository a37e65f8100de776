import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from darkroom import PICTURES, rendered, save, screenshot, sheet
from PIL import Image, ImageDraw, ImageFont

import shapewright as sw
from shapewright.addon.preview import studio

FRAMES_A_SECOND = 6


def make() -> None:
    with tempfile.TemporaryDirectory() as folder:
        mask = Image.new("L", (560, 300), 255)
        letters = {"font": ImageFont.load_default(340), "stroke_width": 18, "anchor": "mm"}
        ImageDraw.Draw(mask).text((280, 150), "G O", **letters)
        mask.save(path := Path(folder, "mask.png"))
        looks = [f"--preset {name}" for name in ("puzzle", "honeycomb", "labyrinth", "triangles")]
        looks += [f"--source {path} --columns 42", "--preset globe"]
        save("maze-shapes", sheet([rendered(f"maze {look}") for look in looks], columns=3))
    printed()
    woven()
    _moving_pictures()


def printed() -> None:
    looks = (
        "marble --label Matilda",
        "marble --grid polar --plate 180mm --label Ada --label-style sunk",
        "puzzle_box",
    )
    tiles = [rendered(f"maze --preset {look}", (440, 330), 12) for look in looks]
    sheet(tiles, columns=3).save(PICTURES / "maze-printed.jpg", quality=85)


def woven() -> None:
    looks = ("--preset weave --columns 10 --rows 8", "--lettering GO --wall-height 0.35")
    save("maze-weave", sheet([rendered(f"maze {look}", (560, 380), 10) for look in looks], 2))


def _moving_pictures() -> None:
    with tempfile.TemporaryDirectory() as folder:
        frames = list(_animation(Path(folder, "frame.png")))
        save("maze-animation", *frames, *frames[-1:] * 6, frames_a_second=FRAMES_A_SECOND)
    save("maze-solve", screenshot("maze_tools-solved").crop((0, 52, 1150, 900)))
    save("maze-race", screenshot("maze_tools-race").crop((0, 52, 1150, 900)))


def _animation(path: Path) -> Iterator[Image.Image]:
    story = {"solver": "dfs", "animate": True, "build_time": 3}
    maze = sw.Maze(columns=10, rows=7, seed=4, wall_height=0.3, **story)
    bpy.ops.wm.read_homefile(use_empty=True)
    obj = sw.add(maze)
    scene = bpy.context.scene
    with studio.studio([obj], (520, 330), 1) as made:
        scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "5"
        scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.6
        scene.world.color, made.has_floor = (0.14, 0.15, 0.18), False
        for frame in range(10, scene.frame_current + 4, scene.render.fps // FRAMES_A_SECOND):
            scene.frame_set(frame)
            studio.render(made, str(path), "PNG")
            yield Image.open(path).convert("RGB")

import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from darkroom import rendered, save, screenshot, sheet
from PIL import Image, ImageDraw, ImageFont

import shapewright as sw
from shapewright.addon.headless import studio, workshop
from shapewright.addon.headless.tasks import Picture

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
        frames = list(_animation(Path(folder, "frame.png")))
        save("maze-animation", *frames, *frames[-1:] * 6, frames_a_second=FRAMES_A_SECOND)
    save("maze-solve", screenshot("maze_tools-solved").crop((0, 52, 1150, 900)))


def _animation(path: Path) -> Iterator[Image.Image]:
    maze = sw.Maze(columns=10, rows=7, seed=4, solver="dfs", animate=True, build_time=3)
    obj = workshop.place(maze, maze.mesh(), "", (0, 0, 0))
    scene = bpy.context.scene
    with studio.studio([obj], Picture(size=(440, 280), samples=8)) as made:
        for frame in range(10, scene.frame_current + 4, scene.render.fps // FRAMES_A_SECOND):
            scene.frame_set(frame)
            studio.render(made, str(path), "PNG")
            yield Image.open(path).convert("RGB")
    workshop.remove(obj)

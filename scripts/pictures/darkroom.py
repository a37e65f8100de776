"""Render through the command line, and put pictures together."""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PICTURES = ROOT / "docs" / "pictures"


def rendered(command: str, size: tuple[int, int] = (480, 360), samples: int = 16) -> Image.Image:
    """What `shapewright COMMAND --render` gives."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        quality = f"--render-size {size[0]}x{size[1]} --render-samples {samples}"
        arguments = [*shlex.split(f"{command} {quality}"), "--render", path]
        subprocess.run([sys.executable, "-m", "shapewright", *arguments], check=True, cwd=ROOT)
        return Image.open(path).convert("RGB")


def screenshot(name: str) -> Image.Image:
    """One that the window tests took. They need BLENDER: see docs/architecture.md."""
    return Image.open(ROOT / "build" / "screenshots" / f"{name}.png").convert("RGB")


def sheet(tiles: Sequence[Image.Image], columns: int) -> Image.Image:
    width, height = tiles[0].size
    whole = Image.new("RGB", (width * columns, height * -(-len(tiles) // columns)))
    for index, tile in enumerate(tiles):
        whole.paste(tile, (index % columns * width, index // columns * height))
    return whole


def save(name: str, *frames: Image.Image, frames_a_second: float = 12) -> None:
    """One frame is a picture; more are an animation."""
    PICTURES.mkdir(exist_ok=True)
    frames[0].save(
        PICTURES / f"{name}.webp",
        quality=85,
        save_all=True,
        append_images=frames[1:],
        duration=round(1000 / frames_a_second),
    )

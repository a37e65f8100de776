"""The sidebar's thumbnails, which ship with the extension."""

import tempfile
from pathlib import Path

from PIL import Image

from shapewright.addon.cli.main import main
from shapewright.addon.ui import thumbnails
from shapewright.core.kinds.registry import KINDS


def render(kind: str, preset: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        picture, size = Path(folder, "picture.png"), f"{thumbnails.SIZE}x{thumbnails.SIZE}"
        options = ["--render", str(picture), "--render-size", size, "--render-samples", "16"]
        if main([kind, "--preset", preset, *options]):
            raise SystemExit(f"{kind} {preset} did not render")
        Image.open(picture).convert("RGB").save(thumbnails.built_in(kind, preset), quality=88)


def make() -> None:
    thumbnails.BUILT_IN.mkdir(exist_ok=True)
    for old in thumbnails.BUILT_IN.iterdir():
        old.unlink()
    for name, kind in KINDS.items():
        for preset in kind.presets:
            render(name, preset)

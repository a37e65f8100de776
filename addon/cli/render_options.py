"""The picture that a command or a recipe asks for."""

import os
from dataclasses import dataclass

from ...core.errors import unknown
from ...core.settings.base import Setting
from ...core.settings.specs import Integer, Vector

RENDER_SIZE = Setting(
    Vector((1280, 800), "width, height", Integer(0, 16, 8192)), "The picture's size in pixels"
)
RENDER_SAMPLES = Setting(Integer(16, 1, 4096), "Samples for each pixel of the picture")
PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


@dataclass(frozen=True)
class RenderOptions:
    path: str = ""  # none is rendered without one
    size: tuple[int, ...] = RENDER_SIZE.default
    samples: int = RENDER_SAMPLES.default

    def file_format(self) -> str:
        suffix = os.path.splitext(self.path)[1].lower()
        if suffix not in PICTURE_FORMATS:
            raise unknown("picture format", suffix or self.path, PICTURE_FORMATS)
        return PICTURE_FORMATS[suffix]

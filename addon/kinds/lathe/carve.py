"""`sw.carve`."""

from collections.abc import Mapping
from typing import Any

from ....core.kinds.lathe.build import stroke_on
from ....core.kinds.lathe.kind import Lathe
from ...bpy_types import Object
from ...live import editing
from ...live.live_object import LiveObject


def carve(obj: Object, path: Any, knife: Mapping[str, Any]) -> None:
    editing.read(obj)
    lathe = LiveObject.of_kind(obj, Lathe).settings
    editing.update(obj, {"strokes": [*lathe.strokes, stroke_on(lathe, path, knife)]})

"""The lathe in Blender: its materials, its carving tool, and templates from curves."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ....core.errors import ShapewrightError
from ....core.lathe import Lathe
from .. import Extras, Paint
from .paints import PAINTS, pin_grain

if TYPE_CHECKING:
    from ....core.mesh import Mesh
    from ...headless.studio import Studio


class LatheExtras(Extras):
    def paints(self, settings: Lathe) -> list[Paint]:
        return [PAINTS[settings.material]]

    def dress(self, obj: Any, settings: Lathe, mesh: Mesh | None) -> None:
        if mesh is not None:
            pin_grain(obj.data, settings.radius, settings.length)

    def stage(self, obj: Any, studio: Studio) -> None:
        from . import staging

        if len(studio.objects) == 1:
            staging.stage(obj, studio)

    def attach(self, undo: ExitStack) -> None:
        from . import operators, results

        operators.attach(undo)
        undo.callback(results.showing.close)

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        from . import panel

        panel.draw_tools(layout, context, obj)

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        from . import panel

        return panel.draw_setting(layout, obj, name)


EXTRAS = LatheExtras()


def settings_of(obj: Any) -> Lathe:
    from ...scene import stored

    settings = stored.read(obj)
    if not isinstance(settings, Lathe):
        raise ShapewrightError(f"{obj.name} is a {settings.label}, not a Lathe.")
    return settings


def carve(obj: Any, path: Any, knife: Mapping[str, Any]) -> None:
    from ....core.lathe.turn import stroke_on
    from ...scene import live

    lathe = settings_of(obj)
    live.update(obj, {"strokes": [*lathe.strokes, stroke_on(lathe, path, knife)]})

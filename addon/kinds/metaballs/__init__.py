"""The blobs' material, and the balls as handles or as another mesh's vertices."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ....core.layer_names import COLOUR
from ....core.metaballs import Metaballs
from ...handles import NEGATIVE, ORDER, RAYS, HandleExtras
from ...nodes import Tree
from .. import Paint

if TYPE_CHECKING:
    from ....core.mesh import Mesh
    from ...handles.poses import Poses

DISPLAY_SIZES = 1e-4, 1000  # Blender's limits


class MetaballsExtras(HandleExtras):
    rows, held, noun, is_chain = "balls", ("balls", "colours", "ball_rays"), "ball", False

    def paints(self, settings: Metaballs) -> list[Paint]:
        return [Paint("Blob", (0.75, 0.1, 0.06), roughness=0.3, detail=_painted)]

    def from_poses(self, obj: Any, poses: Poses) -> dict[str, str]:
        from . import rows, source

        return source.rows(obj) if self.source(obj) else rows.from_poses(obj, poses)

    def to_poses(self, settings: Metaballs) -> Poses:
        from . import rows

        return rows.to_poses(settings)

    def style(self, handles: list[Any], settings: Metaballs) -> None:
        size = _display_size(settings)
        for handle in handles:
            handle.empty_display_type, handle.empty_display_size = "SPHERE", size
            handle.show_in_front = True
            if handle.color[:3] == (1, 1, 1):
                index = round(getattr(handle, ORDER)) - 1
                handle.color[:3] = settings.colours[index % len(settings.colours)]

    def fresh_colour(self, obj: Any, index: int) -> tuple[float, ...]:
        from . import rows

        colours = rows.listed(obj, "colours")
        return colours[index % len(colours)]

    def source(self, obj: Any) -> Any:
        from . import source

        return source.of(obj)

    def lies_flat(self, obj: Any) -> bool:
        return obj.shapewright.metaballs.flat

    def dress(self, obj: Any, settings: Metaballs, mesh: Mesh | None) -> None:
        from ...handles import family, keeping
        from . import source

        with keeping.changing(obj):
            is_new = self.source(obj) and not keeping.is_held(obj, self)
            if is_new and settings.balls.packed != source.rows(obj)["balls"]:
                source.drop(obj)
            super().dress(obj, settings, mesh)
        handles, size = family.of(obj).handles, _display_size(settings)
        if handles and abs(handles[0].empty_display_size / size - 1) > 1e-6:
            for handle in handles:
                handle.empty_display_size = size

    def attach(self, undo: ExitStack) -> None:
        from ...ui.base import register_classes
        from .source import CLASSES

        super().attach(undo)
        register_classes(undo, *CLASSES)

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        from . import source

        is_drawn = super().draw_setting(layout, obj, name)
        if name == self.rows:
            source.draw(layout, obj)
        return is_drawn

    def draw_handle(self, layout: Any, obj: Any, handle: Any) -> None:
        layout.prop(handle, "scale", text="Mass")
        layout.prop(handle, NEGATIVE)
        if not getattr(handle, NEGATIVE):
            layout.prop(handle, "color", text="Colour")
        values = obj.shapewright.metaballs
        if values.flat and values.outline == "radial":
            layout.prop(handle, RAYS)


def _display_size(settings: Metaballs) -> float:
    """A handle's scale is its mass, so this draws it at the radius that its ball has alone."""
    return min(max(1 / settings.threshold, DISPLAY_SIZES[0]), DISPLAY_SIZES[1])


def _painted(tree: Tree) -> dict[str, Any]:
    return {"Base Color": tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]}


EXTRAS = MetaballsExtras()

"""A curve's material, its handles and its construction."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ....core.bezier import Bezier
from ...handles import HandleExtras
from .. import Paint

if TYPE_CHECKING:
    from ....core.mesh import Mesh
    from ...handles.poses import Poses


class BezierExtras(HandleExtras):
    rows, held, noun, is_chain = "points", ("points",), "point", True
    keyed = ("t",)

    def paints(self, settings: Bezier) -> list[Paint]:
        return [Paint("Tube", (0.02, 0.3, 0.42), roughness=0.25)]

    def gather(self, obj: Any) -> dict[str, Any]:
        from . import construction

        return super().gather(obj) | construction.gather(obj)

    def from_poses(self, obj: Any, poses: Poses) -> dict[str, str]:
        from ...handles.poses import packed

        return {"points": packed(poses.places)}

    def to_poses(self, settings: Bezier) -> Poses:
        import numpy as np

        from ...handles.poses import Poses

        return Poses(np.array(settings.points), *[np.empty(0)] * 3)

    def style(self, handles: list[Any], settings: Bezier) -> None:
        size = extent(settings) / max(50, len(settings.points))
        for handle in handles:
            handle.empty_display_type, handle.empty_display_size = "SPHERE", size
            handle.show_in_front = True

    def dress(self, obj: Any, settings: Bezier, mesh: Mesh | None) -> None:
        from ...handles import keeping
        from . import construction

        with keeping.changing(obj):
            keeping.hand_over(obj, self, settings)
            construction.dress(obj, settings)
            super().dress(obj, settings, mesh)

    def exported(self, obj: Any) -> list[Any]:
        from ...scene import companions

        return [obj, *companions.of(obj)]

    def as_solid(self, obj: Any, undo: ExitStack) -> Any:
        from ...headless.exporters import joined

        parts = self.exported(obj)
        return joined(parts, undo) if len(parts) > 1 else None

    def show(self, obj: Any, space: Any) -> None:
        """Step back until the handles, which lie outside the curve, are in view too."""
        from ...handles import family
        from ...scene import viewport

        low, high = viewport.bounds(obj)
        for handle in family.of(obj).handles:
            reach = (handle.matrix_world.translation - (low + high) / 2).length
            space.region_3d.view_distance = max(space.region_3d.view_distance, 3 * reach)

    def attach(self, undo: ExitStack) -> None:
        from ...ui.base import register_classes
        from .operators import CLASSES

        super().attach(undo)
        register_classes(undo, *CLASSES)

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        from . import construction

        if name == "t":
            return construction.draw_t(layout, obj)
        is_drawn = super().draw_setting(layout, obj, name)
        if name == self.rows:
            buttons = layout.column(align=True)
            buttons.operator("shapewright.add_control_point", icon="ADD")
            buttons.operator("shapewright.split_curve", icon="MOD_EDGESPLIT")
            buttons.operator("shapewright.convert_curve", icon="OUTLINER_OB_CURVE")
        return is_drawn


def extent(settings: Bezier) -> float:
    """The longest side of the box round the control points."""
    return max(max(axis) - min(axis) for axis in zip(*settings.points, strict=True))


EXTRAS = BezierExtras()

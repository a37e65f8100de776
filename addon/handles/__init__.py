"""Handles: child empties that hold a live object's rows, such as its control points.

The object's own property for those rows is a letterbox. Whatever is written there, by a preset or
by `sw.update`, is built and then handed on to the handles; from then on it says `HELD`, and the
rows are read from the scene.
"""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ..kinds import Extras

if TYPE_CHECKING:
    from ...core.mesh import Mesh
    from .poses import Poses

HELD = "held by handles"
MOST_HANDLES = 5000
# Properties of a handle.
ORDER, NEGATIVE, RAYS = "shapewright_order", "shapewright_negative", "shapewright_rays"


class HandleExtras(Extras):
    """What the kinds that have handles share. Each says how its rows and its handles correspond."""

    rows: str  # the setting with a row for each handle
    held: tuple[str, ...]  # that one, and any others that handles hold
    noun: str
    is_chain: bool  # whether their order matters, and they have neither size nor colour

    def from_poses(self, obj: Any, poses: Poses) -> dict[str, str]:
        """The held settings, packed."""
        raise NotImplementedError

    def to_poses(self, settings: Any) -> Poses:
        raise NotImplementedError

    def style(self, handles: list[Any], settings: Any) -> None:
        """Say how new handles are drawn."""
        raise NotImplementedError

    def fresh_colour(self, obj: Any, index: int) -> tuple[float, ...]:
        """That of a handle that has none of its own."""
        return 1, 1, 1

    def source(self, obj: Any) -> Any:
        """The object that stands in for the handles, if one does."""
        return None

    def lies_flat(self, obj: Any) -> bool:
        """Whether only X and Y of the handles count."""
        return False

    def draw_handle(self, layout: Any, obj: Any, handle: Any) -> None:
        """The active handle's own settings, beyond its place."""

    def gather(self, obj: Any) -> dict[str, Any]:
        from . import keeping

        return keeping.gather(obj, self)

    def dress(self, obj: Any, settings: Any, mesh: Mesh | None) -> None:
        from . import bake, follow, keeping

        follow.listen_for_frames()
        keeping.hand_over(obj, self, settings)
        bake.review(obj)

    def complete_copy(self, obj: Any) -> None:
        """That waits until the rows are handed over."""

    def has_own_children(self, obj: Any, children: list[Any]) -> bool:
        return any(child.type == "EMPTY" for child in children) or bool(self.source(obj))

    def upgrade(self, obj: Any, version: int) -> None:
        from . import bake

        if version == 1:
            bake.name_settings(obj)

    def is_baked(self, obj: Any) -> bool:
        from . import bake

        return bake.shows(obj)

    def attach(self, undo: ExitStack) -> None:
        from . import registration

        registration.attach(undo)

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        from . import panel

        panel.draw_tools(layout, context, obj, self)

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        from . import panel

        if name == self.rows:
            panel.draw_handles(layout, obj, self)
        return name in self.held

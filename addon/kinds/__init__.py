"""What each kind adds in Blender. The module named after a kind has an `EXTRAS`.

Those modules load when the extension is enabled, and on a command line that may never start
Blender. So they import numpy and bpy only inside functions.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ...core.settings import Settings
from ..nodes import Tree

if TYPE_CHECKING:
    from ...core.mesh import Floats, Mesh
    from ...core.terrain.ground import Ground
    from ..headless.formats import Format
    from ..headless.studio import Studio


@dataclass(frozen=True)
class Paint:
    """One material. `detail` gives further inputs of its Principled BSDF, or replaces these."""

    name: str
    colour: tuple[float, float, float]
    roughness: float
    metallic: float = 0
    detail: Callable[[Tree], dict[str, Any]] | None = None
    nodes: Callable[[Any, Tree], None] | None = None  # builds the whole material instead


class Extras:
    """The places where shared code calls on a kind. Each does nothing unless a kind says so."""

    # Sea and sky lie round other things: they overlap them, and are left out when those are framed.
    surrounds = False
    # Settings that `gather` finds where nodes read them, so that a keyframe needs no rebuild.
    keyed: tuple[str, ...] = ()

    def paints(self, settings: Any) -> list[Paint]:
        """The material of each slot. Objects share those of the same name."""
        return []

    def dress(self, obj: Any, settings: Any, mesh: Mesh | None) -> None:
        """Bring modifiers, node inputs and companions into line, after any add or edit.

        `mesh` is None where only `look` settings changed. All checks have passed by now.
        """

    def complete_copy(self, obj: Any) -> None:
        """Give a duplicate the children that its original has."""
        from ..scene import companions

        companions.copy_from_original(obj)
        companions.stamp(obj)

    def has_own_children(self, obj: Any, children: list[Any]) -> bool:
        """Whether an object in a file that has just been opened needs no completing."""
        return True

    def upgrade(self, obj: Any, version: int) -> None:
        """Migrate what the kind keeps in the scene, beyond its settings and nodes."""

    def gather(self, obj: Any) -> dict[str, Any]:
        """The settings that the scene holds, as handles do, in the form that JSON gives back."""
        return {}

    def is_baked(self, obj: Any) -> bool:
        """Whether a stored mesh shows the present settings, so that the object's own can wait."""
        return False

    def formats(self) -> dict[str, Format]:
        """Further files that one object of this kind can be written as, by suffix."""
        return {}

    def exported(self, obj: Any) -> list[Any]:
        """The objects that stand for this one in a mesh file."""
        return [obj]

    def as_solid(self, obj: Any, undo: ExitStack) -> Any:
        """For a print: one object in place of all the `exported` ones, where those overlap."""
        return None

    def as_polygons(self, obj: Any, undo: ExitStack) -> Any:
        """For an object that only a shader draws, a stand-in that lasts for one export."""
        return obj

    def stage(self, obj: Any, studio: Studio) -> None:
        """Adjust the camera and light that the command line has set up."""

    def show(self, obj: Any, space: Any) -> None:
        """Adjust a viewport that has just been pointed at the object."""

    def ground(self, obj: Any) -> Ground | None:
        """The heights that a flying camera stays above, and that a sea's shore follows."""
        return None

    def is_endless(self, obj: Any) -> bool:
        """Whether it fills all space, so that new objects go inside it and not beside it."""
        return False

    def field(self, obj: Any) -> Callable[[Floats], Floats] | None:
        """What a flying camera stays out of: distances for (n, 3) points in the object's space."""
        return None

    def attach(self, undo: ExitStack) -> None:
        """Register the kind's own operators, tools and handlers."""

    def draw_add(self, layout: Any) -> None:
        """Further entries for the Add panel and menu."""

    def draw_tools(self, layout: Any, context: Any, obj: Any) -> None:
        """Buttons above the settings."""

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        """Draw a setting in the sidebar in a way of the kind's own, and return True if so."""
        return False


def extras(kind: type[Settings]) -> Extras:
    return import_module(f".{kind.kind}", __package__).EXTRAS

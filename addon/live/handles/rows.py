"""How a kind's rows and its handles correspond.

The object's own property for those rows holds a pending value. Whatever is written there, by a
preset or by `sw.update`, is built and then handed on to the handles; from then on it says `HELD`,
and the rows are read from the scene.
"""

from contextlib import ExitStack
from typing import Any, Generic, NamedTuple

from ....core.arrays import Floats, Ints
from ....core.geometry.moments import Moments
from ....core.settings.specs import PACKED, Table
from ...bpy_types import Object
from .. import stored
from ..live_object import Kind

HELD = "held by handles"
MAX_HANDLES = 5000
# Properties of a handle.
ORDER, NEGATIVE, RAYS = "shapewright_order", "shapewright_negative", "shapewright_rays"


class Poses(NamedTuple):
    places: Floats  # (n, 3)
    sizes: Floats  # the mean scale, below zero for a handle that is marked negative
    colours: Floats  # (n, 3)
    rays: Ints
    frames: Floats  # (n, 3, 3): the rotation and the scale


class HandleRows(Generic[Kind]):
    rows: str  # the setting with a row for each handle
    held: tuple[str, ...]  # that one, and any others that handles hold
    noun: str
    is_chain: bool  # whether their order matters, and they have neither mass nor colour

    def define_properties(self, cleanup: ExitStack) -> None:
        """Those of the kind's own handles, which must exist before any file is looked at."""

    def from_poses(self, obj: Object, poses: Poses) -> dict[str, str]:
        """The held settings, packed."""
        raise NotImplementedError

    def to_handles(self, obj: Object, now: Poses, settings: Kind) -> None:
        """Change what differs, and no more, so that nothing is evaluated again for nothing."""
        raise NotImplementedError

    def style(self, handles: list[Object], settings: Kind) -> None:
        """Say how new handles are drawn."""
        raise NotImplementedError

    def fresh_colour(self, obj: Object, index: int) -> tuple[float, ...]:
        """That of a handle that has none of its own."""
        return 1, 1, 1

    def has_input(self, obj: Object) -> bool:
        """Whether a scene input stands in for the handles."""
        return False

    def row_ids(self, obj: Object, graph: Any) -> Ints | None:
        """What tells the rows apart from frame to frame, where their order does not."""
        return None

    def velocities(self, points: Floats, moments: Moments[Kind]) -> Floats:
        """Those of the mesh's vertices, in metres a frame."""
        raise NotImplementedError

    def lies_flat(self, obj: Object) -> bool:
        """Whether only X and Y of the handles count."""
        return False


def listed(obj: Object, name: str) -> Table:
    """A list, such as the colours, as the handles were last given it."""
    text, setting = getattr(stored.group(obj), name), stored.kind_of(obj).declared[name]
    return setting.check(name, text) if text.startswith(PACKED) else setting.default

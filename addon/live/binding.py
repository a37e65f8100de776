"""Settings that the scene holds: in handles, or where nodes read them and keyframes reach them."""

from typing import Any

from ..bpy_types import Object


class SceneBinding:
    """The default holds none."""

    # Those that nodes read, so that a keyframe needs no rebuild. An edit of the setting itself
    # wins until it has been handed on to the scene.
    keyed: tuple[str, ...] = ()
    completes_copies = False  # whether it gives a duplicate its children by itself

    def read_from_scene(self, obj: Object) -> dict[str, Any]:
        """In the form that JSON gives back."""
        return {}

    def is_baked(self, obj: Object) -> bool:
        """Whether a stored mesh shows the present settings, so that the object's own can wait."""
        return False

    def has_own_children(self, obj: Object, children: list[Object]) -> bool:
        """Whether an object in a file that has just been opened needs no completing."""
        return True

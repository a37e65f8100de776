"""Every difference between the supported versions of Blender."""

from typing import Any

import bpy

# From 4.5, a path property must say that it understands paths relative to the .blend.
PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def node_tree(owner: Any) -> Any:
    """The nodes of a material or a world."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def can_denoise() -> bool:
    """Some Linux distributions build Cycles without its denoiser."""
    import _cycles  # pyright: ignore[reportMissingImports]

    return _cycles.with_openimagedenoise

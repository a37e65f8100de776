"""Every difference between the supported versions of Blender."""

import atexit
import typing
from typing import Any

import bpy
import gpu

# From 4.5, a path property must say that it understands paths relative to the .blend.
PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()

EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
HAS_SHADER_LOOPS = bpy.app.version >= (5, 0)
HAS_SHADER_RAYCAST = hasattr(bpy.types, "ShaderNodeRaycast")
# Before 4.5, custom normals are not a plain attribute: they are packed, corner by corner.
HAS_FREE_NORMALS = bpy.app.version >= (4, 5)
# From 4.5, a mesh that Geometry Nodes take from another object keeps its name.
KEEPS_MESH_NAMES = bpy.app.version >= (4, 5)

HAS_FREESTYLE_ATTRIBUTES = bpy.app.version >= (5, 0)
# What an ID's animation data must share with another's to play the same curves.
ACTION_PROPERTIES = ("action", "action_slot") if bpy.app.version >= (4, 4) else ("action",)


def modifier_input(modifier: Any, identifier: str) -> tuple[Any, str]:
    """The owner and path of a Geometry Nodes modifier's input, to draw, drive or keyframe it."""
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def set_modifier_input(modifier: Any, identifier: str, value: Any) -> None:
    owner, path = modifier_input(modifier, identifier)
    if owner == modifier:
        modifier[identifier] = value
    else:
        setattr(owner, path, value)


def fcurves(block: Any) -> Any:
    """The curves of the action that a data-block plays. It must have one."""
    animation = block.animation_data
    if bpy.app.version < (4, 4):
        return animation.action.fcurves
    strips = (strip for layer in animation.action.layers for strip in layer.strips)
    bags = (strip.channelbag(animation.action_slot) for strip in strips if animation.action_slot)
    return next((bag.fcurves for bag in bags if bag), ())


def copy_action(source: Any, target: Any) -> None:
    """Have a data-block play its own copy of the action that another plays."""
    given, animation = source.animation_data, target.animation_data_create()
    animation.action = given.action.copy()
    if bpy.app.version >= (4, 4) and given.action_slot:
        animation.action_slot = animation.action.slots[given.action_slot.identifier]


def node_tree(owner: Any) -> Any:
    """The nodes of a material or a world."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def can_denoise() -> bool:
    """Some Linux distributions build Cycles without its denoiser."""
    import _cycles

    return _cycles.with_openimagedenoise


def can_write_depth() -> bool:
    """Metal has `gl_FragDepth` only for a shader that declares it, which Python can from 4.5."""
    return bpy.app.version >= (4, 5) or gpu.platform.backend_type_get() != "METAL"


def _release_classes() -> None:
    """typing caches our generic classes, and through them bpy, whose 4.5 wheel then never exits."""
    module: Any = typing
    for clear_cache in module._cleanups:
        clear_cache()


if not bpy.app.binary_path:
    atexit.register(_release_classes)

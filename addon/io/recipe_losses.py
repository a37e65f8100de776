"""What an object holds beyond the settings and the placement that would rebuild it."""

from ..bpy_types import Object
from ..live import companions, handwork, links, stored
from ..live.record import Record


def settings(obj: Object) -> list[str]:
    if not stored.is_live(obj) or not stored.is_readable(obj):
        is_ours = obj.parent and companions.is_own(obj)
        if not is_ours:
            return ["the whole object, which is not live"]
        return ["animation"] if _is_animated(obj) else []

    record = Record.of(obj.data)
    is_sculpted = handwork.shape_loss(obj, record)
    foreign = [each.name for each in companions.foreign_modifiers(obj)]
    axes = obj.matrix_world.to_3x3().normalized()
    found = {
        "sculpting, mesh edits or shape keys": is_sculpted,
        "painted layers, UV maps or vertex groups": handwork.layer_loss(obj, record),
        f"modifiers ({', '.join(foreign)})": foreign,
        "materials of its own": companions.has_foreign_materials(obj),
        "animation or constraints": _is_animated(obj),
        "the objects that it follows": links.sources(obj),
        "its parent": obj.parent,
        "shear": not axes.is_orthogonal_axis_vectors,
        "being hidden": obj.hide_render,
        "settings that are not built yet": stored.is_stale(obj),
    }
    return [name for name, present in found.items() if present]


def _is_animated(obj: Object) -> bool:
    return bool((obj.animation_data and obj.animation_data.action) or obj.constraints)

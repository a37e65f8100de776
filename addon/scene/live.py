"""Adding and editing live objects. Every check comes before the first change to the scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import bpy

from ...core.errors import HandWorkError, ShapewrightError
from ...core.mesh import Mesh
from ...core.settings import Setting, Settings
from ...core.specs import Vector
from ...core.steps import Steps, finish
from ..kinds import extras
from . import companions, handwork, materials, stored, writer
from .record import Record
from .surface import SceneSurface

LOCATION = Setting(Vector((0, 0, 0)), "Where the object goes")


def add(settings: Settings, name: str = "", location: Sequence[float] = (0, 0, 0)) -> Any:
    if not isinstance(settings, Settings):
        raise ShapewrightError(f"Expected settings such as Terrain(seed=7), not {settings!r}.")
    if not isinstance(name, str):
        raise ShapewrightError(f"name must be text, not {name!r}.")
    location = LOCATION.check("location", location)
    require_object_mode(bpy.context.view_layer.objects.active)
    return place(settings, settings.mesh(), name, location)


def place(settings: Settings, mesh: Mesh, name: str, location: Sequence[float]) -> Any:
    """A new object, selected and active, for a mesh that these settings built."""
    name = name or settings.label
    data = bpy.data.meshes.new(name)
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    collection = bpy.context.collection
    is_linked = collection.library or collection.override_library
    (bpy.context.scene.collection if is_linked else collection).objects.link(obj)
    try:
        record = Record(facts=mesh.facts, solid=mesh.solid)
        writer.write_whole(data, mesh, record)
        _remember(obj, settings, record, mesh)
    except BaseException:
        companions.remove([obj, *obj.children])
        raise
    # An object that a script has just removed is still listed, as None.
    for other in filter(None, list(bpy.context.view_layer.objects.selected)):
        other.select_set(False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return obj


def update(obj: Any, changes: Mapping[str, Any], keep_copy: bool = False) -> None:
    settings = stored.read(obj).replace(**changes)
    try:
        build = plan(obj, settings, afresh=not changes)
        if build is None:
            repaint(obj, settings)
        else:
            commit(obj, settings, finish(build))
    except HandWorkError:
        if not keep_copy:
            raise
        mesh = settings.mesh()
        _keep_copy(obj)
        commit(obj, settings, mesh, overwrite=True)


def plan(obj: Any, settings: Settings, afresh: bool = False) -> Steps[Mesh] | None:
    """The build that takes the object to these settings, or None if `repaint` is enough."""
    require_editable(obj)
    record = Record.of(obj.data)
    if record.values and not afresh:
        built = stored.checked(obj, record.values)
        shape = (name for name, setting in settings.declared.items() if not setting.look)
        if all(getattr(built, name) == getattr(settings, name) for name in shape):
            return None
    handwork.protect_shape(obj, record)
    return settings.build()


def commit(obj: Any, settings: Settings, mesh: Mesh, overwrite: bool = False) -> None:
    """Put a finished build in place. `overwrite` gives up the hand work that stands in its way."""
    record = Record.of(obj.data)
    same_faces = mesh.topology.key == record.topology
    if overwrite:
        same_faces = same_faces and handwork.has_same_faces(obj.data, record)
        obj.shape_key_clear()
    elif not same_faces:
        handwork.protect_layers(obj, record)
    if same_faces:
        writer.write_changes(obj.data, mesh, record, overwrite)
    else:
        if obj.vertex_groups:  # clearing even none has Blender rebuild its whole depsgraph
            obj.vertex_groups.clear()
        writer.write_whole(obj.data, mesh, record)
    record.facts, record.solid = mesh.facts, mesh.solid
    _remember(obj, settings, record, mesh)


def repaint(obj: Any, settings: Settings) -> None:
    """Apply a change of colour or material to the mesh as it is, hand work and all."""
    record = Record.of(obj.data)
    if settings != stored.checked(obj, record.values):
        layers, facts = settings.repaint(SceneSurface(obj.data, record))
        # New vertices change a layer's checksum too, and would pass for painting.
        if handwork.has_same_faces(obj.data, record):
            handwork.protect_paint(obj, record, list(layers))
        writer.write_layers(obj.data, layers, record, overwrite=True)
        record.facts |= facts
        obj.data.update()
    _remember(obj, settings, record, None)


def _remember(obj: Any, settings: Settings, record: Record, mesh: Mesh | None) -> None:
    """Store the settings, on this object and on the linked duplicates that share its mesh."""
    own = extras(type(settings))
    materials.assign(obj, own.paints(settings), record)
    for sharer in _sharers(obj):
        if sharer == obj or (stored.is_live(sharer) and stored.is_local(sharer)):
            stored.write(sharer, settings, record.facts)
            own.dress(sharer, settings, mesh)
    record.values = stored.values(obj)
    record.store(obj.data)


def _sharers(obj: Any) -> list[Any]:
    if obj.data.users == 1:
        return [obj]
    return [other for other in bpy.data.objects if other.data == obj.data]


def _keep_copy(obj: Any) -> None:
    copy = obj.copy()
    copy.data = obj.data.copy()
    copy.name = copy.data.name = f"{obj.name} (hand work)"
    for collection in obj.users_collection:
        collection.objects.link(copy)
    _forget(copy)
    copy.hide_render = True
    if copy.name in bpy.context.view_layer.objects:
        copy.hide_set(True)


def detach(obj: Any) -> None:
    stored.kind_of(obj)
    require_editable(obj)
    # Linked duplicates go together, or an edit of one would still rebuild the other's mesh.
    for sharer in _sharers(obj):
        _forget(sharer)


def _forget(obj: Any) -> None:
    obj.property_unset("shapewright")
    obj.data.property_unset("shapewright")


def require_editable(obj: Any) -> None:
    if not stored.is_local(obj):
        raise ShapewrightError(f"{obj.name} is linked from another file. Make it local to edit it.")
    for sharer in _sharers(obj):
        require_object_mode(sharer)


def require_object_mode(obj: Any) -> None:
    if obj is not None and obj.mode != "OBJECT":
        mode = obj.mode.replace("_", " ").title()
        raise ShapewrightError(f"{obj.name} is in {mode} Mode. Switch to Object Mode first.")

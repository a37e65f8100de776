"""Adding and editing live objects. Every check comes before the first change to the scene."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ...core.errors import HandWorkError, ShapewrightError
from ...core.geometry.mesh import Mesh
from ...core.settings.base import FORMAT_VERSION, Setting, Settings
from ...core.settings.specs import Rows, Structured, Vector
from ...core.steps import Steps, finish
from ..bpy_types import Object, all_objects, context, current_scene, new_object, view_layer
from ..nodes import drivers, ownership
from . import (
    companions,
    handwork,
    links,
    materials,
    properties,
    scaling,
    stored,
    template_mesh,
    tracker,
    upgrades,
    writer,
)
from .adapter import adapter_for, adapters
from .live_object import LiveObject
from .record import Record
from .surface import SceneSurface

LOCATION = Setting(Vector((0, 0, 0)), "Where the object goes")


def add(settings: Settings, name: str = "", location: Sequence[float] = (0, 0, 0)) -> Any:
    if not isinstance(settings, Settings):
        raise ShapewrightError(f"Expected settings such as Terrain(seed=7), not {settings!r}.")
    if not isinstance(name, str):
        raise ShapewrightError(f"name must be text, not {name!r}.")
    location = LOCATION.check("location", scaling.in_units(location, stored.scene_unit()))
    require_object_mode(view_layer().objects.active)
    return place(settings, settings.mesh(), name, location)


def place(
    settings: Settings, mesh: Mesh, name: str, location: Sequence[float], like: Any = None
) -> Any:
    """A new object, selected and active, for a mesh that these settings built.

    It takes the place, materials, modifiers and animation of the object that it is `like`.
    """
    name = name or settings.kind_label
    data, record = template_mesh.new_mesh(name, mesh)
    record.facts, record.solid = dict(mesh.facts), mesh.solid
    if like is None:
        obj = new_object(name, data)
        obj.shapewright.unit = unit = stored.scene_unit()
        obj.location, obj.scale = location, [1 / unit] * 3
    else:
        obj, record.materials = like.copy(), Record.of(like.data).materials
        for material in like.data.materials:
            data.materials.append(material)
        obj.name, obj.data = name, data
    collection = context().collection
    is_linked = collection.library or collection.override_library
    here = current_scene().collection if is_linked else collection
    for each in like.users_collection if like else [here]:
        each.objects.link(obj)
    try:
        _remember(obj, settings, record, mesh)
    except BaseException:
        companions.remove([obj, *obj.children])
        raise
    # An object that a script has just removed is still listed, as None.
    for other in filter(None, list(view_layer().objects.selected)):
        other.select_set(False)
    obj.select_set(True)
    view_layer().objects.active = obj
    return obj


def read(obj: Object) -> Settings:
    """The settings of an object that may have been appended since the scene was last evaluated."""
    stored.kind_of(obj)
    upgrades.upgrade(obj)
    return LiveObject.of(obj).settings


def update(obj: Object, changes: Mapping[str, Any], keep_copy: bool = False) -> Settings:
    before = read(obj)
    if (ratio := scaling.mismatch(obj)) != 1:
        changes = {name: scaling.in_units(value, ratio) for name, value in changes.items()}
    resets = before.resets(before.values(), changes)
    settings = before.replace(**resets | dict(changes))
    if is_true_size := bool(resets) and ratio != 1:  # a source brings its size in true metres
        settings = settings.replace(**properties.rescaled(type(settings), settings.values(), ratio))
    try:
        build = plan(obj, settings, afresh=not changes)
        if build is None:
            repaint(obj, settings)
        else:
            commit(obj, settings, finish(build), is_true_size=is_true_size)
    except HandWorkError:
        if not keep_copy:
            raise
        mesh = settings.mesh()
        record = Record.of(obj.data)
        keeps_faces = mesh.topology.key == record.topology and handwork.has_same_faces(
            obj.data, record
        )
        _keep_copies(obj, keeps_faces)
        commit(obj, settings, mesh, overwrite=True, is_true_size=is_true_size)
    return settings


def plan(obj: Object, settings: Settings, afresh: bool = False) -> Steps[Mesh] | None:
    """The build that takes the object to these settings, or None if `repaint` is enough."""
    require_editable(obj)
    record = Record.of(obj.data)
    if record.values and not afresh:
        built = stored.checked(obj, record.values)
        if all(getattr(built, name) == getattr(settings, name) for name in settings.shaping()):
            return None
    handwork.protect_shape(obj, record)
    return settings.build()


def commit(
    obj: Object, settings: Settings, mesh: Mesh, overwrite: bool = False, is_true_size: bool = False
) -> None:
    """Put a finished build in place. `overwrite` gives up the hand work that stands in its way.

    `is_true_size` says that the settings are in true metres, whatever the object's own unit was.
    """
    record = Record.of(obj.data)
    same_faces = mesh.topology.key == record.topology
    if overwrite:
        same_faces = same_faces and handwork.has_same_faces(obj.data, record)
        obj.shape_key_clear()
        with ownership.writing(obj) as written:  # one that was applied is needed again
            written.forget(ownership.MODIFIER)
    elif not same_faces:
        for sharer in _sharers(obj):
            handwork.protect_layers(sharer, record)
    if same_faces:
        writer.write_changes(obj.data, mesh, record, overwrite)
    else:
        if obj.vertex_groups:  # clearing even none has Blender rebuild its whole depsgraph
            obj.vertex_groups.clear()
        writer.write_whole(obj.data, mesh, record)
    record.facts, record.solid = dict(mesh.facts), mesh.solid
    for sharer in _sharers(obj):
        if overwrite:
            scaling.restore_applied(sharer)
        if is_true_size:
            scaling.adopt_scene_unit(sharer)
    _remember(obj, settings, record, mesh)


def repaint(obj: Object, settings: Settings) -> None:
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


def _remember(obj: Object, settings: Settings, record: Record, mesh: Mesh | None) -> None:
    """Store the settings, on this object and on the linked duplicates that share its mesh."""
    own = adapters[settings.kind]
    materials.assign(obj, own.material_specs(settings), record)
    for sharer in _sharers(obj):
        if sharer == obj or (stored.is_live(sharer) and stored.is_local(sharer)):
            if stored.is_live(sharer):
                links.drop_overridden(sharer, settings)
            stored.write(sharer, settings, record.facts)
            if not companions.is_stamped(sharer):
                complete_copy(sharer)
            own.sync_to_scene(LiveObject.of(sharer), settings, mesh)
            tracker.expect(sharer)
    record.values, record.version = stored.values(obj), FORMAT_VERSION
    record.store(obj.data)


def _sharers(obj: Object) -> list[Any]:
    if obj.data.users == 1:
        return [obj]
    return [other for other in all_objects() if other.data == obj.data]


def _keep_copies(obj: Object, keeps_faces: bool) -> None:
    """Move the hand work to hidden copies: of the object, and of twins that have their own."""
    data = obj.data.copy()
    data.name = f"{obj.name} (hand work)"
    for each in _sharers(obj):
        modifiers, children, bound = tied = (
            handwork.vertex_modifiers(each),
            handwork.vertex_children(each),
            handwork.bound_modifiers(each),
        )
        if each != obj and (keeps_faces or not any(tied)):
            continue
        copy = each.copy()
        copy.name = f"{each.name} (hand work)"
        copy.data = data
        _forget(copy)
        for collection in each.users_collection:
            collection.objects.link(copy)
        _hide(copy)
        if not keeps_faces:
            for modifier in modifiers:
                each.modifiers.remove(modifier)
            for child in children:
                _reparent(child, copy)
            for modifier in bound:
                setattr(modifier, "target" if hasattr(modifier, "target") else "object", copy)


def _reparent(child: Object, parent: Any) -> None:
    kind, inverse = child.parent_type, child.matrix_parent_inverse.copy()
    child.parent = parent
    child.parent_type, child.matrix_parent_inverse = kind, inverse


def _hide(obj: Object) -> None:
    obj.hide_render = True
    for layer in (layer for scene in obj.users_scene for layer in scene.view_layers):
        layer.update()  # until then it does not list a new object
        if obj.name in layer.objects:
            obj.select_set(False, view_layer=layer)
            obj.hide_set(True, view_layer=layer)


def detach(obj: Object) -> None:
    stored.kind_of(obj)
    require_editable(obj)
    # Linked duplicates go together, or an edit of one would still rebuild the other's mesh.
    for sharer in _sharers(obj):
        _forget(sharer)
        for child in sharer.children:
            companions.release(child)


def _forget(obj: Object) -> None:
    drivers.keep_evaluated(obj, links.WATCH, [])
    obj.property_unset("shapewright")
    obj.data.property_unset("shapewright")


def require_sources_unchanged(obj: Object) -> None:
    """Refuse where the files that built the mesh would now build another."""
    built, record = stored.checked(obj, stored.built(obj)), Record.of(obj.data)
    paths = [getattr(built, name) for name in built.files() if getattr(built, name)]
    if paths:
        mesh = built.mesh()
        facts = json.loads(json.dumps(mesh.facts))
        if mesh.topology.key != record.topology or facts | record.facts != record.facts | facts:
            raise ShapewrightError(
                f"{', '.join(paths)} has changed since {obj.name} was built. Rebuild it first."
            )


def require_editable(obj: Object) -> None:
    if not stored.is_local(obj):
        raise ShapewrightError(f"{obj.name} is linked from another file. Make it local to edit it.")
    for sharer in _sharers(obj):
        require_object_mode(sharer)
        if stored.is_live(sharer):
            upgrades.upgrade(sharer)


def require_object_mode(obj: Object) -> None:
    if obj is not None and obj.mode != "OBJECT":
        mode = obj.mode.replace("_", " ").title()
        raise ShapewrightError(f"{obj.name} is in {mode} Mode. Switch to Object Mode first.")


def complete_copy(obj: Object) -> None:
    """Give a duplicate the children that its original has."""
    if not stored.binding_of(obj).completes_copies:
        companions.copy_from_original(obj)
        companions.stamp(obj)


def revert(obj: Object) -> None:
    """Go back to the settings that built the mesh."""
    live = LiveObject.of(obj)
    was = stored.values(obj) | live.record.values
    rows = {
        name: setting.check(name, was[name])
        for name, setting in live.kind.declared.items()
        if isinstance(setting.spec, Rows | Structured)
    }
    if stored.write_values(obj, was | rows, stored.in_units(obj, live.record.facts)):
        adapter_for(obj).sync_to_scene(live, stored.checked(obj, was), None)
    obj.shapewright.problem = ""

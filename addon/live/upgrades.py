"""Bring an object of an earlier format up to date: its settings, then its nodes and children."""

from ...core.settings.base import FORMAT_VERSION
from ..bpy_types import Object
from ..nodes import ownership
from . import materials, properties, stored
from .adapter import adapter_for, sync_as_built
from .live_object import LiveObject
from .record import Record


def upgrade(obj: Object) -> None:
    """The mesh stays as it is. A linked object gets only its settings, until the file is closed."""
    version = obj.shapewright.version
    if version >= FORMAT_VERSION or not stored.is_readable(obj):
        return
    kind = stored.kind_of(obj)
    asked = properties.read(stored.group(obj), kind)
    changed = {k: v for k, v in kind.upgraded(asked, version).items() if v != asked.get(k)}
    properties.write(stored.group(obj), kind, changed, {})
    obj.shapewright.version = FORMAT_VERSION
    adapter_for(obj).upgrade(LiveObject.of(obj), version)
    record = Record.of(obj.data)
    if not record.values:
        return
    record.values = kind.upgraded(record.values, record.version)
    record.version = FORMAT_VERSION
    record.store(obj.data)
    if stored.is_local(obj):
        if version == 1:
            with ownership.adopting():
                sync_as_built(obj)
        materials.assign(obj, adapter_for(obj).material_specs(LiveObject.of(obj).built), record)
        sync_as_built(obj)

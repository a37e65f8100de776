"""Bring an object of an earlier format up to date: its settings, then its nodes and children."""

from typing import Any

from ...core.settings import FORMAT_VERSION
from ..kinds import extras
from ..nodes import ownership
from . import materials, properties, stored
from .record import Record


def upgrade(obj: Any) -> None:
    """The mesh stays as it is. A linked object gets only its settings, until the file is closed."""
    version = obj.shapewright.version
    if version >= FORMAT_VERSION or not stored.is_readable(obj):
        return
    kind, record = stored.kind_of(obj), Record.of(obj.data)
    asked = properties.read(stored.group(obj), kind)
    changed = {k: v for k, v in kind.upgraded(asked, version).items() if v != asked.get(k)}
    properties.write(stored.group(obj), kind, changed, {})
    obj.shapewright.version = FORMAT_VERSION
    extras(kind).upgrade(obj, version)
    if not record.values:
        return
    record.values = kind.upgraded(record.values, record.version)
    record.version = FORMAT_VERSION
    record.store(obj.data)
    if stored.is_local(obj):
        settings, own = (
            stored.checked(obj, stored.built(obj) | extras(kind).gather(obj)),
            extras(kind),
        )
        if version == 1:
            with ownership.adopting():
                own.dress(obj, settings, None)
        materials.assign(obj, own.paints(settings), record)
        own.dress(obj, settings, None)

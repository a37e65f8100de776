"""Carry the user's own layers from one mesh to another that is a part of it."""

from typing import Any

import numpy as np

from ...core.arrays import Ints
from ...core.geometry.attribute_names import NORMAL
from ..bpy_types import Object
from . import attributes, handwork
from .record import Record

FIELDS = {
    "BYTE_COLOR": ("color", np.float32, (4,)),
    "INT8": ("value", np.int32, ()),
} | attributes.TYPES


class Transfer:
    """Elements are matched by place. Those with no match, as on a new wall, keep their values."""

    def __init__(self, source: Object) -> None:
        self.source, data = source, source.data
        names = handwork.own_attributes(data, Record.of(data))
        if handwork.is_smooth(data) is not Record.of(data).smooth:
            names.append("sharp_face")
        self.layers = {
            name: _read(data.attributes[name]) for name in names if name in data.attributes
        }
        self.is_needed = bool(self.layers or source.vertex_groups)
        if self.is_needed:
            self.points = _Lookup(_place_keys(data))
            self.edges, self.faces = (
                _Lookup(keys) for keys in _keys(data, np.arange(len(data.vertices)))
            )

    def to(self, obj: Object) -> None:
        if not self.is_needed:
            return
        data, original = obj.data, self.source.data
        points = self.points.find(_place_keys(data))
        edge_keys, face_keys = _keys(data, points)
        faces, starts = self.faces.find(face_keys), _starts(data)
        owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(data.loops)))
        corners = _starts(original)[faces[owners]] + np.arange(len(owners)) - starts[owners]
        matches = {"POINT": points, "EDGE": self.edges.find(edge_keys), "FACE": faces}
        matches["CORNER"] = np.where(faces[owners] < 0, -1, corners)
        for name, values in self.layers.items():
            kind, domain = original.attributes[name].data_type, original.attributes[name].domain
            attribute = data.attributes.get(name) or data.attributes.new(name, kind, domain)
            own, match = _read(attribute), matches[domain]
            own[match >= 0] = values[match[match >= 0]]
            attribute.data.foreach_set(FIELDS[kind][0], own.ravel())
        if original.attributes.active_color_name in data.attributes:
            data.attributes.active_color_name = original.attributes.active_color_name
        groups = [obj.vertex_groups.new(name=each.name) for each in self.source.vertex_groups]
        for index, match in enumerate(points.tolist() if groups else ()):
            for each in original.vertices[match].groups if match >= 0 else ():
                groups[each.group].add([index], each.weight, "REPLACE")
        data.update()


def cannot_carry(obj: Object) -> list[str]:
    data, record = obj.data, Record.of(obj.data)
    names = handwork.own_attributes(data, record)
    lost = [name for name in names if data.attributes[name].data_type not in FIELDS]
    lost += [each.name for each in handwork.vertex_modifiers(obj)]
    return lost + [NORMAL] * handwork.has_own_normals(data, record)


class _Lookup:
    def __init__(self, keys: Ints) -> None:
        self.order = np.argsort(keys)
        self.keys = keys[self.order]

    def find(self, keys: Ints) -> Ints:
        """-1 for those that are absent."""
        places = np.searchsorted(self.keys, keys).clip(0, len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.order[places], -1)


def _read(attribute: Any) -> Any:
    field, element, shape = FIELDS[attribute.data_type]
    values = np.empty((len(attribute.data), *shape), element)
    attribute.data.foreach_get(field, values.ravel())
    return values


def _mixed(columns: Ints) -> Ints:
    """One 64-bit hash for each row."""
    key = np.zeros(len(columns), np.uint64)
    for column in columns.T.astype(np.uint64):
        key = (key ^ column) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(31)
    return key


def _place_keys(data: Any) -> Ints:
    return _mixed((_read(data.attributes["position"]) + np.float32(0)).view(np.uint32))


def _starts(data: Any) -> Ints:
    starts = np.empty(len(data.polygons), np.int32)
    data.polygons.foreach_get("loop_start", starts)
    return starts


def _keys(data: Any, numbers: Ints) -> tuple[Ints, Ints]:
    """Of the edges and the faces, from the `numbers` of their vertices."""
    ends, corners = (
        numbers[_read(data.attributes[name])] for name in (".edge_verts", ".corner_vert")
    )
    return _mixed(np.sort(ends, axis=1)), _mixed(corners[_starts(data)[:, None] + np.arange(3)])

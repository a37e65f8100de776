"""Objects as live guides. Each has a row, which holds its options and its last geometry."""

import json
from collections.abc import Hashable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ....core.kinds.terrain.guides import (
    DEFAULT_WIDTHS,
    HEIGHTMAP,
    KIND,
    Guide,
    GuideList,
    GuideOptions,
    Guides,
)
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object, new_object
from ...live import editing, inputs, links, properties, stored
from ...live.live_object import LiveObject
from . import guide_geometry, stamp_geometry

SHOWN_AS = "shapewright_shown_as"  # on a mesh that is a guide: how it was displayed before
HEIGHTMAP_ROUGHNESS = 0.1  # it has valleys of its own

# By all that a row was read from: its guides and their geometry, so that a drag makes only its own.
_last_read: dict[Hashable, tuple[list[Guide], str]] = {}


def rows(terrain: Object) -> Any:
    return links.rows(terrain, "guides")


def add_guide(terrain: Object, source: Object, kind: str, options: Mapping[str, Any]) -> None:
    """With a `heightmap`, the source is the box that this fills."""
    options = dict(options)
    with ExitStack() as rollback:
        if (heightmap := HEIGHTMAP.check("heightmap", options.pop("heightmap", None))) is not None:
            stored.require_object(source)
            held = stamp_geometry.HELD
            if held in source:
                rollback.callback(source.__setitem__, held, source[held].to_dict())
            else:
                rollback.callback(source.pop, held)
            source[held], kind = {"layer": heightmap.text}, kind or "stamp"
            options.setdefault("roughness", HEIGHTMAP_ROUGHNESS)
        add_guides(terrain, [(source, options_for(source, kind, options))])
        rollback.pop_all()


def add_new_guide(terrain: Object, data: Any, origin: Floats, kind: str, **options: Any) -> None:
    """Make an object for a curve or a mesh, at a place in the terrain's space."""
    source, matrix = new_object(data.name, data), terrain.matrix_world.copy()
    matrix.translation = transformed(origin, np.array(matrix)).tolist()
    source.matrix_world, source.show_in_front = matrix, True
    with ExitStack() as rollback:
        rollback.callback(bpy.data.batch_remove, [source, data])
        terrain.users_collection[0].objects.link(source)
        add_guide(terrain, source, kind, options)
        rollback.pop_all()


def options_for(source: Object, kind: str, options: Mapping[str, Any]) -> GuideOptions:
    """With no kind, a curve is a ridge and a mesh is a stamp."""
    stored.require_object(source)
    is_line = links.is_curve(source) or (source.type == "MESH" and not source.data.polygons)
    chosen = KIND.check("kind", kind or ("ridge" if is_line else "stamp"))
    return GuideOptions(**{**options, "guide_kind": chosen})


def add_guides(terrain: Object, added: Sequence[tuple[Object, GuideOptions]], **also: Any) -> None:
    """With other settings changed too. A failure changes nothing."""
    LiveObject.of_kind(terrain, Terrain)
    editing.require_editable(terrain)
    with ExitStack() as rollback:
        rollback.callback(links.watch, terrain)
        for source, options in added:
            if links.present(source) is None:
                raise ShapewrightError(f"{source.name} cannot be a guide: it is in no scene.")
            row = _add_row(terrain, options, source)
            row.name = source.name
            rollback.callback(rows(terrain).remove, len(rows(terrain)) - 1)
        inputs.apply_rows(terrain, "guides", **also)
        rollback.pop_all()
    stored.group(terrain).active_guides = len(rows(terrain)) - 1
    for source, _ in added:
        if source.type == "MESH" and SHOWN_AS not in source:
            source[SHOWN_AS] = json.dumps([source.display_type, source.hide_render])
            source.display_type, source.hide_render = "WIRE", True


def remove_guide(terrain: Object, index: int) -> None:
    source = rows(terrain)[index].source
    rows(terrain).remove(index)
    inputs.relist(terrain)
    if source and SHOWN_AS in source and source not in links.sources(terrain):
        source.display_type, source.hide_render = json.loads(source.pop(SHOWN_AS))


def _add_row(terrain: Object, options: GuideOptions, source: Object | None) -> Any:
    row = rows(terrain).add()
    # An unset width shows the one in use, ready to be dragged from.
    size = stored.group(terrain).size
    values = properties.rescaled(GuideOptions, options.values(), 1 / stored.unit(terrain))
    properties.write(
        row, GuideOptions, values, {"width": DEFAULT_WIDTHS[options.guide_kind] * size}
    )
    with properties.suppress_updates():
        row.source = source
    return row


def write_rows(terrain: Object, guides: Guides) -> None:
    rows(terrain).clear()
    for guide in guides:
        row = _add_row(terrain, guide.options, None)
        row.name = guide.kind.title()
        row.geometry = _geometry([guide])


def read_rows(terrain: Object, graph: Any) -> Guides:
    known, guides = _last_read.copy(), []
    _last_read.clear()
    for row in rows(terrain):
        options = properties.read(row, GuideOptions)
        options = properties.rescaled(GuideOptions, options, stored.unit(terrain))
        kind, text = options.pop("guide_kind"), row.geometry or "[]"
        shapes = None
        if source := links.present(row.source):
            links.require_independent(terrain, source)
            shapes = guide_geometry.read(source, terrain, kind, row.mode, graph)
        key = kind, *options.values(), text if shapes is None else _fingerprint(shapes)
        if key not in known:
            tables = [{"kind": kind, **options, **each} for each in shapes or json.loads(text)]
            made = _checked(row.name, tables)
            known[key] = made, _geometry(made)
        made, geometry = _last_read[key] = known[key]
        if shapes is not None and text != geometry:
            row.geometry = geometry
        guides += made
    return GuideList().load(guides)


def _checked(name: str, tables: list[dict[str, Any]]) -> list[Guide]:
    try:
        return [Guide.of(each) for each in tables]
    except ShapewrightError as error:
        raise ShapewrightError(f"{name}: {error}") from None


def _geometry(guides: Sequence[Guide]) -> str:
    return json.dumps([guide.geometry() for guide in guides])


def _fingerprint(shapes: list[dict[str, Any]]) -> Hashable:
    parts = (part for shape in shapes for part in shape.values())
    return tuple(part.tobytes() if isinstance(part, np.ndarray) else part for part in parts)

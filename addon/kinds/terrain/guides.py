"""Objects as live guides. Each has a row, which holds its options and its last geometry."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from ....core.errors import ShapewrightError
from ....core.kinds.terrain.guides import DEFAULT_WIDTHS, KIND, GuideList, GuideOptions, Guides
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object
from ...live import editing, inputs, links, properties, stored
from ...live.live_object import LiveObject
from . import guide_geometry

SHOWN_AS = "shapewright_shown_as"  # on a mesh that is a guide: how it was displayed before


def rows(terrain: Object) -> Any:
    return links.rows(terrain, "guides")


def add_guide(terrain: Object, source: Object, kind: str, options: Mapping[str, Any]) -> None:
    add_guides(terrain, [(source, options_for(source, kind, options))])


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
        row.geometry = json.dumps([{"points": guide.points.tolist(), "faces": guide.faces}])


def read_rows(terrain: Object, graph: Any) -> Guides:
    guides = []
    for row in rows(terrain):
        options = properties.read(row, GuideOptions)
        options = properties.rescaled(GuideOptions, options, stored.unit(terrain))
        kind = options.pop("guide_kind")
        if source := links.present(row.source):
            links.require_independent(terrain, source)
            shapes = guide_geometry.read(source, terrain, kind, graph)
            if row.geometry != (text := json.dumps(shapes)):
                row.geometry = text
        else:
            shapes = json.loads(row.geometry or "[]")
        guides += [{"kind": kind, **options, **shape} for shape in shapes]
    return GuideList().load(guides)

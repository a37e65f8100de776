"""While a guide is dragged, show the heights alone. Water, ground and cover follow in a pause."""

from ....core.heightfield.heightfield import Heightfield
from ....core.heightfield.rasterise import lies_on
from ....core.kinds.terrain.kind import Terrain
from ...live import attributes, handwork, stored, writer
from ...live.live_object import LiveObject

VERTICES = range(200**2, 1100**2)  # a smaller mesh needs no draft; a larger is slow to write


def show(live: LiveObject[Terrain], settings: Terrain) -> bool:
    """The mesh records itself as a draft, so it counts as stale until the full build ends."""
    obj, record, facts = live.obj, live.record, live.facts()
    (columns, rows), built = facts["grid"], live.built
    is_drag = built.replace(guides=settings.guides, draft=settings.draft) == settings
    if not is_drag or settings.draft or settings.blocks or columns * rows not in VERTICES:
        return False
    if obj.data.users > 1 or not stored.is_stale(obj) or handwork.shape_loss(obj, record):
        return False
    erodes_again = settings.landforms != built.landforms
    heights = settings.replace(draft=erodes_again, rivers=0, lakes=0, lake_edits=[]).heights()
    points = attributes.positions(obj.data)
    grid = Heightfield(heights, facts["south_west"], facts["spacing"])
    if heights.shape != (rows, columns) or not lies_on(points, grid):
        return False
    points[: heights.size, 2] = heights.ravel()
    writer.write_positions(obj.data, points, record)
    record.values = stored.values(obj) | {"draft": True}
    record.store(obj.data)
    return True

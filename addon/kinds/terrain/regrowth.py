"""Lay the water, the horizon, the ground and the cover afresh once the land has been sculpted."""

from contextlib import ExitStack, suppress

from ....core.errors import ShapewrightError
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object
from ...live import attributes, handwork, stored, tracker, writer
from ...live.adapter import sync_as_built
from ...live.live_object import LiveObject
from ...live.surface import SceneSurface
from ...live.tracker import Changes
from . import surroundings

LAID_FOR = (
    "shapewright_ground_laid_for"  # on the mesh: the checksums of its vertices, built and then
)


def register(cleanup: ExitStack) -> None:
    tracker.listen(cleanup, _after_edit)


def _after_edit(changes: Changes) -> None:
    for obj, is_reshaped in () if changes.is_frame else changes.objects.items():
        live = is_reshaped and obj.mode == "OBJECT" and LiveObject.find_kind(obj, Terrain)
        if live and (live.properties.biome != "none" or obj.children) and stored.is_local(obj):
            with suppress(ShapewrightError):  # the panel shows what is wrong with its settings
                _regrow(obj, live)


def _regrow(obj: Object, live: LiveObject[Terrain]) -> None:
    record = live.record
    built, now = record.checksums.get("position"), attributes.current_digest(obj.data, "position")
    was = obj.data.get(LAID_FOR, "").split()
    if str(now) == (was[1] if was[:1] == [str(built)] else str(built)):
        return
    terrain = live.built
    if not (terrain.has_biome or terrain.has_inland_water or terrain.has_horizon):
        return
    obj.data[LAID_FOR] = f"{built} {now}"
    if handwork.has_same_faces(obj.data, record):
        with suppress(ShapewrightError):  # the ground must follow even if the source has gone
            surroundings.follow_sculpting(obj, terrain, record)
        if terrain.has_biome:
            layers, _ = terrain.repaint(SceneSurface(obj.data, record))
            writer.write_layers(obj.data, layers, record, overwrite=False)
        record.store(obj.data)
        obj.data.update()
        sync_as_built(obj)

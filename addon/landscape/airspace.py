"""From a scene to a flyer that knows what it may not enter."""

from typing import Any

from ...core.flight import Flight
from ...core.flight.flyer import Flyer, Pose
from ...core.flight.land import Land
from ...core.flight.obstacles import Fence, Solid, Swell
from ...core.flight.sweep import Space
from ...core.water import Water
from ...core.water.build import half_width
from ..kinds.sky import clock
from ..kinds.water import upkeep
from . import scenery

# Where the settings leave them to us: shares of the size of what there is to fly round.
LAND_SPEED, LAND_RADIUS = 1 / 30, 1 / 600
SOLID_SPEED, SOLID_RADIUS = 1 / 8, 1 / 400
OPEN_SIZE = 300  # metres, for a scene with neither


def flyer(scene: Any, settings: Flight, pose: Pose) -> Flyer:
    upkeep.keep_time(scene)
    shown = [
        obj
        for obj in clock.live_objects(scene)
        if obj.visible_get() and not scenery.is_flattened(scenery.world_matrix(obj))
    ]
    grounds = scenery.grounds(shown)
    fields = {obj: field for obj in shown if (field := scenery.hooks(obj).field(obj))}
    speed, radius = _to_suit([each.obj for each in grounds], list(fields))
    speed, radius = settings.speed or speed, settings.radius or radius

    fps, swells = clock.frame_rate(scene), {}
    for obj in set(shown).intersection(clock.live_objects(scene, Water)):
        water = clock.built_settings(obj)
        swell = Swell(water.surface(), half_width(water), scenery.world_matrix(obj))
        swells[swell] = water.rhythm(upkeep.clock_of(obj))

    def move_waves(frame: float) -> None:
        for swell, rhythm in swells.items():
            swell.sea.at(*rhythm.at(frame, fps))

    lands = [Land(each.ground, each.matrix, radius) for each in grounds]
    solids = [Solid(field, scenery.world_matrix(obj)) for obj, field in fields.items()]
    space = Space(radius, [*lands, *swells, *solids])
    if grounds and settings.confined:
        space.fence = Fence([(each.ground, each.matrix) for each in grounds], radius)
    return Flyer(
        settings, space, pose, speed, scene.frame_current, fps, move_waves, settings.record
    )


def _to_suit(lands: list[Any], solids: list[Any]) -> tuple[float, float]:
    """A speed and a radius."""
    if solids and not lands:
        size = max(_size(obj) for obj in solids)
        return size * SOLID_SPEED, size * SOLID_RADIUS
    size = max((max(obj.dimensions) for obj in lands), default=0) or OPEN_SIZE
    return size * LAND_SPEED, size * LAND_RADIUS


def _size(obj: Any) -> float:
    """By its setting if it has one, since a field may go on for ever and its mesh be a proxy."""
    size = getattr(clock.built_settings(obj), "size", 0) * obj.matrix_world.median_scale
    return size or max(obj.dimensions) or OPEN_SIZE

"""From a scene to a flyer that knows what it may not enter."""

from typing import Any

from ....core.collision.ground import GroundCollider
from ....core.collision.obstacles import Fence, FieldCollider, SeaCollider
from ....core.collision.sphere_cast import Space
from ....core.tools.flight import Flight
from ....core.tools.flyer import Flyer, Pose
from ...environment import clock
from ...environment.colliders import ProvidesCollider
from ...environment.ground import grounds
from ...environment.scene import is_flattened, live_objects, providers, world_matrix
from ...environment.sea import seas
from ...live import stored

# Where the settings leave them to us: shares of the size of what there is to fly round.
LAND_SPEED, LAND_RADIUS = 1 / 30, 1 / 600
SOLID_SPEED, SOLID_RADIUS = 1 / 8, 1 / 400
OPEN_SIZE = 300  # metres, for a scene with neither


def flyer(scene: Any, settings: Flight, pose: Pose) -> Flyer:
    clock.broadcast(scene)
    shown = [
        obj
        for obj in live_objects(scene)
        if obj.visible_get() and not is_flattened(world_matrix(obj))
    ]
    lands, waters, solids = grounds(shown), seas(shown), providers(shown, ProvidesCollider)
    sizes = [adapter.size(live) * live.obj.matrix_world.median_scale for adapter, live in solids]
    speed, radius = _to_suit([max(each.obj.dimensions[:]) for each in lands], sizes)
    speed, radius = (
        settings.speed / stored.scene_unit() if settings.speed else speed,
        settings.radius or radius,
    )
    fps = clock.frame_rate(scene)

    def move_waves(frame: float) -> None:
        for sea in waters:
            sea.move_to(frame, fps)

    obstacles = [
        *(GroundCollider(each.ground, each.matrix, radius) for each in lands),
        *(SeaCollider(each.surface, each.half_width, world_matrix(each.obj)) for each in waters),
        *(
            FieldCollider(adapter.distance_field(live), world_matrix(live.obj))
            for adapter, live in solids
        ),
    ]
    space = Space(radius, obstacles)
    if lands and settings.confined:
        space.fence = Fence([(each.ground, each.matrix) for each in lands], radius)
    return Flyer(
        settings, space, pose, speed, scene.frame_current, fps, move_waves, settings.record
    )


def _to_suit(lands: list[float], solids: list[float]) -> tuple[float, float]:
    """A speed and a radius, for things of these sizes."""
    if solids and not lands:
        return max(solids) * SOLID_SPEED, max(solids) * SOLID_RADIUS
    size = max(lands, default=0) or OPEN_SIZE / stored.scene_unit()
    return size * LAND_SPEED, size * LAND_RADIUS

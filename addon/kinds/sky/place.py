"""Give a sky the latitude and longitude of a terrain from real elevation."""

from typing import Any

from ....core.kinds.sky.kind import Sky
from ....core.settings.specs import to_float32
from ...environment import ground
from ...environment.scene import of_kind
from ...live import editing, stored

TAKEN = "shapewright_place"  # on a sky's object: the place that it last took
NAMES = ("latitude", "longitude")


def follow(scene: Any) -> None:
    """Until the user gives the sky another."""
    found = ground.place(scene.objects)
    if found is None:
        return
    wanted = [to_float32(each) for each in found]
    for live in of_kind(scene, Sky):
        obj, shown = live.obj, [to_float32(getattr(live.properties, name)) for name in NAMES]
        untouched = list(obj.get(TAKEN, [Sky.declared[name].default for name in NAMES]))
        if live.properties.follow_terrain and stored.is_local(obj) and shown == untouched != wanted:
            obj[TAKEN] = wanted
            editing.update(obj, dict(zip(NAMES, wanted, strict=True)))

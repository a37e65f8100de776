"""Water's material moves its waves, or else a modifier does. Both run one formula."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ....core.clock import Clock
from ....core.geometry.mesh import Mesh
from ....core.kinds.sky.kind import Sky
from ....core.kinds.water import keyframes
from ....core.kinds.water.build import half_width
from ....core.kinds.water.gerstner import Sea
from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import spectrum
from ...bpy_types import current_scene
from ...environment import clock
from ...environment.clock import FollowsClock
from ...environment.ground import shores
from ...environment.scene import Surrounds, live_objects, scene_of
from ...environment.sea import PlacedSea, ProvidesSea
from ...io.custom import Motion, Moves
from ...live import companions, editing, keyed, stored
from ...live.adapter import KindAdapter
from ...live.keyed import KeyedSettings
from ...live.live_object import LiveObject
from ...nodes import ownership
from ...preview import viewport
from ...preview.studio import CustomStudio, Studio
from ...preview.viewport import CustomViewport
from . import handlers, interface, maps, material, shore, swell, syncing
from .timing import clock_of


class WaterAdapter(
    KindAdapter[Water],
    KeyedSettings,
    Surrounds,
    ProvidesSea[Water],
    FollowsClock[Water],
    Moves[Water],
    CustomStudio[Water],
    CustomViewport[Water],
):
    kind = Water
    keyed = (*keyframes.KEYED, *material.LOOKS)

    def sync_to_scene(self, live: LiveObject[Water], settings: Water, mesh: Mesh | None) -> None:
        obj, scene = live.obj, scene_of(live.obj)
        keyed.write(obj, settings)
        if shore.FITTED in obj:
            shore.follow_level(obj, live_objects(scene))
        else:
            shore.fit(obj, shores(scene))
        syncing.sync(obj, settings, clock.scene_clock(scene))
        shown = [each for each in handlers.waters(scene) if not each.hide_render]
        if shown[:1] == [obj]:
            handlers.show_from_below(scene, shown, settings)

    def upgrade(self, live: LiveObject[Water], version: int) -> None:
        if version == 1 and stored.is_local(live.obj):
            with ownership.adopting():  # its drivers keep the time of the file that it came from
                syncing.set_time(live.obj, live.built, clock_of(live.obj))

    def register(self, cleanup: ExitStack) -> None:
        interface.register(cleanup)
        handlers.register(cleanup)

    def keep_time(self, live: LiveObject[Water], running: Clock) -> None:
        if clock_of(live.obj) != running:
            syncing.set_time(live.obj, live.built, running)

    def sea(self, live: LiveObject[Water]) -> PlacedSea:
        obj, water = live.obj, live.built
        most, timing = swell.highest(obj, water), water.wave_time(clock_of(obj))
        has_surf = water.shoaling and maps.inputs(obj)
        coast = maps.coast(obj, swell.of(obj, most)) if has_surf else None
        surface = Sea(spectrum(most), coast)

        def move_to(frame: float, fps: float) -> None:
            if swell.IS_KEYED in obj:
                now = most.replace(**keyed.at(obj, frame))
                height = keyframes.surf_height(now)
                lower = coast and replace(coast, swell=coast.swell._replace(height=height))
                surface.scale(keyframes.gains(now, most), lower)
            surface.at(*timing.at(frame, fps))

        return PlacedSea(
            obj,
            surface,
            move_to,
            half_width(water),
            water.reaches_horizon,
            eye_height=_eye_height(water),
        )

    def motion(self, live: LiveObject[Water]) -> Motion:
        water = live.built
        if not water.geometry:
            return Motion(obstacle="its waves are in its material. Turn on Real Geometry")
        return Motion(water.loop, loops=bool(water.loop), keeps_faces=bool(water.loop))

    def refresh(self, scene: Any) -> None:
        handlers.refresh(scene)

    def setup_preview(self, live: LiveObject[Water], studio: Studio) -> None:
        studio.has_floor = False
        # Water is a mirror, and looks like nothing without a sky.
        if clock.daylight(current_scene()) is None:
            sky = editing.add(Sky())
            studio.cleanup.callback(companions.remove, [sky, *sky.children])
            studio.set_up(sky)

    def setup_viewport(self, live: LiveObject[Water], space: Any) -> None:
        viewport.show_materials(space.shading)


def _eye_height(water: Water) -> float:
    if state := water.sea_state:
        return 1.5 + 1.6 * state.significant_height
    return 2 * (water.tide_height + water.wave_height) + water.wave_length / 4

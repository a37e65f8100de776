"""Water's material moves its waves, or else a modifier does. Both run one formula."""

from contextlib import ExitStack
from typing import Any

from ....core.sky import Sky
from ....core.water import Water
from .. import Extras, extras


class WaterExtras(Extras):
    surrounds = True

    def dress(self, obj: Any, settings: Water, mesh: Any) -> None:
        from ....core.water.spectrum import spectrum
        from ...landscape import scenery
        from ..sky import clock
        from . import floating, material, modifiers, shore, upkeep

        waves, scene = spectrum(settings), clock.scene_of(obj)
        is_new = upkeep.CLOCK not in obj
        material.dress(obj, settings, waves)
        if settings.geometry:
            modifiers.move_sea(obj, waves)
        else:
            modifiers.remove(obj, modifiers.SEA)
        for raft in floating.rafts_on(obj):
            floating.feel(raft, settings)
        upkeep.set_time(obj, settings, clock.scene_clock(scene))
        if is_new or material.lacks_chart(obj):
            shore.fit(obj, scenery.shores(scene))
        else:
            shore.follow_level(obj, list(clock.live_objects(scene)))

    def upgrade(self, obj: Any, version: int) -> None:
        from ...nodes import ownership
        from ...scene import stored
        from ..sky import clock
        from . import upkeep

        if version == 1 and stored.is_local(obj):
            with ownership.adopting():  # its drivers keep the time of the file that it came from
                upkeep.set_time(obj, clock.built_settings(obj), upkeep.clock_of(obj))

    def stage(self, obj: Any, studio: Any) -> None:
        import bpy

        from ...scene import companions, live
        from ..sky import clock

        scene, studio.has_floor = bpy.context.scene, False
        # Water is a mirror, and looks like nothing without a sky.
        if clock.sky_in_use(scene) is None:
            sky = live.add(Sky())
            studio.undo.callback(companions.remove, [sky, *sky.children])
            extras(Sky).stage(sky, studio)

    def show(self, obj: Any, space: Any) -> None:
        from ...scene import viewport

        viewport.show_materials(space.shading)

    def attach(self, undo: ExitStack) -> None:
        from . import interface, upkeep

        interface.attach(undo)
        upkeep.attach(undo)


EXTRAS = WaterExtras()

"""Bring all that shows a water's waves into line with its settings, its shore and its clock."""

from ....core.clock import Clock
from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import spectrum
from ...bpy_types import Object
from . import floating, maps, material, parts, spray, surf_mesh, swash, swell, wakes, wave_modifiers
from .timing import CLOCK
from .wave_modifiers import BUOY, SEA


def sync(obj: Object, water: Water, running: Clock) -> None:
    water = swell.highest(obj, water)
    waves = spectrum(water)
    maps.follow_swell(obj, water)
    surf_mesh.sync_to_scene(obj, water)
    if water.geometry:
        wave_modifiers.move_sea(obj, water, waves)
    else:
        wave_modifiers.remove(obj, SEA)
    surf_mesh.put_first(obj)
    material.sync_to_scene(obj, water, waves)
    for buoy in floating.buoys_on(obj):
        floating.update_waves(buoy, water)
    spray.sync_to_scene(obj, water, waves)
    swash.sync_to_scene(obj, water)
    set_time(obj, water, running)
    maps.remove_unused()


def set_time(obj: Object, water: Water, running: Clock) -> None:
    obj[CLOCK] = float(running.start), float(running.speed)
    wave_time = water.wave_time(running)
    material.keep_time(obj, wave_time)
    swash.keep_time(obj, wave_time)
    swell.keep_time(wave_modifiers.inputs(obj, SEA), wave_time)
    swell.keep_time(spray.inputs(obj), wave_time)
    for buoy in floating.buoys_on(obj):
        swell.keep_time(wave_modifiers.inputs(buoy, BUOY), wave_time)


def follow_hulls(obj: Object) -> None:
    wakes.sync_to_scene(parts.find(material.own(obj), "Wakes"), floating.afloat_on(obj))

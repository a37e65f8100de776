"""What a stage declares, and the chain that runs only those whose inputs have changed.

A stage is given only the settings and fields that it declares, so its cache key cannot miss one.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from types import SimpleNamespace
from typing import NoReturn, cast

from ....cache import Cache
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....io.files import file_stamp
from ....steps import Steps
from ..settings import TerrainSettings

_worlds = Cache[HeightSource]("terrain worlds")
_windows = Cache[Heightfield]("terrain windows")


@dataclass(frozen=True)
class Stage:
    """Changes a window of land, such as one tile. Its result is cached."""

    run: Callable[[TerrainSettings, Heightfield], Heightfield]
    _: KW_ONLY
    settings: tuple[str, ...]  # the settings, or properties of them, that it reads
    when: Callable[[TerrainSettings], object]  # whether it has anything to do
    fields: tuple[str, ...] = ()  # those that it reads. One that the land lacks is left out
    reach: int = 0  # how many cells away it looks, which tiles need in order to match
    # At most how far it lowers and raises the land, so that all tiles can report one range.
    moves: Callable[[TerrainSettings], tuple[float, float]] = lambda terrain: (0, 0)

    def over(self, terrain: TerrainSettings, source: HeightSource, key: Hashable) -> HeightSource:
        def work(window: Window) -> Steps[Heightfield]:
            land = yield from source.read(window.grown(self.reach).wanting(self.fields))
            given = {name: land.fields[name] for name in self.fields if name in land.fields}
            made = self.run(terrain, replace(land, fields=given, world_extent=source.extent))
            return land.changed(made.heights, **made.fields).inset(self.reach)

        (low, high), (down, up) = source.span, self.moves(terrain)
        return _with_cached_reads(replace(source.spanning(low - down, high + up), read=work), key)


@dataclass(frozen=True)
class WorldStage:
    """Makes or changes the whole world at once, as erosion must."""

    run: Callable[[TerrainSettings, HeightSource], Steps[HeightSource]]
    _: KW_ONLY
    settings: tuple[str, ...]
    when: Callable[[TerrainSettings], object] = lambda terrain: True
    cached: bool = False  # not for one that only wraps `read`, which takes no time
    cached_reads: bool = False  # for one whose `read` is slow


def _with_cached_reads(source: HeightSource, key: Hashable) -> HeightSource:
    return replace(
        source, read=lambda window: _windows.computed((key, window), source.read(window))
    )


class _Declared(SimpleNamespace):
    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"A stage reads {name!r}, so it must list that in its `settings`.")


def _no_land(window: Window) -> Steps[Heightfield]:
    raise AssertionError("The first stage must make land.")


def run_stages(
    stages: Iterable[Stage | WorldStage], terrain: TerrainSettings
) -> Steps[HeightSource]:
    """Go on from the last stage whose result is in the cache."""
    source, pending = HeightSource(_no_land, (0, 0)), []
    key: tuple[Hashable, ...] = ()
    for stage in (each for each in stages if each.when(terrain)):
        values = {name: getattr(terrain, name) for name in stage.settings}
        files = [values[name] for name in terrain.files() if name in values]
        key += (stage, *values.values(), *map(file_stamp, files))
        pending.append((stage, cast(TerrainSettings, _Declared(**values)), key))
        if found := _worlds.get(key):
            source, pending = found, []
    for stage, declared, key in pending:
        if isinstance(stage, Stage):
            source = stage.over(declared, source, key)
        else:
            source = yield from stage.run(declared, source)
            if stage.cached_reads:
                source = _with_cached_reads(source, key)
            if stage.cached:
                _worlds.put(key, source)
    return source

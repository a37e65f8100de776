import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

import bpy
import fastscapelib
import node_peers
import numpy as np
from timing import Row, after, alone, beside, evaluated, fresh_scene, in_new_process

import shapewright as sw
from shapewright.addon.kinds.terrain import drafts
from shapewright.addon.live import editing, properties
from shapewright.addon.live.live_object import LiveObject
from shapewright.addon.nodes import modifiers
from shapewright.core.heightfield.processes import stream_power
from shapewright.core.steps import finish

NODES = "Geometry Nodes terrain"
seeds = itertools.count(100)


def _uneroded(side: int) -> Iterator[Row]:
    job, has_target = f"Terrain without erosion, {side}²", side == 1025
    yield beside(
        f"{job}, operator",
        lambda: bpy.ops.shapewright.add_terrain(seed=next(seeds), resolution=side, erosion=0),
        NODES,
        partial(node_peers.add, "terrain", side),
        {129: "1×", 1025: "2.5×"}.get(side, ""),
        before=fresh_scene,
    )
    if has_target:
        add = lambda: sw.add(sw.Terrain(seed=next(seeds), resolution=side, erosion=0))  # noqa: E731
        peer = partial(node_peers.add, "terrain", side)
        yield beside(f"{job}, the next of its size", add, NODES, peer, "5×", before=after(add))
        fresh_scene()
    ours, theirs = sw.add(sw.Terrain(resolution=side, erosion=0)), node_peers.add("terrain", side)
    yield beside(
        f"{job}, new seed in the panel",
        lambda: setattr(ours.shapewright.terrain, "seed", next(seeds)),
        NODES,
        lambda: modifiers.ensure(theirs, node_peers.node_group("terrain"), {"Seed": next(seeds)}),
        "4×" if has_target else "",
    )
    fresh_scene()


def _fastscape_step(heights: np.ndarray) -> Callable[[], None]:
    grid = fastscapelib.RasterGrid.from_length(
        heights.shape, (1000, 1000), fastscapelib.NodeStatus.FIXED_VALUE
    )
    routing = [fastscapelib.SingleFlowRouter(), fastscapelib.MSTSinkResolver()]
    graph = fastscapelib.FlowGraph(grid, routing)
    eroder = fastscapelib.SPLEroder(graph, k_coef=2e-4, area_exp=0.5, slope_exp=1)
    elevation, area = heights.astype(float), np.empty(heights.shape)

    def step(_kept: object = grid) -> None:  # the graph does not keep its grid alive
        graph.update_routes(elevation)
        graph.accumulate(area, 1.0)
        eroder.erode(elevation, area, 500)

    return step


def _erosion() -> Iterator[Row]:
    for side in (257, 1025):
        heights = sw.Terrain(seed=9, resolution=side, erosion=0).heights()
        rain, peer = np.ones_like(heights), _fastscape_step(heights)
        step = partial(stream_power, heights, rain / 10, rain, 1, 0, None, 0.8)
        job, target = f"One erosion step with pits, {side}²", "2×" if side == 1025 else ""
        yield beside(job, lambda step=step: finish(step()), "fastscapelib", peer, target)
    yield beside(
        "All of the default erosion, 1025²",
        lambda: sw.Terrain(seed=next(seeds), resolution=1025).heights(),
        "Four fastscapelib steps",
        lambda: [peer() for _ in range(4)],
        "1×",
        runs=3,
    )


def _longest_pause(obj: bpy.types.Object) -> float:
    """The longest stretch of an edit that the interface cannot interrupt, in ms."""
    settings = sw.settings(obj).replace(seed=next(seeds))
    times = [time.perf_counter()]

    def watched() -> Iterator[float]:
        mesh = yield from editing.plan(obj, settings)
        yield 1
        editing.commit(obj, settings, mesh)
        evaluated()

    times += [time.perf_counter() for _ in watched()]
    return 1000 * float(np.diff([*times, time.perf_counter()]).max())


def _editing() -> Iterator[Row]:
    for preset in ("island", "alps"):
        obj = sw.add(sw.Terrain.preset(preset))
        panel, job = obj.shapewright.terrain, f"Eroded {preset}, 513²"
        new_seed = partial(lambda panel: setattr(panel, "seed", next(seeds)), panel)
        yield alone(f"{job}, new seed in the panel", new_seed, "under 500 ms")
    pause = float(np.median([_longest_pause(obj) for _ in range(5)]))
    yield Row(f"{job}, longest pause of the interface", pause, target="under 100 ms")
    yield alone(f"{job}, new sea level", lambda: sw.update(obj, sea_level=next(seeds) % 50))


def _guides() -> Iterator[Row]:
    def line(kind: str, y: float, reach: float = 350, **more: float) -> dict:
        x = np.linspace(-reach, reach, 25)
        return {"kind": kind, "points": np.c_[x, y + 40 * np.sin(x / 90), 120 + x / 20], **more}

    alps = sw.Terrain.preset("alps")
    obj, ridge = sw.add(alps), line("ridge", 200)

    def moved(kind: str, *others: dict) -> None:
        sw.update(obj, guides=[*others, line(kind, -next(seeds) % 200)])

    def dragged(kind: str, *others: dict) -> None:
        guides = [*others, line(kind, -next(seeds) % 200)]
        live = LiveObject.of(obj)
        settings = live.settings.replace(guides=guides)
        properties.write(live.properties, sw.Terrain, {"guides": settings.guides}, {})
        assert drafts.show(live, settings)

    yield alone("Guides, 513², a ridge dragged: heights", lambda: dragged("ridge"), "under 100 ms")
    yield alone("Guides, 513², a ridge moved: all", lambda: moved("ridge"), "under 500 ms")
    moved("road", ridge)
    yield alone(
        "Guides, 513², a road dragged: heights", lambda: dragged("road", ridge), "under 50 ms"
    )
    yield alone("Guides, 513², a road moved: all", lambda: moved("road", ridge))
    sw.update(obj, biome="none", rivers=0)
    yield alone("The same on bare land", lambda: moved("road", ridge), "under 50 ms")
    kinds = itertools.cycle(("ridge", "valley", "road", "pad"))
    many = [line(next(kinds), 9 * n - 450, 60) for n in range(100)]
    for number, each in enumerate(many):
        each["points"][:, 0] += number * 283 % 800 - 400
        each["width"] = 120 if each["kind"] in ("ridge", "valley") else 8
    yield beside(
        "A hundred guides, 513²",
        lambda: alps.replace(seed=next(seeds), guides=many).mesh(),
        "None",
        lambda: alps.replace(seed=next(seeds)).mesh(),
        runs=3,
    )


def _large() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        command = "from shapewright.addon.cli.main import main\nassert not main({!r}.split())"
        for job, code, targets in (
            (
                "Eroded 4097² heightmap, command line",
                command.format(f"terrain --resolution 4097 -o {folder}/a.png"),
                ("under 25 s", "under 3 GB"),
            ),
            (
                "Eroded 8193² heightmap, command line",
                command.format(f"terrain --resolution 8193 -o {folder}/a.r16"),
                ("", ""),
            ),
            (
                "Eroded 4097² mesh in the scene, Python",
                "sw.add(sw.Terrain(resolution=4097))",
                ("", "under 5 GB"),
            ),
        ):
            seconds, gigabytes = in_new_process(code)
            yield Row(job, seconds, target=targets[0], unit="s")
            yield Row("The same, peak memory", gigabytes, target=targets[1], unit="GB")


def rows() -> Iterator[Row]:
    for side in (129, 1025, 2049):
        yield from _uneroded(side)
    yield from _erosion()
    yield from _editing()
    yield from _guides()
    yield from _large()

"""Build a piece: start from the block or the turned template, and replay the strokes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...cache import Cache
from ...errors import ShapewrightError
from ...geometry.mesh import Mesh, require_resolved
from ...steps import Steps, stage
from .blades import Blade
from .conflicts import require_possible
from .cutting import cut, work
from .detail import MAX_CELLS, needed_detail, towards
from .even_wall import with_leaning_cuts
from .fine_mesh import with_fine_cavity
from .goal import Goal
from .hollow import largest_wall
from .lid import lid
from .piece import Piece
from .settings import MAX_DETAIL, MIN_RADIUS, LatheFacts, LatheSettings
from .strokes import Stroke, ToolSettings
from .templates import profile, uncut
from .undercuts import revolved

MAX_WORK = 3e9  # radii updated, which takes about a quarter of a minute
AFTER_CUTTING = (
    "strokes",
    "material",
    "hollow",
    "wall",
    "wall_mode",
    "floor",
    "drain",
    "lid",
    "lid_clearance",
)

# Radii by their start and strokes. One more stroke, or another wall, goes on from the last replay.
replays: Cache[Floats] = Cache("lathe replays")


def build(lathe: LatheSettings) -> Steps[Mesh]:
    require_possible(lathe)
    core, (wall, floor) = MIN_RADIUS * lathe.radius, lathe.thicknesses
    require_resolved(2 * core * np.sin(np.pi / lathe.segments), core, "The radius is too small")
    facts: LatheFacts = {
        "hollow": False,
        "wall": wall,
        "floor": floor,
        "undercut": lathe.is_undercut,
        "drain": 0.0,
        "capacity": 0.0,
        "stroke_count": len(lathe.strokes),
        "seconds": lathe.strokes.seconds,
        "match": None,
    }
    if lathe.turned and lathe.strokes:
        facts["turned"] = True
    if lathe.is_undercut:
        return revolved(lathe, facts)
    if lathe.is_hollow:
        require_resolved(wall, lathe.radius, "The wall is too thin")
        if lathe.drain:
            edge = lathe.drain * np.sin(np.pi / lathe.segments)
            require_resolved(edge, lathe.drain, "The drain hole is too small")
        require_resolved(floor, lathe.length, "The floor is too thin")
    given = lathe.rings, lathe.segments
    lathe, radii = yield from stage(refined(lathe), 0, 0.3)
    if (detail := (lathe.rings, lathe.segments)) != given:
        facts["detail"] = list(detail)
    is_even, outside = lathe.is_hollow and lathe.wall_mode == "even", radii
    if is_even and lathe.turned and lathe.cross_section == "curve":
        outside = with_leaning_cuts(radii, np.full_like(radii, lathe.radius), wall)
    elif is_even and lathe.strokes:
        outside = with_leaning_cuts(radii, uncut(lathe), wall)
    piece = yield from stage(Piece.of(lathe, outside), 0.3, 0.5)
    # A cut that narrows the foot narrows the hole too, since refusing would lose the carving.
    if lathe.drain and 0 < 2 * piece.drain_radius < lathe.drain and not lathe.strokes:
        widest = 2000 * piece.drain_radius * 0.995
        raise ShapewrightError(f"The drain hole is too wide: {widest:.3g} mm would fit.")
    yield 0.5
    goal = Goal.of(lathe, radii)
    facts["hollow"], facts["capacity"] = lathe.is_hollow, piece.capacity()
    facts["drain"], facts["match"] = 2 * piece.drain_radius, goal.match if goal else None
    if lathe.is_hollow and not piece.has_cavity:
        facts["largest_wall"] = largest_wall(piece.thinnest, lathe)
    yield 0.55
    top = lid(piece) if lathe.lid and piece.has_cavity else None
    if lathe.lid and piece.has_cavity and not (top or lathe.strokes):
        raise ShapewrightError(
            "The mouth is too narrow for a lid. Use a thinner wall or less lid clearance."
        )
    mesh = piece.mesh(facts)
    if is_even and piece.has_cavity:
        mesh = yield from stage(with_fine_cavity(piece, mesh), 0.6, 1)
    return replace(mesh, parts={"lid": top} if top else {})


def refined(lathe: LatheSettings) -> Steps[tuple[LatheSettings, Floats]]:
    """The piece with the detail that suits its wall, within limits; and its radii."""
    radii, given = (yield from stage(replay(lathe), 0, 0.3)), (lathe.rings, lathe.segments)
    if not lathe.is_hollow or lathe.wall_mode != "even" or lathe.is_undercut:
        return lathe, radii
    needed, share = needed_detail(lathe, radii), 1.0
    while (detail := towards(lathe, needed, share)) != given:
        if detail[0] * detail[1] <= MAX_CELLS and max(detail) <= MAX_DETAIL:
            finer = lathe.replace(rings=detail[0], segments=detail[1])
            # With room to spare, so that it can still be carved.
            if _load(_cuts(finer, finer.strokes), finer) < 0.5:
                return finer, (yield from stage(replay(finer), 0.3, 1))
        share *= 0.85
    return lathe, radii


def _cuts(lathe: LatheSettings, strokes: Iterable[Stroke]) -> list[tuple[Blade, Floats]]:
    return [(Blade(stroke.knife, lathe), np.array(stroke.path)) for stroke in strokes]


def _load(cuts: list[tuple[Blade, Floats]], lathe: LatheSettings) -> float:
    return sum(work(*each, lathe.segments) for each in cuts) / MAX_WORK


def replay(lathe: LatheSettings) -> Steps[Floats]:
    """The (rings, segments) radii that the strokes leave."""
    strokes = tuple(lathe.strokes)
    start = lathe.replace(**{name: lathe.declared[name].default for name in AFTER_CUTTING})
    for (earlier_start, earlier), earlier_radii in replays.items():
        if earlier_start == start and strokes[: len(earlier)] == earlier:
            radii, done = earlier_radii.copy(), len(earlier)
            break
    else:
        radii, done = uncut(lathe), 0
    cuts = _cuts(lathe, strokes[done:])
    if (load := _load(cuts, lathe)) > 1:
        raise ShapewrightError(
            f"Replaying the strokes is {load:.1f} times the limit on work. Use fewer rings and "
            "segments, a slower spin or shorter strokes."
        )
    yield 0
    for index, (blade, path) in enumerate(cuts, start=done):
        for _ in cut(radii, blade, path):
            yield index / len(strokes)
    if strokes:
        for key, _ in replays.items():
            # An even wall replays at two levels of detail, and both are kept.
            if key[0] == start or key[1] not in (strokes, strokes[:done]):
                replays.discard(key)
        replays.put((start, strokes), radii.copy())
    return radii


def stroke_on(lathe: LatheSettings, path: Any, parts: Mapping[str, Any]) -> Stroke:
    """A stroke for this piece. Beside a stroke's own parts, `guard` stops it at the template."""
    given: dict[str, Any] = {"block": (lathe.radius, lathe.length), **parts, "path": path}
    has_guard = ToolSettings(guard=given.pop("guard", False)).guard
    stroke = Stroke.of(given)
    if not has_guard or lathe.template == "blank":
        return stroke
    guarded = Blade(stroke.knife, lathe).guarded(np.array(stroke.path), profile(lathe))
    # Rounding may put a row that was added a hair before the one that it follows.
    guarded[:, 0] = np.maximum.accumulate(guarded[:, 0])
    return replace(stroke, path=tuple(map(tuple, guarded.tolist())))

"""Carving by hand, as a state machine over the pointer and the time.

The knife moves in fixed steps, whatever the frame rate. Each step of a stroke adds a row to its
path and cuts along that row, so that replaying the path gives just what the user saw.
"""

import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...settings.specs import SHORTEST
from ...steps import FixedStep, finish
from .blades import Blade
from .build import MAX_WORK, replay
from .cutting import cut, work
from .goal import Goal
from .materials import WORK_MATERIALS
from .piece import Piece
from .settings import CANNOT_CARVE, LatheSettings
from .strokes import MAX_SECONDS, Knife, Row, Stroke, ToolSettings

STEP = 0.02  # seconds
MAX_TICK = 0.5  # seconds: a stall of the computer must not drive the knife home
MIN_STROKE = 0.05  # seconds, so that the briefest click leaves a mark
EASE = 0.35  # the fraction of the way to its aim that the knife glides in a step
SLIDE = 3  # lengths a second, at most
LIFT = 4  # radii a second, at most
FEED = 0.3  # radii a second, into wood
BITE = 0.5  # the tip goes at most this many seconds of feed under the surface
TRACE = 4  # the knife makes for the pointer this many times faster than it feeds
ROUND_TRACE = 24  # and so with round cuts, which need not wait for the piece to turn
SPIRAL_DRAFT = 15  # degrees
INSTANT = 1e-5  # seconds: the least time between two rows of a path
PAD = 2.5  # the sander is this many times as wide as the knives
FULL = 0.85  # of the limit on work, which leaves room for what is cut between two checks
CHECK_EVERY = 1  # seconds
SNAPSHOTS = 64  # strokes that undo takes back at once; older ones are replayed


class Point(NamedTuple):
    height: float
    radius: float


class Carving:
    def __init__(self, lathe: LatheSettings, choices: ToolSettings) -> None:
        if lathe.is_undercut:
            raise ShapewrightError(CANNOT_CARVE)
        self.lathe, self.strokes = lathe, list(lathe.strokes)
        self.piece = finish(Piece.of(lathe, finish(replay(lathe))))
        self.goal = Goal.of(lathe, self.piece.radii)
        self.effort = 0.0  # from 0 to 1: how hard the knife is working
        self.revision = 0  # rises whenever a stroke is finished, undone or redone
        self.used_guard = False
        self.is_full = False  # whether more would be too long to replay
        self.grid: Point | None = None  # the steps of height and of radius to snap to
        self.seconds = round(lathe.strokes.seconds, 2)  # the clock starts with the first press

        self._path: list[Row] = []  # of the stroke being made
        self._before = self.piece.radii  # as that stroke began
        self._snapshots: dict[int, tuple[slice, Floats]] = {}
        self._undone: list[Stroke] = []
        self._stroke_work: list[float] = []
        self._backlog: deque[Point] = deque()  # aims that came while the knife was plunging
        self._stale: list[slice] = []
        self._is_pressed = self._is_tracing = self._is_plunging = self._has_begun = False
        self._steps = FixedStep(STEP)
        self._turns = self._next_check = 0.0
        self._digits = 5 - math.floor(math.log10(min(lathe.radius, lathe.length)))
        self.choose(choices)
        middle = lathe.length / 2
        self._aim = self._last_tip = self._tip = Point(middle, self._resting(middle))

    @property
    def tip(self) -> Point:
        """Where to draw the knife: part of the way through its last step."""
        return _lerp(self._last_tip, self._tip, self._steps.remainder / STEP)

    @property
    def turns(self) -> float:
        """The knife's angle round the piece, in whole turns."""
        return self._turns + self.choices.spin * (self._steps.remainder - STEP)

    @property
    def reading(self) -> Point:
        """The knife's height, and the radius that it cuts to or else the piece's radius there."""
        if self._path and self.choices.tool != "sand":
            return Point(*self._path[-1][1:])
        height = self._tip.height
        return Point(height, float(np.interp(height, self.piece.heights, self.piece.thickest)))

    @property
    def is_cutting(self) -> bool:
        return bool(self._path)

    def choose(self, choices: ToolSettings) -> None:
        self.end_stroke()
        self.choices, self.blade = choices, self._blade(choices, 0)

    def press(self, tracing: bool = False) -> None:
        """Feed the knife in: for as long as the press lasts or, `tracing`, as far as the aim."""
        self._is_pressed, self._is_tracing, self._has_begun = True, tracing, True
        self._backlog.clear()
        self._is_plunging = tracing and self.choices.round_cuts and self.choices.tool != "sand"
        self._begin_stroke()

    def release(self) -> None:
        self._is_pressed = False

    def advance(self, seconds: float, aim: Point, pressure: float = 1) -> None:
        """Let time pass, in which the pointer has moved evenly to `aim`."""
        seconds = min(seconds, MAX_TICK)
        for later in reversed(range(self._steps.due(seconds))):
            ago = self._steps.remainder + later * STEP
            self._step(_lerp(aim, self._aim, ago / max(seconds, 1e-9)), pressure)
        self._aim = aim

    def refresh(self) -> bool:
        """Bring the vertices and the score up to date. Returns whether there was any need."""
        if not self._stale:
            return False
        rows = slice(
            min(each.start for each in self._stale), max(each.stop for each in self._stale)
        )
        self._stale.clear()
        finish(self.piece.place(rows))
        if self.goal:
            self.goal.measure(rows)
        return True

    def undo(self) -> None:
        self.release()
        self.end_stroke()
        if not self.strokes:
            return
        self._undone.append(self.strokes.pop())
        self.is_full = False
        del self._stroke_work[len(self.strokes) :]
        rows, radii = self._snapshots.pop(len(self.strokes), None) or (
            slice(0, self.lathe.rings),
            finish(replay(self.lathe.replace(strokes=self.strokes))),
        )
        self.piece.radii[rows] = radii
        self._touch(rows)
        self.revision += 1

    def redo(self) -> None:
        self.release()
        self.end_stroke()
        if self._undone:
            stroke, self._before = self._undone.pop(), self.piece.radii.copy()
            self._cut(Blade(stroke.knife, self.lathe), np.array(stroke.path))
            self._keep(stroke)

    def end_stroke(self) -> None:
        if len(self._path) > 1 and self._is_held():
            # The feed has left a step in the groove, which one more turn at this depth takes out.
            seconds, *tip = self._path[-1]
            self._extend([(seconds + 1.01 / self.choices.spin, *tip)])
        path, self._path = self._path, []
        if len(path) > 1 and self._keep(Stroke(self.blade.knife, tuple(path))):
            self._undone.clear()
            self.used_guard |= self.choices.guard and self.goal is not None

    def _is_held(self) -> bool:
        """Whether the knife has stayed within its own width for the last whole turn."""
        since = self._path[-1][0] - 1 / self.choices.spin
        if self._path[0][0] > since or self.choices.round_cuts or self.choices.tool == "sand":
            return False
        seconds, heights, _ = np.array(self._path).T
        recent = np.append(heights[seconds > since], np.interp(since, seconds, heights))
        return bool(np.ptp(recent) * self.blade.rings_per_metre < 2 * self.blade.half_width)

    def _keep(self, stroke: Stroke) -> bool:
        """Add a stroke that has been cut, unless it took nothing off."""
        changed = np.flatnonzero(np.not_equal(self._before, self.piece.radii).any(axis=1))
        if len(changed):
            rows = slice(changed[0], changed[-1] + 1)
            self._snapshots[len(self.strokes)] = rows, self._before[rows].copy()
            self._snapshots.pop(len(self.strokes) - SNAPSHOTS, None)
            self.strokes.append(stroke)
            self.revision += 1
        return bool(len(changed))

    def _blade(self, choices: ToolSettings, angle: float) -> Blade:
        width = choices.width * self.lathe.length * (PAD if choices.tool == "sand" else 1)
        knife = Knife(
            tool=choices.tool,
            width=max(width, SHORTEST),
            spin=choices.spin,
            angle=angle,
            round_cuts=choices.round_cuts,
            draft=None if choices.round_cuts or choices.tool == "sand" else SPIRAL_DRAFT,
            block=(self.lathe.radius, self.lathe.length),
        )
        return Blade(knife, self.lathe)

    def _begin_stroke(self) -> None:
        if self._path or not self._is_pressed:
            return
        angle = (self._turns - self.choices.spin * self.seconds) % 1
        self.blade = self._blade(self.choices, round(360 * angle, 2))
        self._before = self.piece.radii.copy()
        # A knife that is still gliding out of a hollow must not cut from under the surface.
        height = self._tip.height
        self._tip = Point(height, max(self._tip.radius, self._resting(height)))
        self._path = [self._rounded((self.seconds, height, self._depth(self._tip)))]
        self._check_limits()

    def _check_limits(self) -> None:
        """Stop short of what a build would refuse, since that would lose the carving."""
        done = self._stroke_work
        done += [self._work(stroke) for stroke in self.strokes[len(done) :]]
        latest = Stroke(self.blade.knife, tuple(self._path))
        seconds = sum(stroke.seconds for stroke in (*self.strokes, latest))
        load = (sum(done) + self._work(latest)) / MAX_WORK
        self.is_full = load > FULL or seconds > MAX_SECONDS - 60
        self._next_check = self.seconds + CHECK_EVERY

    def _work(self, stroke: Stroke) -> float:
        return work(Blade(stroke.knife, self.lathe), np.array(stroke.path), self.lathe.segments)

    def _resting(self, height: float) -> float:
        place = np.array([height * self.blade.rings_per_metre])
        return float(self.blade.resting(self.piece.thickest, place)[0])

    def _in_turn(self, aim: Point) -> Point:
        """The aim to go for now. After a plunge, the knife catches up at twice the hand's speed."""
        self._backlog.append(aim)
        if self._is_plunging:
            return self._backlog[0]
        if len(self._backlog) > 1:
            self._backlog.popleft()
        return self._backlog.popleft()

    def _step(self, aim: Point, pressure: float) -> None:
        self._begin_stroke()
        self.seconds += STEP * self._has_begun
        self._turns = (self._turns + self.choices.spin * STEP) % 1
        self._last_tip = tip = self._tip
        lathe, bulk = self.lathe, self.piece.means.sum(dtype=np.float64)
        if self.grid:
            aim = Point(*(round(at / step) * step for at, step in zip(aim, self.grid, strict=True)))
        aim = self._in_turn(aim)
        # A trace goes in before it goes along, or it would leave a fin where it starts.
        slide = 0 if self._is_plunging and self._path else SLIDE * lathe.length
        height = _glide(tip.height, min(max(aim.height, 0), lathe.length), slide)
        resting = self._resting(height)
        feed = FEED * lathe.radius / WORK_MATERIALS[lathe.material].hardness
        if not self._path or self.choices.tool == "sand":
            radius = _glide(tip.radius, resting, LIFT * lathe.radius)
        elif self._is_tracing:
            inward = (ROUND_TRACE if self.choices.round_cuts else TRACE) * feed * pressure
            depth = min(aim.radius, lathe.radius)
            if self._is_plunging:
                radius = max(min(depth, tip.radius), tip.radius - inward * STEP)
            else:
                speed = max(LIFT * lathe.radius, inward) if depth > tip.radius else inward
                radius = _glide(tip.radius, depth, speed)
        elif (stop := resting - BITE * feed) > tip.radius:
            radius = _glide(tip.radius, stop, LIFT * lathe.radius)
        else:
            radius = max(tip.radius - feed * pressure * STEP, stop)
        self._tip = Point(height, max(radius, self.blade.min_radius))
        if self._path:
            self._cut_to_tip()
        self._is_plunging &= max(aim.radius, self.blade.min_radius) < self._tip.radius < tip.radius

        # Against what the whole edge takes off at full feed.
        full = 2 * self.blade.half_width * feed * STEP * (0.1 if self.choices.tool == "sand" else 1)
        removed = max(bulk - self.piece.means.sum(dtype=np.float64), 0)
        self.effort += EASE * (min(math.sqrt(removed / full), 1) - self.effort)

    def _depth(self, tip: Point) -> float:
        """A path's radius. The pad rides on the surface, and may wear it down to any depth."""
        if self.choices.tool != "sand":
            if self.grid and not self._is_tracing:
                return math.ceil(tip.radius / self.grid.radius - 1e-3) * self.grid.radius
            return tip.radius
        if not (self.choices.guard and self.goal):
            return 0
        place = np.array([tip.height * self.blade.rings_per_metre])
        return float(self.blade.resting(self.goal.profile, place)[0])

    def _cut_to_tip(self) -> None:
        lasted = self.seconds - self._path[0][0]
        if self.seconds > self._next_check:
            self._check_limits()
        if not self.is_full:
            tip = self._tip
            path = np.array([self._path[-1], (self.seconds, tip.height, self._depth(tip))])
            if self.choices.guard and self.goal:
                path = self.blade.guarded(path, self.goal.profile)
                if path[-1, 2] > self._depth(tip):
                    self._tip = Point(tip.height, max(tip.radius, float(path[-1, 2])))
            self._extend(path.tolist())
        if not (self._is_pressed or self._backlog) and lasted >= MIN_STROKE:
            self.end_stroke()

    def _extend(self, path: list[Any]) -> None:
        """Record and cut these rows of the stroke."""
        rows = self._path[-1:]
        for row in map(self._rounded, path):
            if row[0] > rows[-1][0]:
                rows.append(row)
            elif row[1:] != rows[-1][1:]:
                # A jump would leave it open which row cuts a column that passes at that instant.
                rows.append(self._rounded((rows[-1][0] + INSTANT, row[1], row[2])))
        self._cut(self.blade, np.array(rows))
        for row in rows[1:]:
            if len(self._path) > 1 and self._path[-2][1:] == self._path[-1][1:] == row[1:]:
                self._path.pop()  # a knife at rest needs only its first and last rows
            self._path.append(row)

    def _rounded(self, row: Row) -> Row:
        """With no more digits than matter, to keep files small."""
        return round(row[0], 5), round(row[1], self._digits), round(float(row[2]), self._digits)

    def _cut(self, blade: Blade, path: Floats) -> None:
        for rows in cut(self.piece.radii, blade, path):
            self._touch(rows)

    def _touch(self, rows: slice) -> None:
        self.piece.measure(rows)
        self._stale.append(rows)


def _lerp(start: Point, end: Point, t: float) -> Point:
    return Point(*(here + (there - here) * t for here, there in zip(start, end, strict=True)))


def _glide(here: float, aim: float, top_speed: float) -> float:
    return here + min(max(EASE * (aim - here), -top_speed * STEP), top_speed * STEP)

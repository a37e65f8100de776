"""A flat maze seen from above, or a cylinder unrolled, as SVG and as outlines for a laser."""

from dataclasses import dataclass
from itertools import pairwise
from xml.sax.saxutils import quoteattr

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats
from ...errors import ShapewrightError
from ...geometry.polygons import Polygons
from ...io.cut_svg import CUT, ENGRAVE, SCORE, CutLayer, closed_path, cut_svg
from ...steps import finish
from .build import sizes_of
from .conditions import has_lettering, has_weave, is_cylinder, is_flat
from .cylinder import unrolled
from .fittings import LIP, ball_in_cells, circle, floor_outline, tiles_outline, trap_cells
from .layout import lay_out
from .plan import Plan, solved
from .settings import MazeSettings
from .solid import Sizes, post_edges, raised_posts
from .solution_mesh import waypoints
from .tiling import Outline

PIXELS = 24  # an SVG's user units in a cell
INK, ROUTE, START, GOAL = "#1b1b1f", "#f26a1b", "#1fa84f", "#d7263d"
# A weave's passages are outlined, so that one is seen to run under another. Widths are in cells.
WEAVE_WALL, WEAVE_LINE, WEAVE_SHADE = 0.3, 0.07, "#c9c9cf"
TINT = "#fbe7b5"
PART_SPACING = 4  # millimetres, on a laser's sheet


@dataclass(frozen=True, eq=False)
class MazeDrawing:
    """In cells. `routes` have the places of `waypoints`; `dots` a class, a colour and a centre."""

    plan: Plan
    sizes: Sizes
    box: tuple[Floats, Floats]
    walls: Floats  # (edges, 2 ends, 2)
    routes: list[Floats]
    dots: list[tuple[str, str, Floats]]
    traps: list[Floats]
    floor: list[Floats]  # contours to tint, where the outline alone would be hard to read
    edges: Floats | None  # the same, of a weave's passages

    @staticmethod
    def of(maze: MazeSettings) -> "MazeDrawing":
        plan, routes = solved(maze)
        tiling, outline = plan.tiling, plan.tiling.outline
        if maze.surface:
            raise ShapewrightError(
                "A drawing is flat, and this maze is on a mesh. Render it instead."
            )
        _, starts, ends = outline.edges_of(np.flatnonzero(plan.standing))
        walls = outline.points[np.stack([starts, ends], axis=1)]
        found = [each for each in routes if each]
        lines = [
            piece
            for route, (places, _) in zip(found, waypoints(plan, found), strict=True)
            for piece in _outside_tunnels(places, route.cells >= len(outline.cells))
        ]
        centres, points = tiling.centres, outline.points[:, :2].astype(float)
        edges = _passage_edges(plan) if tiling.crossings else None
        if is_cylinder(maze):
            walls = _segments_on_sheet(walls, maze.columns)
            edges = None if edges is None else _segments_on_sheet(edges, maze.columns)
            lines = [piece for line in lines for piece in _cut_at_seam(line, maze.columns)]
            centres = _on_sheet(unrolled(centres[:, None], maze.columns), maze.columns)[:, 0]
            points = walls.reshape(-1, 2)
        dots = [
            (name, colour, centres[cell, :2])
            for start, goals in plan.journeys
            for name, colour, cells in (("goal", GOAL, goals), ("start", START, [start]))
            for cell in cells
        ]
        _, hole = ball_in_cells(maze, plan)
        return MazeDrawing(
            plan,
            sizes_of(maze, plan),
            (points.min(axis=0), points.max(axis=0)),
            walls[..., :2],
            [places[:, :2] for places in lines],
            dots,
            [circle(centres[cell], hole / 2) for cell in trap_cells(maze, plan)],
            _covered(outline) if has_lettering(maze) else [],
            None if edges is None else edges[..., :2],
        )

    def strokes(self, thickness: float) -> list[tuple[str, Floats, str, float]]:
        """The names, lines, colours and widths that draw the walls."""
        if self.edges is None:
            return [("walls", self.walls, INK, thickness)]
        return [
            ("walls", self.walls, WEAVE_SHADE, WEAVE_WALL),
            ("edges", self.edges, INK, WEAVE_LINE),
        ]

    @property
    def letters(self) -> list[Floats]:
        return self.plan.plaque.letters if self.plan.plaque else []

    @property
    def mark(self) -> float:
        """The width of the route, and the radius of a dot."""
        return 0.3 * (1 - (self.sizes.wall_thickness if self.edges is None else WEAVE_WALL))

    @property
    def is_round(self) -> bool:
        return self.plan.tiling.squares is None and not self.plan.tiling.is_curved


def _covered(outline: Outline) -> list[Floats]:
    cells = outline.cells
    return libraries.provided().offset(
        np.split(outline.points[cells.corners, :2], cells.starts[1:-1]), 0
    )


def _outside_tunnels(places: Floats, is_tunnel: Bools) -> list[Floats]:
    middles = 2 * np.flatnonzero(is_tunnel) + 3  # `waypoints` has two more at each end
    return [places[last + 1 : first] for last, first in pairwise([-1, *middles, len(places)])]


def _passage_edges(plan: Plan) -> Floats:
    """(edges, 2 ends, 3): the sides of the walls and of the bridges."""
    tiling = plan.tiling
    assert tiling.crossings
    layout, standing = finish(lay_out(tiling, WEAVE_WALL)), plan.standing[tiling.outline.walls]
    bare = post_edges(layout.gates[~standing], layout.creases)
    is_raised = raised_posts(layout, layout.gates[standing], len(tiling.outline.points))
    sides = np.concatenate([layout.gates[standing].reshape(-1, 2), bare[is_raised[bare[:, 0]]]])
    portals = layout.gates[np.isin(tiling.outline.walls, tiling.crossings.portals)].reshape(-1, 2)
    rails = portals[np.isin(layout.cells.owners[portals[:, 0]], tiling.crossings.lines[:, 2])]
    return layout.points[np.concatenate([sides, rails])]


def _on_sheet(lines: Floats, columns: int) -> Floats:
    """Unrolled lines, moved by whole turns until their middles lie on the sheet."""
    return lines - lines[..., :1].mean(axis=-2, keepdims=True) // columns * (columns, 0)


def _segments_on_sheet(segments: Floats, columns: int) -> Floats:
    """Those of a cylinder laid flat. Any whose middle is on the seam shows at both sides."""
    flat = _on_sheet(unrolled(segments, columns), columns)
    on_seam = flat[np.abs(flat[..., 0].mean(axis=1)) < 1e-3]
    return np.concatenate([flat, on_seam + np.array([columns, 0])])


def _cut_at_seam(route: Floats, columns: int) -> list[Floats]:
    places = unrolled(route, columns)
    cuts = np.union1d(np.flatnonzero(np.equal(places[:, 0] % columns, 0)), [0, len(places) - 1])
    return [_on_sheet(places[first : last + 1], columns) for first, last in pairwise(cuts)]


def svg(maze: MazeSettings, with_route: bool = False) -> str:
    drawing = MazeDrawing.of(maze)
    low, high = drawing.box

    def on_page(points: Floats) -> Floats:
        corner = np.array([low[0] - 1, high[1] + 1])
        return ((points - corner) * np.array([PIXELS, -PIXELS], float)).round(2)

    width, height = (f"{side * PIXELS:.2f}" for side in high - low + 2)
    cap = "round" if drawing.is_round else "square"
    shapes = [f'<rect width="{width}" height="{height}" fill="white"/>']
    if drawing.floor:
        commands = closed_path([on_page(each) for each in drawing.floor])
        shapes.append(f'<path id="floor" fill="{TINT}" d="{commands}"/>')
    for name, lines, colour, thickness in drawing.strokes(drawing.sizes.wall_thickness):
        commands = "M%g %gL%g %g" * len(lines) % _flat(on_page(lines))
        shapes.append(_path(name, commands, colour, thickness, cap))
    for named, contours in (
        ('id="traps"', drawing.traps),
        (f'id="label" aria-label={quoteattr(maze.label)}', drawing.letters),
    ):
        if contours:
            commands = closed_path([on_page(each) for each in contours])
            shapes.append(f'<path {named} fill="{INK}" d="{commands}"/>')
    if with_route:
        curves = [
            ("M%g %g" + "Q%g %g %g %g" * (len(places) // 2)) % _flat(on_page(places))
            for places in drawing.routes
        ]
        shapes.append(_path("solution", "".join(curves), ROUTE, drawing.mark, "round"))
    for name, colour, centre in drawing.dots:
        (x, y), radius = on_page(centre), f"{drawing.mark * PIXELS:.3g}"
        shapes.append(
            f'<circle class="{name}" cx="{x:g}" cy="{y:g}" r="{radius}" fill="{colour}"/>'
        )
    across, up = (f"{side * drawing.sizes.cell * 1000:.3f}mm" for side in high - low + 2)
    size = f'width="{across}" height="{up}" viewBox="0 0 {width} {height}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])


def _flat(numbers: Floats) -> tuple[float, ...]:
    return tuple(numbers.ravel().tolist())


def _path(name: str, commands: str, colour: str, cells_wide: float, cap: str) -> str:
    stroke = f'stroke="{colour}" stroke-width="{cells_wide * PIXELS:.3g}" stroke-linecap="{cap}"'
    return f'<path id="{name}" fill="none" {stroke} d="{commands}"/>'


def laser_svg(maze: MazeSettings) -> str:
    """The walls, and beside them the floor, scored to show where the walls are glued."""
    if not is_flat(maze) or has_weave(maze):
        cause = "has bridges" if has_weave(maze) else "is not flat"
        raise ShapewrightError(f"A laser cuts flat sheets, and this maze {cause}.")
    drawing, offset = MazeDrawing.of(maze), libraries.provided().offset
    plan, sizes = drawing.plan, drawing.sizes
    outline, layout = plan.tiling.outline, finish(lay_out(plan.tiling, sizes.wall_thickness))
    points = layout.points[:, :2].astype(float)
    gates = layout.gates[plan.standing[outline.walls]]
    is_raised = raised_posts(layout, gates, len(outline.points))
    raised = Polygons.joined([gates, *(each[is_raised[each[:, 0]]] for each in layout.posts)])
    walls, floor = tiles_outline(plan, layout, sizes, raised), floor_outline(plan, layout, sizes)
    scale = sizes.cell * 1000
    beside = np.array([np.ptp(points[:, 0]) * scale + PART_SPACING + maze.kerf * 1000, 0])

    def placed(contours: list[Floats], column: int) -> list[Floats]:
        return [each * scale + beside * column for each in contours]

    layers = [CutLayer("label", ENGRAVE, placed(drawing.letters, 0))]
    if sizes.floor_thickness:
        dots = [circle(centre, drawing.mark) for *_, centre in drawing.dots]
        layers += [
            CutLayer("ends", ENGRAVE, placed(dots, 1)),
            CutLayer("guide", SCORE, placed(walls, 1)),
            CutLayer("floor", CUT, placed(floor + [each[::-1] for each in drawing.traps], 1)),
        ]
    if maze.lid:
        lid = offset(floor, -LIP * sizes.wall_thickness - maze.clearance / sizes.cell / 2)
        layers.append(CutLayer("lid", CUT, placed(lid, 2)))
    return cut_svg([*layers, CutLayer("walls", CUT, placed(walls, 0))], maze.kerf * 1000)

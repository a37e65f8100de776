"""The meshes that an animation adds to the finished maze: walls that fall, and a tint on each cell.

They hold step numbers and nothing else that changes, so nodes can show any moment of the animation.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.attribute_names import UV
from ...geometry.mesh import Attribute, Mesh
from ...geometry.polygons import Polygons
from ...geometry.uvs import face_uvs
from ...hashing import hashed
from ...steps import Steps
from . import timeline
from .bridges import Bridge, deck_heights
from .layout import Layout
from .plan import Plan
from .search import PAUSE_EVERY, Trace
from .settings import MazeSettings
from .solid import Sizes, VertexLayer, lifted, raised_posts
from .timeline import NEVER


def falling_order(plan: Plan) -> Ints:
    """The walls that fall, one at each step. The doors go last."""
    return np.concatenate([plan.carving.order(), np.unique(plan.doors)])


def merges(plan: Plan) -> Steps[tuple[Ints, Ints]]:
    """For each cell: the step at which its region takes another's colour, and that one's cell.

    A cell has the colour of the first along its chain of leaders that has not yet joined another.
    The smaller region always joins the larger, so no chain has more than log₂(cells) links.
    """
    tiling, walls = plan.tiling, plan.carving.order()
    leaders, joins = np.arange(tiling.count, dtype=np.int32), np.full(tiling.count, NEVER, np.int32)
    leader, joined, size = leaders.data, joins.data, [1] * tiling.count
    pairs = zip(tiling.first.take(walls).data, tiling.second.take(walls).data, strict=True)
    for step, (small, large) in enumerate(pairs, start=1):
        while leader[small] != small:
            small = leader[small]
        while leader[large] != large:
            large = leader[large]
        if small != large:
            if size[small] > size[large]:
                small, large = large, small
            leader[small], joined[small] = large, step
            size[large] += size[small]
        if not step % PAUSE_EVERY:
            yield step / len(walls)
    return joins, leaders


def tint_faces(maze: MazeSettings, plan: Plan, sizes: Sizes) -> tuple[Floats, Polygons]:
    """A face for each cell, just clear of the floor. Faces that are not flat need more lift."""
    tiling, points = plan.tiling, plan.tiling.outline.points
    lift = min(0.05 if tiling.is_curved else 0.02, sizes.wall_height / 5)
    level = sizes.floor_level(tiling) + lift
    positions = lifted(tiling, sizes.cell, VertexLayer(points, np.arange(len(points)), level))
    if tiling.crossings is None:
        return positions, tiling.outline.cells
    # A bridge's cells get raised corners of their own, and its tunnel takes the span's old ones.
    cells, lines = tiling.outline.cells, tiling.crossings.lines
    bridge_of = np.full(len(cells), -1)
    bridge_of[lines[:, 1:4]] = np.arange(len(lines))[:, None]
    lifting = np.flatnonzero(bridge_of[cells.owners] >= 0)
    corners, origins = cells.corners.copy(), cells.corners[lifting]
    owners = bridge_of[cells.owners[lifting]]
    heights = deck_heights(tiling, Bridge.of(maze, sizes), points[origins], owners) * sizes.cell
    raised = positions[origins] + tiling.outline.normals_at(origins) * heights[:, None]
    corners[lifting] = len(positions) + np.arange(len(lifting))
    spans = [cells.corners[None, slice(*cells.starts[cell : cell + 2])] for cell in lines[:, 2]]
    faces = Polygons.joined([Polygons(corners, cells.starts), *spans])
    return np.concatenate([positions, raised], dtype=np.float32), faces


def tint_mesh(maze: MazeSettings, plan: Plan, trace: Trace, sizes: Sizes) -> Steps[Mesh]:
    """One face for each cell, whose edges lie within the walls."""
    tiling = plan.tiling
    joins, leaders = yield from merges(plan)
    hues = 1 + hashed(0, np.arange(tiling.count)) % np.uint32(timeline.HUES - 1)
    hues[joins == NEVER] = 0  # the colour that wins is always the same calm one
    steps = {
        timeline.JOINS: joins,
        timeline.LEADER: leaders,
        timeline.HUE: hues.astype(np.int32),
        timeline.SEEN: trace.seen,
        timeline.VISITED: trace.visited,
        timeline.ABANDONED: trace.abandoned,
    }
    layers = {name: Attribute.of("FACE", values) for name, values in steps.items()}
    return Mesh(*tint_faces(maze, plan, sizes), layers, smooth=False)


def falling_mesh(plan: Plan, layout: Layout, order: Ints, sizes: Sizes) -> Mesh:
    """A block, open below, for each wall that falls, and for each post left with no wall."""
    tiling = plan.tiling
    wall_falls = np.zeros(tiling.wall_count, np.int32)
    wall_falls[order] = np.arange(1, len(order) + 1)
    gate_falls = wall_falls.take(tiling.outline.walls)
    is_shown = (gate_falls > 0) & ~np.isin(tiling.outline.walls, tiling.gaps)
    gates, falls = layout.gates[is_shown], [gate_falls[is_shown]]
    stays = raised_posts(layout, layout.gates[gate_falls == 0], len(tiling.outline.points))
    posts = [block[~stays[block[:, 0]]] for block in layout.posts]
    post_falls = np.zeros(len(tiling.outline.points), np.int32)
    np.maximum.at(post_falls, layout.origins[gates[:, :2]].ravel(), falls[0].repeat(2))
    falls += [post_falls[layout.origins[block[:, 0]]] for block in posts]

    tiles = Polygons.joined([gates, *posts])
    points, origins = layout.points[tiles.corners], layout.origins[tiles.corners]
    level, count = sizes.floor_level(tiling), len(tiles.corners)
    heights = level + sizes.wall_height, level
    positions = lifted(
        tiling, sizes.cell, *(VertexLayer(points, origins, each) for each in heights)
    )
    head, foot = np.split(positions, 2)
    here, onward = np.arange(count), tiles.following
    sides = np.stack([here + count, onward + count, onward, here], axis=1)
    faces = Polygons.joined([Polygons(here, tiles.starts), sides])
    layers = {
        UV: Attribute(
            "CORNER",
            lambda: face_uvs(positions, faces.corners, faces.face_starts(), 1 / sizes.cell),
        ),
        timeline.FALLS: Attribute.of("POINT", np.tile(np.concatenate(falls).take(tiles.owners), 2)),
        timeline.SINK: Attribute.of("POINT", np.concatenate([foot - head, np.zeros_like(foot)])),
    }
    return Mesh(positions, faces, layers, smooth=False)

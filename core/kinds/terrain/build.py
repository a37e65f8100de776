"""From land to its coloured mesh, with the world's centre at the origin and north at +Y."""

from typing import cast

import numpy as np

from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...geometry.attribute_names import COLOUR, MATERIAL, NORMAL, SHARP_EDGE, UV
from ...geometry.mesh import Attribute, Facts, Mesh, MeshView, require_resolved
from ...geometry.topology import Faces, Grid
from ...geometry.uvs import box_uvs
from ...heightfield.grids import bordered, normals, steepness
from ...heightfield.heightfield import Heightfield
from ...parallel import in_bands
from ...steps import Steps, finish, stage
from . import ground
from .blocks import levels, stack_faces, without_pinches
from .colours import Palette, paint_roads
from .facts import TerrainFacts
from .land import shape_land
from .plinth import Plinth
from .settings import TerrainSettings

MAX_QUADS = 25_000_000
DEFAULT_BASE = 0.03  # of the longer side


def build(terrain: TerrainSettings) -> Steps[Mesh]:
    _require_meshable(TerrainSettings.face_estimate(terrain))
    padded, facts = yield from stage(shape_land(terrain, None), 0, 0.8)
    land = padded.inset(1)
    rows, columns = land.heights.shape
    _require_meshable((rows - 1) * (columns - 1))
    x, y = (
        ((round(2 * start / step) + 2 * np.arange(count)) * (step / 2)).astype(np.float32)
        for start, step, count in zip(land.south_west, land.spacing, (columns, rows), strict=True)
    )
    reach = float(np.abs([x[0], x[-1], y[0], y[-1]]).max())
    require_resolved(min(land.spacing), reach, "The cells are too small")
    if terrain.solid or terrain.blocks:
        longer = float(max(x[-1] - x[0], y[-1] - y[0]))
        facts["base_thickness"] = terrain.base_thickness or DEFAULT_BASE * longer
    if terrain.blocks:
        return _blocks(terrain, padded, facts, x, y)

    positions = np.empty((rows, columns, 3), np.float32)

    def place(band: slice) -> None:
        positions[band, :, 0], positions[band, :, 1] = x, y[band, None]
        positions[band, :, 2] = land.heights[band]

    yield from stage(in_bands(place, positions.shape), 0.8, 0.85)
    fields = dict(land.fields)
    yield 0.85
    if terrain.has_biome:
        fields["slope"] = steepness(padded.heights, land.spacing)
        painted = yield from stage(ground.grid_layers(terrain, facts, padded), 0.85, 1)
    else:
        painting = paint_grid(terrain, facts, padded.heights, fields.get("flow"))
        colours, fields["slope"] = yield from stage(painting, 0.85, 1)
        painted = {COLOUR: paint_roads(terrain, colours, fields.get("road")).reshape(-1, 4)}
    if terrain.tile and terrain.tiles > 1 and not terrain.solid:
        # Blender's own normals would stop at the rim, and show a seam between tiles.
        shading = {NORMAL: normals(padded.heights, land.spacing).reshape(-1, 3)}
    else:
        shading = {}
    values = shading | painted | {name: each.ravel() for name, each in fields.items()}
    return _grid_mesh(terrain, facts, positions.reshape(-1, 3), values)


def _require_meshable(quads: int) -> None:
    if quads > MAX_QUADS:
        raise ShapewrightError(
            f"The mesh would have {quads:,} quads; the limit is {MAX_QUADS:,}. Lower the "
            "resolution or choose one tile. A heightmap needs no mesh, and may be larger."
        )


def _grid_mesh(
    terrain: TerrainSettings, facts: TerrainFacts, top: Floats, values: dict[str, Floats]
) -> Mesh:
    grid = Grid(facts["grid"][0] - 1, facts["grid"][1] - 1)
    if not terrain.solid:
        layers = {name: Attribute.of("POINT", each) for name, each in values.items()}
        return Mesh(
            top, grid, {UV: Attribute("CORNER", grid.fitted_uvs, key="fit")} | layers, facts
        )
    plinth, floor = Plinth(grid), facts["lowest"] - facts["base_thickness"]
    require_resolved(facts["base_thickness"], abs(floor), "base_thickness is too small")
    positions = plinth.positions(top, floor)
    layers = {
        UV: Attribute("CORNER", lambda: plinth.uvs(positions)),
        SHARP_EDGE: Attribute("EDGE", plinth.sharp_edges, key="rims"),
        MATERIAL: Attribute("FACE", plinth.is_base, key="base"),
    }
    layers |= {name: Attribute.of("POINT", plinth.extended(each)) for name, each in values.items()}
    return Mesh(positions, plinth, layers, facts, solid=True)


def paint_grid(
    terrain: TerrainSettings, facts: TerrainFacts, padded: Floats, flow: Floats | None
) -> Steps[tuple[Floats, Floats]]:
    """(rows, columns, 4) colours, and the slopes."""
    palette = Palette(terrain, facts, flow is not None)
    heights = padded[1:-1, 1:-1]
    colours, slopes = np.empty((*heights.shape, 4), np.float32), np.empty_like(heights)

    def paint(band: slice) -> None:
        slopes[band] = steepness(padded[band.start : band.stop + 2], facts["spacing"])
        wet = None if flow is None else flow[band]
        colours[band] = palette.colours(heights[band], slopes[band], wet)

    yield from in_bands(paint, heights.shape)
    return colours, slopes


def _blocks(
    terrain: TerrainSettings, padded: Heightfield, facts: TerrainFacts, x: Floats, y: Floats
) -> Mesh:
    land = padded.inset(1)
    cube = min(land.spacing)
    stacks = without_pinches(levels(land.heights[:-1, :-1], cube))
    floor = round(facts["lowest"] / cube) - max(round(facts["base_thickness"] / cube), 1)
    points, faces = stack_faces(stacks, floor)
    column, row, level = points.T
    positions = np.stack([x[column], y[row], (level * cube).astype(np.float32)], axis=1)
    require_resolved(cube, float(np.abs(positions[:, 2]).max()), "The blocks are too small")

    fields = dict(land.fields)
    fields["slope"] = steepness(padded.heights, land.spacing)
    fields = {name: grid[row, column] for name, grid in fields.items()}
    colours = _block_colours(terrain, facts, positions, faces, fields["slope"], fields.get("road"))
    layers = {
        UV: Attribute("CORNER", lambda: box_uvs(positions, [faces], 1 / cube)),
        COLOUR: Attribute.of("CORNER", colours),
    }
    layers |= {name: Attribute.of("POINT", each) for name, each in fields.items()}
    return Mesh(positions, Faces(faces), layers, facts, smooth=False, solid=True)


def _block_colours(
    terrain: TerrainSettings,
    facts: TerrainFacts,
    positions: Floats,
    faces: Ints,
    slopes: Floats,
    road: Floats | None,
) -> Floats:
    """One colour for each face. The sides are earth, and a little darker."""
    heights = positions[:, 2][faces]
    is_side = heights.max(axis=1) > heights.min(axis=1)
    colours = Palette(terrain, facts, False).colours(
        heights.max(axis=1), slopes[faces].mean(axis=1) * np.float32(0.85), None
    )
    paint_roads(terrain, colours, None if road is None else road[faces].mean(axis=1))
    earth = np.multiply(terrain.rock_colour, [0.55, 0.42, 0.3], dtype=np.float32)
    colours[is_side, :3] = colours[is_side, :3] * np.float32(0.45) + earth
    return np.repeat(colours.clip(0, 1), 4, axis=0)


def repaint(terrain: TerrainSettings, surface: MeshView) -> tuple[dict[str, Attribute], Facts]:
    facts = cast(TerrainFacts, dict(surface.facts))
    facts["sea_level"] = (
        facts["usual_sea_level"] if terrain.sea_level is None else terrain.sea_level
    )
    if terrain.has_biome:
        layers = ground.surface_layers(terrain, facts, surface)
        return {name: Attribute.of("POINT", each) for name, each in layers.items()}, facts
    positions, flow, slopes = surface.positions(), surface.layer("flow"), surface.layer("slope")
    road = surface.layer("road")
    if not surface.intact() or slopes is None:
        slopes = np.hypot(*surface.normals()[:, :2].T).clip(0, 1)
        flow = None if flow is None else flow.clip(0, 1)
        colours = Palette(terrain, facts, flow is not None).colours(positions[:, 2], slopes, flow)
        paint_roads(terrain, colours, road)
        return {COLOUR: Attribute.of("POINT", colours)}, facts
    if terrain.blocks:
        faces = surface.corner_verts().reshape(-1, 4)
        colours = _block_colours(terrain, facts, positions, faces, slopes.clip(0, 1), road)
        return {COLOUR: Attribute.of("CORNER", colours)}, facts

    columns, rows = facts["grid"]
    heights, built = (
        each[: rows * columns].reshape(rows, columns) for each in (positions[:, 2], slopes)
    )
    slopes = steepness(bordered(heights), facts["spacing"])
    # The rim's slopes came from land beyond the mesh, and match those of the next tile.
    slopes[[0, -1]], slopes[:, [0, -1]] = built[[0, -1]].clip(0, 1), built[:, [0, -1]].clip(0, 1)
    colours = Palette(terrain, facts, flow is not None).colours(
        heights.ravel(), slopes.ravel(), None if flow is None else flow[: rows * columns]
    )
    paint_roads(terrain, colours, None if road is None else road[: rows * columns])
    if terrain.solid:
        colours = Plinth(Grid(columns - 1, rows - 1)).extended(colours)
    return {COLOUR: Attribute.of("POINT", colours)}, facts


def report(terrain: TerrainSettings) -> Facts | None:
    if terrain.blocks or terrain.solid:
        return None
    _, facts = finish(shape_land(terrain))
    columns, rows = facts["grid"]
    return {"vertices": columns * rows, "faces": (columns - 1) * (rows - 1), **facts}

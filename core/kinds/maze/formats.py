"""A maze as text, as SVG and as a graph in JSON (docs/maze.md)."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...io.export_item import Request
from ...io.formats import Format
from .build import sizes_of
from .plan import Plan, solved
from .search import Route
from .settings import MazeSettings
from .solution_mesh import waypoints
from .text import block_places

PIXELS = 24  # for each cell of an SVG
INK, ROUTE, START, GOAL = "#1b1b1f", "#f26a1b", "#1fa84f", "#d7263d"


def _blocks(maze: MazeSettings, with_route: bool = False) -> np.ndarray:
    """The characters of the block form, north row first."""
    plan, (route, *_) = solved(maze)
    if (squares := plan.tiling.squares) is None:
        raise ShapewrightError("Text holds only square grids. Write a .svg or .graph.json instead.")
    cells, walls = block_places(plan.tiling)
    blocks = np.full((2 * squares.shape[0] + 1, 2 * squares.shape[1] + 1), "#")
    flat = blocks.ravel()
    flat[cells] = flat[walls[~plan.standing]] = " "
    if with_route and route is not None:
        flat[cells[route.cells]] = flat[walls[route.walls]] = "+"
    start, goals = plan.journeys[0]
    flat[cells[list(goals)]], flat[cells[start]] = "E", "S"
    return blocks[::-1]


def _lines(characters: np.ndarray) -> str:
    return np.pad(characters, ((0, 0), (0, 1)), constant_values="\n").tobytes().decode("utf-32-le")


def block_text(maze: MazeSettings, with_route: bool = False) -> str:
    return _lines(_blocks(maze, with_route))


def micromouse_text(maze: MazeSettings) -> str:
    blocks = _blocks(maze)
    is_wall = np.isin(blocks, "#")
    blocks = np.where(blocks == "E", "G", np.where(is_wall, " ", blocks))
    blocks[::2][is_wall[::2]] = "-"
    blocks[1::2, ::2][is_wall[1::2, ::2]] = "|"
    blocks[::2, ::2] = "o"
    characters = blocks.repeat(np.arange(blocks.shape[1]) % 2 * 2 + 1, axis=1)
    characters[1::2, 1::2] = " "  # a mark stands in the middle of its three
    return _lines(characters)


def svg(maze: MazeSettings, with_route: bool = False) -> str:
    plan, routes = solved(maze)
    tiling, outline = plan.tiling, plan.tiling.outline
    if tiling.is_curved:
        raise ShapewrightError("An SVG is flat, and this maze lies on a mesh. Render it instead.")
    thickness = sizes_of(maze, plan).wall_thickness
    corner = np.array([outline.points[:, 0].min() - 1, outline.points[:, 1].max() + 1])

    def on_page(points: Floats) -> Floats:
        return ((points[..., :2] - corner) * np.array([PIXELS, -PIXELS], float)).round(2)

    width, height = (f"{side + PIXELS:g}" for side in on_page(outline.points).max(axis=0))
    _, starts, ends = outline.edges_of(np.flatnonzero(plan.standing))
    walls = on_page(outline.points[np.stack([starts, ends], axis=1)])
    cap = "round" if tiling.squares is None else "square"
    shapes = [
        f'<rect width="{width}" height="{height}" fill="white"/>',
        _path("walls", "M%g %gL%g %g" * len(walls) % _flat(walls), INK, thickness, cap),
    ]
    if with_route:
        found = waypoints(plan, [route for route in routes if route is not None])
        curves = [
            ("M%g %g" + "Q%g %g %g %g" * (len(places) // 2)) % _flat(on_page(places))
            for places, _ in found
        ]
        shapes.append(_path("solution", "".join(curves), ROUTE, 0.3 * (1 - thickness), "round"))
    radius = f"{0.3 * (1 - thickness) * PIXELS:.3g}"
    for start, goals in plan.journeys:
        for name, cells, colour in (("goal", list(goals), GOAL), ("start", [start], START)):
            shapes += [
                f'<circle class="{name}" cx="{x:g}" cy="{y:g}" r="{radius}" fill="{colour}"/>'
                for x, y in on_page(tiling.centres[cells])
            ]
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])


def _flat(numbers: Floats) -> tuple[float, ...]:
    return tuple(numbers.ravel().tolist())


def _path(name: str, commands: str, colour: str, cells_wide: float, cap: str) -> str:
    stroke = f'stroke="{colour}" stroke-width="{cells_wide * PIXELS:.3g}" stroke-linecap="{cap}"'
    return f'<path id="{name}" fill="none" {stroke} d="{commands}"/>'


def graph_json(maze: MazeSettings) -> str:
    plan, routes = solved(maze)
    tiling, broken = plan.tiling, plan.carving.broken
    sizes = sizes_of(maze, plan)
    centres = (tiling.centres + np.array([0, 0, sizes.floor_level(tiling)])) * sizes.cell
    pairs = np.stack([tiling.first, tiling.second], axis=1)
    graph = {
        "cells": (centres.round(4 - int(np.floor(np.log10(sizes.cell)))) + 0.0).tolist(),
        "passages": pairs[broken].tolist(),
        "walls": pairs[~broken].tolist(),
        "doors": np.unique(plan.behind(plan.doors)).tolist(),
        "parts": _journeys(plan, routes),
    }
    rows = (f'"{name}":{json.dumps(value, separators=(",", ":"))}' for name, value in graph.items())
    return "{\n" + ",\n".join(rows) + "\n}\n"


def _journeys(plan: Plan, routes: Sequence[Route | None]) -> list[dict[str, object]]:
    return [
        {"start": start, "goals": goals, "solution": route and route.cells.tolist()}
        for (start, goals), route in zip(plan.journeys, routes, strict=True)
    ]


def _format(label: str, text_of: Callable[[MazeSettings], str]) -> Format:
    def write(request: Request) -> None:
        (item,) = request.items
        assert isinstance(item.settings, MazeSettings)
        item.require_sources_unchanged()
        Path(request.path).write_text(text_of(item.settings), encoding="utf-8", newline="\n")

    return Format(label, write)


FORMATS = {
    ".txt": _format("Micromouse Text", micromouse_text),
    ".blocks.txt": _format("Block Text", block_text),
    ".solved.txt": _format("Block Text, Solved", partial(block_text, with_route=True)),
    ".svg": _format("Drawing", svg),
    ".solved.svg": _format("Drawing, Solved", partial(svg, with_route=True)),
    ".graph.json": _format("Cell Graph", graph_json),
}

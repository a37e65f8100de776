"""A maze as text, as drawings and as a graph in JSON (docs/maze.md)."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ...errors import ShapewrightError
from ...io.export_item import Request
from ...io.formats import Format, Purpose
from .book import write_book
from .bridges import Bridge, lifts
from .build import sizes_of
from .drawing import laser_svg, svg
from .plan import Plan, solved
from .search import Route
from .settings import MazeSettings
from .text import block_places


def _blocks(maze: MazeSettings, with_route: bool = False) -> np.ndarray:
    """The characters of the block form, north row first."""
    plan, (route, *_) = solved(maze)
    if (squares := plan.tiling.squares) is None or plan.tiling.crossings:
        raise ShapewrightError(
            "Text holds only square grids, with no weave. Write a .svg or .graph.json instead."
        )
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


def graph_json(maze: MazeSettings) -> str:
    plan, routes = solved(maze)
    tiling, broken = plan.tiling, plan.carving.broken
    sizes = sizes_of(maze, plan)
    centres = (tiling.centres + np.array([0, 0, sizes.floor_level(tiling)])) * sizes.cell
    if tiling.crossings:
        centres[:, 2] += lifts(tiling, Bridge.of(maze, sizes)) * sizes.cell
    pairs = np.stack([tiling.first, tiling.second], axis=1)
    graph = {
        "cells": (centres.round(4 - int(np.floor(np.log10(sizes.cell)))) + 0.0).tolist(),
        "passages": pairs[broken].tolist(),
        "walls": pairs[~broken & (tiling.first != tiling.second)].tolist(),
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


def _mazes(request: Request) -> list[MazeSettings]:
    for item in request.items:
        item.require_sources_unchanged()
    return [item.settings for item in request.items if isinstance(item.settings, MazeSettings)]


def _book(request: Request) -> str | None:
    return write_book(request.path, _mazes(request))


def _format(
    label: str,
    text_of: Callable[[MazeSettings], str],
    purpose: Purpose = Purpose.DATA,
    *options: str,
) -> Format:
    def write(request: Request) -> None:
        (maze,) = _mazes(request)
        Path(request.path).write_text(text_of(maze), encoding="utf-8", newline="\n")

    return Format(label, write, purpose=purpose, options=options)


FORMATS = {
    ".pdf": Format(
        "Pages to Print",
        _book,
        is_book=True,
        purpose=Purpose.PAPER,
        options=("title", "paper", "per_page", "solution_pages"),
    ),
    ".txt": _format("Micromouse Text", micromouse_text),
    ".blocks.txt": _format("Block Text", block_text),
    ".solved.txt": _format("Block Text, Solved", partial(block_text, with_route=True)),
    ".svg": _format("Drawing", svg, Purpose.PAPER),
    ".solved.svg": _format("Drawing, Solved", partial(svg, with_route=True), Purpose.PAPER),
    ".cut.svg": _format("Laser Cutting", laser_svg, Purpose.PAPER, "kerf"),
    ".graph.json": _format("Cell Graph", graph_json),
}

"""One step of each thing that wears land down or builds it up."""

import numpy as np

from ..arrays import Bools, Floats
from ..steps import Steps
from .drainage import Drainage, drain
from .grids import blurred, gradient_size

LOCAL_CATCHMENT = 16  # cells


def stream_power(
    heights: Floats,
    rates: Floats,
    rain: Floats,
    aspect: float,
    key: int,
    sea: Bools | None,
    silting: float | None,
) -> Steps[tuple[Floats, Floats, Drainage]]:
    """The heights after rivers have cut down, the rain that runs through each cell, and its ways.

    This is the stream-power law, dh/dt = -rate · √catchment · slope, solved implicitly so that no
    rate is too high. Lakes first lose the fraction `silting` of their depth; with None, water stops
    at each pit, and only the rain of the nearest cells counts.
    """
    drainage = yield from drain(heights, aspect, key, sea, join_pits=silting is not None)
    flat = heights.ravel()
    if drainage.spill is not None:
        flat = flat + np.maximum(drainage.spill - flat, 0) * np.float32(silting)
    yield 0.6
    catchment = drainage.forest.accumulate(rain.ravel()).astype(np.float32)
    if silting is None:
        catchment = np.minimum(catchment, np.float32(LOCAL_CATCHMENT))
    yield 0.8
    power = np.sqrt(catchment) * rates.ravel() / drainage.distance
    power[drainage.forest.is_root] = 0
    own_weight = 1 / (1 + power)
    cut = np.minimum(drainage.forest.solve_downstream(flat * own_weight, 1 - own_weight), flat)
    return cut.reshape(heights.shape), catchment.reshape(heights.shape), drainage


def thermal_erosion(heights: Floats, talus: float) -> None:
    """Where the ground falls by more than `talus` in a cell, slide some of it downhill."""
    excess = 1 - np.float32(talus) / np.maximum(gradient_size(heights), np.float32(talus))
    excess *= np.float32(0.2)
    for near, far in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        slid = (heights[near] - heights[far]) * (excess[near] + excess[far])
        heights[near] -= slid
        heights[far] += slid


def deposit(rock: Floats, catchment: Floats, cell: float, load: float, rounds: int) -> Floats:
    """The surface once rivers have dropped their load and it has spread, never below the rock.

    It fills a valley to a flat floor, and opens into a fan where the valley ends.
    """
    slope = gradient_size(blurred(rock)) / np.float32(cell)
    gentle = (np.float32(1.2) - slope * np.float32(0.7)).clip(0, 1)
    river = np.maximum(np.sqrt(np.minimum(catchment, np.float32(0.01))) - np.float32(0.02), 0)
    # A river drops most where it slackens among steep slopes, and has little left on the plain.
    surroundings = np.minimum(blurred(blurred(slope, 2), 4), 1)
    dropped = blurred(river * gentle * surroundings * surroundings)
    spreads = np.minimum(blurred(blurred(dropped, 2), 4) * np.float32(600), 1) * gentle
    dropped *= np.float32(load * cell)
    top = rock
    for done in range(rounds):
        top = top + (blurred(top) - top) * spreads
        top = np.maximum(top + dropped if done < 5 else top, rock)
    return top

"""What keeps eroded land true to its guides, and unchanged away from them."""

from dataclasses import replace

import numpy as np

from ....arrays import Bools, Floats
from ....heightfield.erosion import MARGIN
from ....heightfield.grids import blurred, dilated, doubled, resampled, voids_filled
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Steering, Window
from ....steps import Steps

SLACK = 0.045  # of the height: how far a crest may lie from its curve


def confined(guided: Heightfield, plain: Heightfield, steering: Steering) -> Heightfield:
    """Coarse eroded land, made the plain land far from the guides, where rivers would turn."""
    inner = np.subtract(guided.heights.shape, 2 * MARGIN)
    weight = np.pad(resampled(steering.influence, *inner), MARGIN, mode="edge")
    sediment = (
        plain.fields["sediment"] + (guided.fields["sediment"] - plain.fields["sediment"]) * weight
    )
    return guided.changed(
        plain.heights + (guided.heights - plain.heights) * weight, sediment=sediment
    )


def held(
    guided: HeightSource,
    steering: Steering,
    eroded: HeightSource,
    extremes: tuple[float, float],
) -> Steps[HeightSource]:
    """Eroded land, scaled by `extremes`, with the guided land's heights where those are held."""
    scaled = replace(eroded, extremes=extremes, shaped_range=(), steering=None)
    window = Window.whole((len(steering.hold) - 1, steering.hold.shape[1] - 1))
    target = (yield from guided.read(window)).heights
    target = steering.converted(target, extremes)
    heights = (yield from eroded.read(window)).heights
    change = _correction(target - heights, steering)
    # A second pass makes up most of what the first one's smoothing left.
    # It also brings down what that one lifted past the guides' own summits.
    lifted, reach = heights + resampled(change, *heights.shape), max(heights.shape) // 12
    ceiling = dilated(target, reach) + np.float32(0.04 * np.ptp(target))
    is_over = np.greater(lifted, np.maximum(ceiling, heights))
    error = np.where(is_over, ceiling, target) - lifted
    change += _correction(error, replace(steering, hold=steering.hold | is_over))
    heights = heights + resampled(change, *heights.shape)
    world = scaled.plus(change)
    slack = np.float32(SLACK * (extremes[1] - extremes[0]))
    if (rest := _along_crests(target - heights, steering.crests, slack)).any():
        world, heights = world.plus(rest), heights + rest
    # Peaks may lie between the samples that have been seen.
    world = replace(world, unseen=0.04 * float(np.ptp(heights)))
    return world.spanning(float(heights.min()), float(heights.max()))


def _along_crests(error: Floats, crests: Bools, slack: np.float32) -> Floats:
    """What a smooth correction misses: a sharp summit, or a notch that a river has cut."""
    change, reach = np.zeros_like(error), max(max(error.shape) // 128, 1)
    for sign in (1, -1):
        excess = np.maximum(sign * (error - change) - slack, 0) * crests
        if excess.any():
            change += sign * blurred(blurred(dilated(excess, reach), reach), reach)
    return change


def _correction(error: Floats, steering: Steering) -> Floats:
    """A smooth surface that makes up the error where heights are held, and is 0 far from there."""
    step = max(max(error.shape) // 128, 1)
    counts = steering.hold.astype(np.float32)
    sums, influence = error * counts, steering.influence
    for reach in (2**n for n in range(step.bit_length() - 1)):
        sums, counts = blurred(sums, reach), blurred(counts, reach)
    shape = [max((count - 1) // step, 1) + 1 for count in error.shape]
    sums, counts, influence = (resampled(each, *shape) for each in (sums, counts, influence))
    is_held = counts > 0.02
    if not is_held.any():
        return doubled(np.zeros(np.add(shape, 2), np.float32))
    sums, counts = blurred(blurred(sums), 2), blurred(blurred(counts), 2)
    known = np.where(influence < 0.5, np.float32(0), np.float32("nan"))
    known[is_held] = sums[is_held] / counts[is_held]
    return doubled(np.pad(blurred(voids_filled(known)), 1, mode="edge"))

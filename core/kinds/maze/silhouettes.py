"""Lettering and SVG drawings as masks: (rows, columns), bottom row first."""

import unicodedata

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ... import libraries
from ...arrays import Bools
from ...errors import ShapewrightError
from ...geometry.scanlines import filled
from ...io.images import Picture

PIXELS = 2048  # along a drawing's longer side
PAPER = 0.9  # a fill lighter than this is the page
# Lettering, in ems: what thickens each side of a stroke, and the gaps after a letter and a word.
BOLD, LETTER_GAP, WORD_GAP = 0.032, 0.14, 0.25
EM, SMALL_LETTER = 240, 130  # pixels
LINK_CELLS, LINK_PIXELS = 1.4, (14, 60)  # the width of what joins two letters, and its limits


def drawing(path: str) -> Picture:
    """Its fills, painted in order. A drawing of lines alone is filled as a laser would cut it."""
    shapes = libraries.provided().svg_shapes(path)
    lines = [points for each in shapes if each.grey is None for points in each.contours]
    painted = [(*each[:1], each.grey, each.is_even_odd) for each in shapes if each.grey is not None]
    if lines and all(grey > PAPER for _, grey, _ in painted):
        painted = [(lines, 0.0, True)]
    ink = [each for each in painted if each[1] <= PAPER] or painted
    points = np.concatenate([points for contours, _, _ in ink for points in contours])
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    if size.min() <= size.max() / PIXELS:
        raise ShapewrightError(f"{path} encloses no area.")
    scale = PIXELS / size.max()
    whole = np.round(size * scale).astype(int)
    grey, alpha = np.zeros((2, whole[1], whole[0]), np.float32)
    has_dark_page = False
    for number, (contours, shade, is_even_odd) in enumerate(painted):
        placed = [(each - low) * scale for each in contours]
        corners = np.concatenate(placed)
        first = np.floor(corners.min(axis=0)).clip(0, whole).astype(int)
        last = np.ceil(corners.max(axis=0)).clip(0, whole).astype(int)
        box = np.s_[first[1] : last[1], first[0] : last[0]]
        inside = filled([each - first for each in placed], grey[box].shape, is_even_odd)
        grey[box][inside], alpha[box][inside] = shade, 1
        has_dark_page |= not number and shade <= PAPER and bool(alpha.all())
    if len({shade for _, shade, _ in painted}) == 1:
        return Picture(np.zeros_like(grey), alpha)
    # Every colour is ink, unless one is the background to the others.
    return Picture(grey if has_dark_page else np.greater(grey, PAPER).astype(np.float32), alpha)


def lettering(text: str, font: str, rows: int) -> Bools:
    """Bold letters, each linked to the next so that one maze runs through them all."""
    link = int(np.clip(LINK_CELLS * SMALL_LETTER / rows, *LINK_PIXELS))
    library = libraries.provided()
    letters = [
        library.offset(library.text_outlines(each, font), BOLD)
        for each in unicodedata.normalize("NFC", text.strip())
    ]
    if not any(letters):
        raise ShapewrightError(f"lettering: the font has no letters for {text!r}.")
    heights = np.concatenate([each[:, 1] for contours in letters for each in contours])
    height = max(int(np.ptp(heights) * EM), link)
    pieces, gap = [], LETTER_GAP
    for contours in letters:
        if not contours:
            gap += WORD_GAP
            continue
        across = np.concatenate(contours)[:, 0]
        placed = [(each - np.array([across.min(), heights.min()])) * EM for each in contours]
        letter = _with_dots_linked(filled(placed, (height, int(np.ptp(across) * EM))), link)
        if pieces:
            pieces.append(_link(pieces[-1], letter, round(gap * EM), link))
        pieces.append(letter)
        gap = LETTER_GAP
    return np.hstack(pieces)


def _with_dots_linked(letter: Bools, link: int) -> Bools:
    """A stem from a dot or an accent to the rest of its letter."""
    rows = np.flatnonzero(letter.any(axis=1))
    for place in np.flatnonzero(np.diff(rows) > 1):
        below, above = rows[place : place + 2]
        middle = int(np.median(np.flatnonzero(letter[above])))
        stem = np.s_[max(middle - link // 2, 0) : middle + link // 2]
        letter[max(below - link // 2, 0) : above + link // 2, stem] = True
    return letter


def _link(left: Bools, right: Bools, gap: int, link: int) -> Bools:
    """The columns between two letters, with a bar where they come nearest. It runs on into both."""
    facing = left[:, ::-1], right
    depths = [np.where(each.any(axis=1), each.argmax(axis=1), each.size) for each in facing]
    spans = sliding_window_view(depths[0] + depths[1], link).sum(axis=1)
    first = int(spans.argmin())
    between = np.zeros((len(left), gap), bool)
    between[first : first + link] = True
    for letter, depth in zip(facing, depths, strict=True):
        letter[first : first + link, : depth[first : first + link].max()] = True
    return between

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapewright.core.tools.dragging import Editor

START = [(0, 0), (100, 0), (100, 100)]


class Paper:
    """A board whose handles are their own pixels."""

    min_rows, max_rows, is_chain = 2, 6, True

    def __init__(self):
        self.points = list(START)

    def pixels(self):
        return np.array(self.points, float)

    def grab(self, _index):
        before = list(self.points)
        return lambda: setattr(self, "points", before)

    def drag(self, index, to):
        self.points[index] = to

    def add(self, index, at, negative):
        undo = self.grab(index)
        self.points.insert(index, at)
        return undo

    def remove(self, index):
        undo = self.grab(index)
        del self.points[index]
        return undo


@pytest.mark.parametrize(("pointer", "index"), [((50, 5), 1), ((-40, 0), 0), ((70, 150), 3)])
def test_click_adds_within_a_side_or_at_the_nearer_end(pointer, index):
    editor = Editor(Paper(), reach=10)
    editor.move(pointer)
    editor.grab()
    assert editor.board.points == [*START[:index], pointer, *START[index:]]


def test_drag_keeps_the_grip():
    editor = Editor(Paper(), reach=10)
    editor.move((103, 4))
    editor.grab()
    editor.move((3, 104))
    editor.let_go()
    editor.move((50, 50))
    assert editor.board.points == [(0, 0), (0, 100), (100, 100)]


@given(st.lists(st.sampled_from(["grab", "let_go", "remove", "undo", *START, (50, 0), (7, 300)])))
def test_any_session_keeps_the_limits_and_can_be_undone(events):
    editor = Editor(Paper(), reach=10)
    for event in events:
        getattr(editor, event)() if isinstance(event, str) else editor.move(event)
        assert 2 <= len(editor.board.points) <= 6
    while editor.history:
        editor.undo()
    assert editor.board.points == START

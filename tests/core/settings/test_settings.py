import dataclasses
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.kinds.registry import KINDS
from shapewright.core.settings.specs import Choice, Integer, Number, as_text, plain

EVERY_SETTING = [(kind, name) for kind in KINDS.values() for name in kind.declared]


@pytest.mark.parametrize(("kind", "name"), EVERY_SETTING)
def test_bad_values_are_refused_by_name(kind, name):
    spec = kind.declared[name].spec
    bad = [math.nan, math.inf, 1e300, -1e300, 10**400, object(), {"a": 1}, [[math.nan] * 3] * 3]
    if isinstance(spec, Number):
        bad += [spec.low - 1, spec.high * 2 + 1, "7", True]
    if isinstance(spec, Integer):
        bad += [spec.low + 0.5]
    for value in bad:
        with pytest.raises(sw.ShapewrightError, match=name):
            kind(**{name: value})


@pytest.mark.parametrize(("kind", "name"), EVERY_SETTING)
def test_limits_survive_float32_and_options_have_their_own_numbers(kind, name):
    setting = kind.declared[name]
    assert setting.help
    if isinstance(setting.spec, Number):
        for limit in (setting.spec.low, setting.spec.high):
            stored = setting.check(name, limit)
            assert setting.check(name, stored) == stored
    if isinstance(setting.spec, Choice):
        assert len({option.number for option in setting.spec.options}) == len(setting.spec.options)


@pytest.mark.parametrize("kind", KINDS.values())
def test_settings_are_frozen_values(kind):
    for name in kind.presets:
        settings = kind.preset(name)
        assert kind(**settings.plain()) == settings == pickle.loads(pickle.dumps(settings))
        assert hash(settings) == hash(dataclasses.replace(settings))
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(kind(), next(iter(kind.declared)), 1)


@given(st.floats(-1e6, 1e6))
def test_numbers_round_to_float32_and_print_back_to_it(value):
    offset = sw.Sheet(offset=(value, 0, 0)).offset
    assert offset[0] == float(np.float32(value))
    assert sw.Sheet(offset=plain(offset)).offset == offset
    assert sw.Sheet(offset=sw.Sheet.declared["offset"].spec.parse(as_text(offset))).offset == offset


def test_numpy_values_and_loose_spelling_are_taken():
    maze = sw.Maze(columns=np.int64(3), rows=4.0, solver="DFS")
    assert (maze.columns, maze.rows, maze.solver) == (3, 4, "dfs")
    assert sw.Bezier(points=np.eye(3)).points == ((1, 0, 0), (0, 1, 0), (0, 0, 1))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sw.Maze(colums=3), "Did you mean 'columns'"),
        (lambda: sw.Maze(solver="bsf"), "Did you mean"),
        (lambda: sw.Maze.preset("prnt"), "Did you mean 'print'"),
        (lambda: sw.Maze(3, 4), "by name"),
        (lambda: sw.Maze(columns=5000, rows=5000), "limit"),
        (lambda: sw.Sheet(columns=100_000, rows=100_000), "limit"),
        (lambda: sw.Bezier(points=[(0, 0, 0), (1, 2)]), "row 2"),
    ],
)
def test_messages_name_the_cause(make, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        make()


def test_meshes_need_no_bpy():
    script = (
        "import sys, shapewright.core.kinds.registry as k\n"
        "[kind().mesh() for kind in k.KINDS.values()]\n"
        "assert 'bpy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

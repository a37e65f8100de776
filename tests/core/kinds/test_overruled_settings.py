"""No setting of a maze or a lathe piece is dropped in silence, whatever the others are."""

import pytest
from PIL import Image

import shapewright as sw
from shapewright.core.kinds.maze.surface import globe
from shapewright.core.kinds.maze.timeline import Timeline

TEXT = "#######\n#S    #\n# ### #\n#   # #\n### # #\n#   #E \n#######\n"
LIPPED = [(0, 0), (0, 8), (9, 10), (9, 7), (7, 7), (7, 8), (1, 7), (1, 0)]
MAZES = {
    "square": {},
    "triangle": {"grid": "triangle"},
    "polar": {"grid": "polar"},
    "cylinder": {"grid": "cylinder"},
    "box": {"grid": "cylinder", "sleeve": True},
    "mesh": {"surface": globe(2, 1)},
    "text": {"source": "maze.txt"},
    "picture": {"source": "mask.png"},
    "lettering": {"lettering": "O"},
    "filled": {"ball": 0.5, "plate": 6},
    "filled polar": {"ball": 0.5, "plate": 9, "grid": "polar"},
    "filled picture": {"ball": 0.5, "plate": 6, "source": "mask.png"},
    "timed": {"animate": True, "build_step": 0.1, "solve_step": 0.1},
    "placed": {"start": (0, 1, 0), "goal": (1, 0, 0)},
}
MAZE_CHANGES = {
    "grid": "hex", "columns": 14, "rows": 7, "algorithm": "wilson", "seed": 5, "braid": 1,
    "weave": 1, "difficulty": 1, "sleeve": True, "invert_mask": True, "lettering": "I",
    "cell_size": 2, "ball": 0.1, "plate": 7, "clearance": 0.01, "wall_height": 0.5,
    "wall_thickness": 0.1, "cups": True, "traps": 1, "lid": 0.1, "label": "I",
    "label_style": "sunk", "label_size": 0.5, "ends": "farthest", "start": (0.5, 0.5, 0.5),
    "goal": (0.2, 0.6, 0.5), "delay": 2, "build_time": 1, "build_step": 1, "solve_time": 1,
    "solve_step": 1,
}  # fmt: skip
LATHES = {
    "solid": {},
    "hollow": {"template": "vase"},
    "block": {"template": "vase", "turned": False},
    "star": {"cross_section": "star", "flutes": 3},
    "undercut": {"template": "curve", "outline": LIPPED, "undercuts": True},
    "no room": {"template": "vase", "wall": 0.07},
}
LATHE_CHANGES = {
    "outline": [(0, 1), (2, 2), (1, 1.2), (3, 1)], "radius": 0.05, "length": 0.2, "hollow": True,
    "wall": 0.002, "floor": 0.02, "drain": 0.004, "lid": True, "lid_clearance": 0.001,
    "cross_section": "polygon", "sides": 5, "star_depth": 0.1, "rounding": 0.5, "flutes": 4,
    "section_outline": [(0, 0), (1, 0), (0, 1)], "flute_depth": 0.2, "twist": 30,
}  # fmt: skip


def outcome(settings):
    mesh = settings.mesh()
    shapes = [each.positions.tobytes() for each in (mesh, *mesh.parts.values())]
    times = Timeline.of(settings, mesh.facts) if getattr(settings, "animate", False) else None
    return shapes, mesh.facts.get("largest_ball"), times


def assert_none_is_dropped(base, changes):
    before = outcome(base)
    for name, value in changes.items():
        if getattr(base, name) is value or (name, getattr(base, "is_hollow", 0)) == ("hollow", 1):
            continue
        try:
            changed = base.replace(**{name: value})
            is_same = outcome(changed) == before
        except sw.ShapewrightError:
            continue
        assert is_same == (name in changed.unused()), name


@pytest.mark.parametrize("name", MAZES)
def test_each_setting_of_a_maze_tells_is_refused_or_is_named(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.txt").write_text(TEXT)
    picture = Image.new("L", (16, 16))
    picture.paste(255, (0, 0, 5, 5))
    picture.save("mask.png")
    # On a mesh a ball is only checked, so this one must be refused.
    changes = MAZE_CHANGES | ({"ball": 5} if name == "mesh" else {})
    assert_none_is_dropped(sw.Maze(**MAZES[name]), changes)


@pytest.mark.parametrize("name", LATHES)
def test_each_setting_of_a_lathe_tells_is_refused_or_is_named(name):
    assert_none_is_dropped(sw.Lathe(rings=24, segments=24, **LATHES[name]), LATHE_CHANGES)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (sw.Maze.preset("marble", grid="cylinder"), "plate, cups, traps need a flat maze"),
        (sw.Maze(sleeve=True), "sleeve needs the cylinder grid"),
        (sw.Maze(ball="6mm", lid="2mm", wall_height="5mm"), "wall_height of 6.4"),
        (sw.Lathe(template="pawn", lid=True), "lid needs a hollow piece"),
        (sw.Lathe(template="vase", lid=True, wall="70mm"), r"One of up to [\d.]+ mm"),
    ],
)
def test_a_feature_that_cannot_be_made_is_refused_with_its_cause(settings, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        settings.mesh()


@pytest.mark.parametrize("name", ["plate", "cups", "traps", "lid", "label", "difficulty", "weave"])
def test_a_refused_feature_keeps_its_row_so_that_it_can_be_cleared(name):
    plain = sw.Maze(**MAZES["text" if name in ("difficulty", "weave") else "cylinder"])
    shows = sw.Maze.declared[name].when
    assert shows(plain.replace(**{name: MAZE_CHANGES[name]})) and not shows(plain)


@pytest.mark.parametrize("grid", ["hex", "polar"])
@pytest.mark.parametrize("feature", [{"weave": 1}, {"label": "A"}, {"difficulty": 0}])
def test_a_feature_on_too_many_cells_is_refused_before_the_first_step(grid, feature):
    with pytest.raises(sw.ShapewrightError, match=r"for up to [24]0,000 cells, not [\d,]{7}"):
        next(sw.Maze(grid=grid, columns=1000, rows=500, **feature).build())


def test_walls_rise_to_let_the_ball_under_the_lid():
    facts = sw.Maze(ball="6mm", lid="2mm", columns=4, rows=4).mesh().facts
    assert (facts["wall_height"], facts["largest_ball"]) == pytest.approx((0.0064, 0.006))


@pytest.mark.parametrize("kind", [sw.Maze, sw.Lathe, sw.Water])
def test_no_preset_has_an_unused_setting(kind):
    assert not any(kind.preset(name).unused() for name in kind.presets)


@pytest.mark.parametrize(("wind", "name"), [(9, "wave_height"), (None, "fetch")])
def test_a_sea_names_the_settings_of_the_waves_that_it_does_not_have(wind, name):
    plain = sw.Water(wind_speed=wind)
    changed = plain.replace(**{name: 2 * getattr(plain, name)})
    assert list(changed.unused()) == [name]
    assert changed.surface().heights([(3, 4)]) == plain.surface().heights([(3, 4)])

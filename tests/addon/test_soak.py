"""Seeded sequences of all that a user does to live objects. SOAK_STEPS makes them longer."""

import os
import random

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.scene import stored
from support import scene_positions

# Small settings of each kind, and values to edit them to.
KINDS = [
    (sw.Terrain(resolution=9, erosion=0), {"seed": [2, 3], "resolution": [5, 9], "sea_level": [1]}),
    (sw.Water(resolution=5, components=2), {"geometry": [True, False], "wave_height": [0.2, 1]}),
    (sw.Sky(), {"start_time": [0, 40_000], "latitude": [-20, 60]}),
    (sw.Maze(columns=3, rows=3), {"grid": ["hex", "polar"], "animate": [True, False]}),
    (sw.Lathe(rings=8, segments=8), {"template": ["vase", "pawn"], "material": ["ice", "wood"]}),
    (sw.Metaballs(cell_size=0.4), {"threshold": [0.8, 1.1], "flat": [True, False]}),
    (sw.Bezier(samples=8), {"construction": [True, False], "output": ["line", "ribbon", "tube"]}),
    (sw.Sheet(columns=2, rows=2), {"rows": [1, 3], "triangles": [True, False]}),
    (sw.Fractal(formula="menger", levels=1, steps=8), {"output": ["mesh", "shader"], "size": [3]}),
    (sw.Explorer(coins=1, asteroids=1), {"seed": [2, 3]}),
]
EDITS = {settings.kind: edits for settings, edits in KINDS}
BLOCKS = ("objects", "meshes", "lights", "images", "scenes", "worlds")


def handlers():
    events = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    return [each for event in events if isinstance(event, list) for each in event]


def orphans():
    return {repr(block) for name in BLOCKS for block in getattr(bpy.data, name) if not block.users}


class User:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def live(self):
        return [obj for obj in bpy.context.scene.objects if stored.is_live(obj)]

    def choose(self):
        obj = self.random.choice(self.live())
        chosen = [obj, *(obj.children if self.random.random() < 0.5 else ())]
        for each in bpy.context.view_layer.objects:
            each.select_set(each in chosen)
        bpy.context.view_layer.objects.active = obj
        return obj

    def add(self):
        sw.add(self.random.choice(KINDS)[0])

    def edit(self):
        obj, before = self.choose(), orphans()
        name, values = self.random.choice(list(EDITS[obj.shapewright.kind].items()))
        setattr(stored.group(obj), name, self.random.choice(values))
        assert not obj.shapewright.problem
        assert sorted(orphans() - before) == [], (obj, name)

    def move_child(self):
        if children := self.choose().children:
            self.random.choice(children).location.x += 0.25

    def duplicate(self):
        self.choose()
        bpy.ops.object.duplicate()

    def delete(self):
        self.choose()
        bpy.ops.object.delete()

    def travel(self):
        for step in [bpy.ops.ed.undo] * self.random.randint(1, 3) + [bpy.ops.ed.redo]:
            if step.poll():
                step()

    def reopen(self):
        bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("soak.blend"))
        bpy.ops.wm.open_mainfile(filepath=os.path.abspath("soak.blend"))

    def disable_and_enable(self):
        before = len(handlers())
        sw.unregister()
        assert not [each for each in handlers() if each.__module__.startswith("shapewright")]
        sw.register()
        assert len(handlers()) <= before

    def act(self):
        count = len(self.live())
        usual = [self.add, self.edit, self.edit, self.move_child, self.duplicate, self.delete]
        usual += [self.travel, self.reopen, self.disable_and_enable]
        action = self.add if not count else self.delete if count > 6 else self.random.choice(usual)
        print(action.__name__)
        action()
        bpy.context.view_layer.update()
        if action != self.travel:
            bpy.ops.ed.undo_push(message=action.__name__)


@pytest.mark.parametrize("seed", range(3))
def test_every_object_stays_true_to_its_settings(seed, capfd):
    user = User(seed)
    bpy.ops.ed.undo_push(message="start")
    for _ in range(int(os.environ.get("SOAK_STEPS", 50))):
        user.act()
        for obj in user.live():
            np.testing.assert_array_equal(scene_positions(obj), sw.settings(obj).mesh().positions)
    assert "Traceback" not in "".join(capfd.readouterr())

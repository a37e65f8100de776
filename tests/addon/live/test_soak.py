"""Seeded sequences of all that a user does to live objects. SOAK_STEPS makes them longer."""

import os
import random

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live import stored
from support import scene_positions

# Small settings of each kind, and values to edit them to.
KINDS = [
    (sw.Terrain(resolution=9, erosion=0), {"seed": [2, 3], "resolution": [5, 9], "sea_level": [1]}),
    (sw.Water(resolution=5, components=2), {"geometry": [True, False], "wave_height": [0.2, 1]}),
    (sw.Sky(), {"start_time": [0, 40_000], "latitude": [-20, 60]}),
    (sw.Maze(columns=3, rows=3), {"grid": ["hex", "polar"], "animate": [True, False]}),
    (sw.Lathe(rings=8, segments=8), {"template": ["vase", "pawn"], "material": ["ice", "wood"]}),
    (sw.Metaballs(cell_size=0.4), {"threshold": [0.8, 1.1], "flat": [True, False]}),
    (sw.Bezier(samples=8), {"construction": [True, False], "form": ["line", "ribbon", "tube"]}),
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


def users_things(objects):
    actions = [obj.animation_data.action for obj in objects if obj.animation_data]
    things = [
        *objects,
        *filter(None, actions),
        *(each for obj in objects for each in obj.modifiers),
    ]
    return {each.name for each in things if each.name.startswith("Mine")}


def everything_of_the_users():
    worlds = {each.name for each in bpy.data.worlds if each.users and each.name.startswith("Mine")}
    return users_things(bpy.context.scene.objects) | worlds


class User:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.made = 0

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
        assert name in stored.kind_of(obj).declared
        setattr(stored.group(obj), name, self.random.choice(values))
        assert not obj.shapewright.problem
        assert sorted(orphans() - before) == [], (obj, name)

    def move_child(self):
        if children := self.choose().children:
            self.random.choice(children).location.x += 0.25

    def name(self):
        self.made += 1
        return f"Mine {self.made}"

    def parent_an_empty(self):
        empty = bpy.data.objects.new(self.name(), None)
        empty.parent = self.choose()
        bpy.context.collection.objects.link(empty)

    def key_child(self):
        if children := self.choose().children:
            child = self.random.choice(children)
            if not child.animation_data or not child.animation_data.action:
                child.keyframe_insert("empty_display_size")
                child.animation_data.action.name = self.name()

    def modify_child(self):
        for child in (each for each in self.choose().children if each.type == "MESH"):
            child.modifiers.new(self.name(), "TRIANGULATE")

    def own_world(self):
        scene = bpy.context.scene
        if not scene.world or scene.world.users > 1:  # or the user would be dropping it
            scene.world = scene.world.copy() if scene.world else bpy.data.worlds.new("")
            scene.world.name = self.name()

    def preset(self):
        if self.choose().shapewright.kind in ("bezier", "metaballs", "maze", "sky"):
            presets = {"bezier": "arch", "metaballs": "dented", "maze": "puzzle", "sky": "dusk"}
            bpy.ops.shapewright.apply_preset(preset=presets[bpy.context.object.shapewright.kind])

    def duplicate(self):
        self.choose()
        bpy.ops.object.duplicate()

    def delete(self):
        self.choose()
        self.deleted = users_things(bpy.context.selected_objects)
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
        usual += [self.travel, self.reopen, self.disable_and_enable, self.preset]
        usual += [self.parent_an_empty, self.key_child, self.modify_child, self.own_world]
        action = self.add if not count else self.delete if count > 6 else self.random.choice(usual)
        print(action.__name__)
        before, self.deleted = everything_of_the_users(), set()
        action()
        bpy.context.view_layer.update()
        if action != self.travel:
            assert before - self.deleted <= everything_of_the_users()
            bpy.ops.ed.undo_push(message=action.__name__)


@pytest.mark.parametrize("seed", range(3))
def test_every_object_stays_true_to_its_settings(seed, capfd):
    user = User(seed)
    bpy.ops.ed.undo_push(message="start")
    for _ in range(int(os.environ.get("SOAK_STEPS", 80))):
        user.act()
        for obj in user.live():
            np.testing.assert_array_equal(scene_positions(obj), sw.settings(obj).mesh().positions)
    assert "Traceback" not in "".join(capfd.readouterr())

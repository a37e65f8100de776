import bpy
import pytest

import shapewright as sw


def shown_clouds(sky, frame=1):
    bpy.context.scene.frame_set(frame)
    nodes = sky["shapewright_world"].node_tree.nodes
    node = next(each for each in nodes if each.get("shapewright") == "Sky")
    return node.inputs["Clouds"].default_value


def key_clouds(sky, *keys):
    for frame, amount in keys:
        sky["sky_clouds"] = amount
        sky.keyframe_insert('["sky_clouds"]', frame=frame)
    sky.update_tag()
    bpy.context.view_layer.update()


def test_an_edit_of_the_panels_field_is_an_edit_of_the_setting():
    sky = sw.add(sw.Sky())
    sky["sky_clouds"] = 0.75
    sky.update_tag()
    bpy.context.view_layer.update()
    assert sw.settings(sky).clouds == sky.shapewright.sky.clouds == shown_clouds(sky) == 0.75
    sky.shapewright.sky.clouds = 0.25
    assert sw.settings(sky).clouds == sky["sky_clouds"] == shown_clouds(sky) == 0.25


def test_keyframes_outlast_edits_and_play_without_the_extension_and_a_copy_has_its_own():
    sky = sw.add(sw.Sky())
    key_clouds(sky, (1, 0.0), (11, 1.0))
    sw.update(sky, stars=2)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    sw.update(copy, stars=3)
    copy.animation_data_clear()
    sw.update(copy, clouds=0.125)
    assert shown_clouds(copy, 6) == 0.125
    bpy.context.scene.world, name = sky["shapewright_world"], sky.name
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    shown = [shown_clouds(bpy.data.objects[name], frame) for frame in (1, 6, 11)]
    assert shown == pytest.approx([0, 0.5, 1])


def test_a_length_keeps_its_size_in_other_units():
    bpy.context.scene.unit_settings.scale_length = 0.01
    sky = sw.add(sw.Sky(mist_height=40))
    sky["sky_mist_height"] += 10
    assert sw.settings(sky).mist_height == pytest.approx(50)

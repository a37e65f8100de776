import bpy
import numpy as np
import pytest

import shapewright as sw

LAMP = sw.Metaballs.preset("lava_lamp").replace(cell_size=0.15, loop=8)


def heights(obj, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(sw.settings(obj).balls)[:, 2]


@pytest.mark.parametrize("unit", [1, 0.01])
def test_it_loops_and_each_drop_travels_its_rise(unit):
    bpy.context.scene.unit_settings.scale_length = unit
    obj = sw.add(LAMP)
    rises, cycles, phases = np.array(LAMP.rises).T
    start = heights(obj, 1)
    assert sw.settings(obj).rises == LAMP.rises
    for frame in (2, 6, 9, 20):
        raised = np.sin(np.pi * (phases + cycles * (frame - 1) / 8)) ** 2
        expected = start + rises * (raised - np.sin(np.pi * phases) ** 2)
        assert heights(obj, frame) == pytest.approx(expected, abs=1e-5)
    curves = [each.animation_data.drivers[0] for each in obj.children if each.animation_data]
    assert [each.driver.is_simple_expression for each in curves] == [True] * 6


def test_settings_read_on_any_frame_give_the_same_loop():
    obj = sw.add(LAMP)
    heights(obj, 4)
    copy = sw.add(sw.settings(obj))
    for frame in (4, 7, 1):
        assert heights(copy, frame) == pytest.approx(heights(obj, frame), abs=1e-5)


def test_the_loop_can_be_changed_and_stopped():
    obj = sw.add(LAMP)
    halfway = heights(obj, 5)
    heights(obj, 1)
    sw.update(obj, loop=4)
    assert heights(obj, 3) == pytest.approx(halfway, abs=1e-5)
    sw.update(obj, rises=[])
    assert heights(obj, 2) == pytest.approx(halfway, abs=1e-5)
    assert sw.export(obj, "still.stl") == ""


def test_its_handles_go_with_it():
    bpy.data.objects.remove(sw.add(LAMP))
    bpy.context.view_layer.update()
    assert not bpy.data.objects

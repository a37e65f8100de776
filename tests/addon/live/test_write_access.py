"""An operator's poll is refused writes, as everything is after an ill-timed render."""

from contextlib import ExitStack

import bpy
import pytest

import shapewright as sw
from shapewright.addon.live import events, write_access


def while_refused(work):
    results = []

    class Probe(bpy.types.Operator):
        bl_idname, bl_label = "test.probe", "Probe"

        @classmethod
        def poll(cls, context):
            with pytest.raises(AttributeError, match="not allowed"):
                context.scene.frame_end = 9
            results.append(work())
            return True

    with ExitStack() as cleanup:
        events.register_classes(cleanup, Probe)
        bpy.ops.test.probe.poll()
    (result,) = results
    return result


def test_a_keyed_ball_follows_the_frame():
    obj = sw.add(sw.Metaballs(balls=[(0, 0, 0, 0.5)], cell_size=0.1))
    for frame in (1, 3):
        obj.children[0].location.z = frame - 1
        obj.children[0].keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)
    while_refused(lambda: bpy.context.scene.frame_set(3))
    assert max(each.co.z for each in obj.data.vertices) == pytest.approx(2.5, abs=0.05)


def test_results_and_errors_reach_the_caller():
    divide = write_access.granted(lambda by: 6 / by)
    assert while_refused(lambda: divide(3)) == 2

    def fails():
        with pytest.raises(ZeroDivisionError):
            divide(0)

    while_refused(fails)

def test_handles_are_dragged_added_deleted_and_undone(in_window):
    in_window("handles_editing")


def test_keyframed_blob_renders_and_bakes(in_window):
    in_window("handles_animation")


def test_sliders_work_during_edit(in_window):
    in_window("handles_modelling")


def test_creature_is_blocked_out_as_the_manual_says(in_window):
    in_window("creature")

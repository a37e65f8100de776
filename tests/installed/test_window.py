def test_modal_base(in_window):
    in_window("modal_base")


def test_panel(in_window):
    in_window("panel")

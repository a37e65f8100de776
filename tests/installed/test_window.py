def test_modal_base(in_window):
    in_window("modal_base")


def test_panel(in_window):
    in_window("panel")


def test_loading_a_file_during_each_tool(in_window):
    in_window("interruptions")


def test_first_projects(in_window):
    in_window("first_use")


def test_sidebar(in_window):
    in_window("sidebar")

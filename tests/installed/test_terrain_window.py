import shutil


def test_draw_guides_sculpt_and_paint(in_window, tmp_path, pytestconfig):
    in_window("terrain_guides")
    for path in tmp_path.glob("directed.*"):  # for the manual's picture
        shutil.copy(path, pytestconfig.rootpath / "build" / "screenshots")


def test_import_and_crop_a_real_place(in_window):
    in_window("real_place")


def test_ground_and_cover(in_window):
    in_window("terrain_cover")

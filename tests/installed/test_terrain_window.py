def test_draw_guides_and_sculpt(in_window):
    in_window("terrain_guides")

def test_add_and_drain_a_lake(in_window):
    in_window("terrain_lakes")

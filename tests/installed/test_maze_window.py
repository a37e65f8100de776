def test_maze_tools(in_window):
    in_window("maze_tools")

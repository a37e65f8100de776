def test_fractal_viewport(in_window):
    in_window("fractal_viewport")


def test_rendered_shading_finds_the_surface(in_window):
    in_window("fractal_rendered")


def test_a_fast_render_leaves_the_window_alive(in_window):
    in_window("fractal_poster")

def test_fractal_viewport(in_window):
    in_window("fractal_viewport")


def test_rendered_shading_finds_the_surface(in_window):
    in_window("fractal_rendered")

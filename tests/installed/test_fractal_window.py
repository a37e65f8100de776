def test_fractal_viewport(in_window):
    in_window("fractal_viewport")

def play(window, sw):
    yield from window.screenshot("start")
    yield from window.click(*window.in_sidebar(0.25, 45))
    yield from window.wait(2)
    yield from window.screenshot("terrain")

import datetime
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.clock import shown


@given(st.times().map(lambda time: time.replace(microsecond=0)))
def test_times_read_and_print_as_python_has_them(time):
    seconds = sw.Sky(start_time=time.isoformat()).start_time
    assert seconds == sw.Sky(start_time=time).start_time
    assert (datetime.datetime.min + datetime.timedelta(seconds=seconds)).time() == time
    assert shown(seconds) == shown(seconds + 86_400.5) == shown(seconds - 86_400) == str(time)


@pytest.mark.parametrize("time", ["24:00", "7:60", "7:5", "noon", "-1:00", 86_400, "1:00:00:00"])
def test_bad_times(time):
    with pytest.raises(sw.ShapewrightError, match="start_time must be a time from 00:00:00"):
        sw.Sky(start_time=time)


@pytest.mark.parametrize(
    ("latitude", "day", "elevation", "is_south"),
    [(40, 80, 50, True), (51.5, 172, 61.9, True), (51.5, 355, 15.1, True), (-34, 172, 32.6, False)],
)
def test_the_sun_at_noon(latitude, day, elevation, is_south):
    east, north, up = sw.Sky(latitude=latitude, day=day).sun.direction(12 * 3600)
    assert math.degrees(math.asin(up)) == pytest.approx(elevation, abs=0.1)
    assert (east, north < 0) == (pytest.approx(0), is_south)


@given(st.floats(-60, 60), st.integers(1, 366))
def test_the_sun_rises_in_the_east_when_the_report_says(latitude, day):
    sky = sw.Sky(latitude=latitude, day=day)
    facts = sky.mesh().facts
    rising, setting = (
        sky.sun.direction(sw.Sky(start_time=facts[name]).start_time)
        for name in ("sunrise", "sunset")
    )
    assert rising[0] > 0 > setting[0]
    assert max(abs(rising[2]), abs(setting[2])) < 1e-4


@pytest.mark.parametrize("latitude", [80, 90, -90])
def test_polar_days_have_no_sunrise(latitude):
    assert sw.Sky(latitude=latitude, day=172).mesh().facts["sunrise"] is None


@given(st.floats(-90, 90), st.integers(1, 366), st.integers(0, 86_399))
def test_a_full_moon_is_opposite_the_sun(latitude, day, seconds):
    sky = sw.Sky(latitude=latitude, day=day, moon_phase=0.5)
    assert np.dot(sky.sun.direction(seconds), sky.moon.direction(seconds)) == pytest.approx(-1)

import datetime
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.clock import shown

DATES = datetime.date(1900, 1, 1), datetime.date(2100, 12, 31)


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


# A latitude, longitude, date, time and UTC offset. Then, as azimuth and unrefracted elevation: the
# sun, and the sun 3.3 days later, by pvlib 0.16.2 (`spa_python`); the moon, by PyEphem 4.2.1; and
# the fraction of the moon that is lit.
# fmt: off
ALMANAC = [
    ((51.48, 0, "2027-06-21", "13:00", 1),
     (179.138, 61.954), (297.804, 8.046), (310.502, -53.118), 0.945),
    ((-33.87, 151.21, "2027-01-04", "06:30", 11),
     (112.991, 6.715), (319.293, 75.446), (91.585, 46.241), 0.142),
    ((64.15, -21.94, "1969-11-03", "15:10", 0),
     (208.802, 7.507), (308.642, -34.038), (285.23, 8.418), 0.377),
    ((37.77, -122.42, "2024-02-29", "17:45", -8),
     (258.445, 2.657), (16.644, -57.394), (53.896, -60.527), 0.749),
    ((27.72, 85.32, "2088-09-22", "09:05", 5.75),
     (116.713, 40.465), (256.785, 20.884), (92.749, -39.542), 0.436),
    ((-77.85, 166.67, "1911-12-14", "23:59", 12),
     (191.397, 11.274), (89.903, 23.935), (123.766, -4.113), 0.322),
    ((1.87, -157.4, "2040-03-20", "00:10", 14),
     (283.48, -83.01), (89.285, 11.473), (293.872, -8.447), 0.378),
]
# fmt: on


def degrees_off(direction, azimuth, elevation):
    around, up = np.radians([azimuth, elevation])
    expected = np.sin(around) * np.cos(up), np.cos(around) * np.cos(up), np.sin(up)
    return math.degrees(math.dist(direction, expected))


@pytest.mark.parametrize(("moment", "sun", "later", "moon", "lit"), ALMANAC)
def test_a_date_and_a_place_give_the_real_sun_and_moon(moment, sun, later, moon, lit):
    names = "latitude", "longitude", "date", "start_time", "utc_offset"
    sky = sw.Sky(**dict(zip(names, moment, strict=True)))
    assert degrees_off(sky.sun.direction(sky.start_time), *sun) < 0.03
    assert degrees_off(sky.sun.direction(sky.start_time + 3.3 * 86_400), *later) < 0.1
    assert degrees_off(sky.moon.direction(sky.start_time), *moon) < 0.4
    assert sky.mesh().facts["moon_illumination"] == pytest.approx(lit, abs=0.015)


@given(st.floats(-55, 55), st.floats(-180, 180), st.dates(*DATES))
def test_a_dated_sun_rises_when_the_report_says(latitude, longitude, date):
    sky = sw.Sky(latitude=latitude, longitude=longitude, date=date)
    for name, side in (("sunrise", 1), ("sunset", -1)):
        then = sky.replace(start_time=sky.mesh().facts[name])
        east, _, up = then.sun.direction(then.start_time)
        assert east * side > 0.5
        assert abs(up) < 2e-4


@pytest.mark.parametrize("date", ["2027-02-29", "21/06/2027", "", "1899-12-31", 5, "0)+__x__"])
def test_bad_dates(date):
    with pytest.raises(sw.ShapewrightError, match="date must be a date from 1900 to 2100"):
        sw.Sky(date=date)

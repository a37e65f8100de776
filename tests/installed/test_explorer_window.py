import os

import pytest


def test_playing_on_screen(in_window):
    in_window("explorer")


@pytest.mark.skipif(
    not os.environ.get("WITH_MONADO"), reason="needs scripts/debian-blender.sh with WITH_MONADO=1"
)
def test_playing_in_vr(in_window):
    in_window("explorer_vr")

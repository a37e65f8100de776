import pytest

from support import ROOT


def test_playing_on_screen(in_window):
    in_window("explorer")


def test_playing_in_vr(in_window, blender):
    if blender.program != str(ROOT / "scripts" / "debian-blender.sh") or not (
        blender.environment.get("WITH_MONADO")
    ):
        pytest.skip("needs scripts/debian-blender.sh as BLENDER, and WITH_MONADO=1")
    in_window("explorer_vr")

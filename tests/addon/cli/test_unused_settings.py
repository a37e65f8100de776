import pytest

import shapewright as sw
from shapewright.addon.cli.main import main


def test_a_command_names_a_flag_that_has_no_effect_but_not_a_presets_setting(capfd):
    command = "maze --preset print --grid polar --rows 3 --plate 80mm --label-size 5mm -o a.svg"
    assert main(command.split()) == 0
    assert capfd.readouterr().err == "shapewright: label_size has no effect without a label.\n"


def test_python_warns_of_it():
    with pytest.warns(UserWarning, match="twist has no effect on a round piece"):
        obj = sw.add(sw.Lathe(template="vase", twist=90, segments=8))
    with pytest.warns(UserWarning, match=r"solid.*up to [\d.]+ mm") as found:
        sw.update(obj, wall="70mm")
    assert len(found) == 1

import bpy
import pytest

import shapewright as sw


@pytest.fixture(autouse=True)
def fresh_file(tmp_path, monkeypatch):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    sw.register()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))  # Blender 4 takes relative paths from this

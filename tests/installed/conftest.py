"""These tests run the built zip in the real Blender that $BLENDER names."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

HERE = Path(__file__).parent


class Blender:
    def __init__(self, program, profile):
        self.program = program
        self.environment = os.environ | {"BLENDER_USER_RESOURCES": str(profile)}

    def run(self, *arguments, cwd=ROOT, before=(), status=0):
        command = [*before, self.program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=cwd, env=self.environment, capture_output=True, text=True, timeout=600
        )
        output = done.stdout + done.stderr
        assert done.returncode == status, output
        assert "Traceback" not in output, output
        return output


@pytest.fixture(scope="session")
def bare_blender(tmp_path_factory):
    if not os.environ.get("BLENDER"):
        pytest.skip("set BLENDER to a Blender program")
    return Blender(os.environ["BLENDER"], tmp_path_factory.mktemp("bare"))


@pytest.fixture(scope="session")
def extension_zip(bare_blender, tmp_path_factory):
    compileall.compile_dir(ROOT / "core", quiet=1)  # as in a checkout that has been run
    folder, script = tmp_path_factory.mktemp("zip"), ROOT / "scripts" / "build_zip.py"
    bare_blender.run("-c", "extension", "build", before=(sys.executable, script, folder, "this"))
    return next(folder.glob("*.zip"))


@pytest.fixture(scope="session")
def blender(bare_blender, extension_zip, tmp_path_factory):
    """With the extension installed and enabled."""
    installed = Blender(bare_blender.program, tmp_path_factory.mktemp("profile"))
    installed.run("-c", "extension", "install-file", "-r", "user_default", "-e", extension_zip)
    return installed


@pytest.fixture
def in_window(blender, tmp_path):
    """Play a script from scenes/ in a window. Its screenshots go to build/screenshots."""

    def play(name, before=()):
        screen = f"-screen 0 1400x900x24 -fbdir {tmp_path}"
        try:
            output = blender.run(
                *("--factory-startup", "--enable-event-simulate", "-p", 0, 0, 1400, 900),
                *("--gpu-backend", os.environ.get("GPU_BACKEND", "opengl")),
                *("-P", HERE / "window.py", "--", HERE / "scenes" / f"{name}.py"),
                cwd=tmp_path,
                before=(*before, "xvfb-run", "-a", "-s", screen),
            )
        finally:
            (shots := ROOT / "build" / "screenshots").mkdir(parents=True, exist_ok=True)
            for dump in tmp_path.glob("*.xwd"):
                subprocess.run(["convert", dump, shots / f"{name}-{dump.stem}.png"], check=True)
        print(output)
        assert "Played to the end" in output

    return play

"""Build the extension's zip for each platform, with the wheels that Blender lacks.

Usage: build_zip.py OUTPUT_FOLDER this|all BUILD_COMMAND...
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ("__init__.py", "addon", "core", "libraries", "LICENSE", "README.md")
# rasterio's other needs either come with Blender or serve only its command line.
PACKAGES = (
    "rasterio",
    "affine",
    "attrs",
    "click",
    "pyparsing",
    "manifold3d",
    "pydyf",
    "svgelements",
)
PYTHONS = ("3.11", "3.13")
LINUX_PYTHONS = (*PYTHONS, "3.14")  # a distribution builds Blender against its own
# By Blender's name for the platform: pip's.
PLATFORMS = {
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_14_0_arm64"],
    "macos-x64": ["macosx_15_0_x86_64"],
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux2014_x86_64"],
}


def this_platform() -> str:
    system = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
    name = f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"
    if name not in PLATFORMS:
        sys.exit(f"There are wheels for {', '.join(PLATFORMS)}, and this is {name}.")
    return name


def wheels_for(name: str) -> list[Path]:
    locked = (ROOT / "requirements.lock").read_text()
    pins = [re.findall(rf"^{package}==\S+", locked, re.MULTILINE)[0] for package in PACKAGES]
    folder = ROOT / "build" / "wheels" / name / "+".join(pins).replace("==", "-")
    tags = [f"--platform={tag}" for tag in PLATFORMS[name]]
    for python in LINUX_PYTHONS if name.startswith("linux") else PYTHONS:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={python}"]
        download = [sys.executable, "-m", "pip", "download", *options, *tags, "-d", folder]
        subprocess.run([*download, *pins], check=True)
    return sorted(folder.glob("*.whl"))


def build(name: str, output: Path, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        staged = Path(folder)
        for each in SOURCE:
            (shutil.copytree if (ROOT / each).is_dir() else shutil.copy)(ROOT / each, staged / each)
        (staged / "wheels").mkdir()
        listed = [
            f"./wheels/{Path(shutil.copy(each, staged / 'wheels')).name}"
            for each in wheels_for(name)
        ]
        manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
        added = f"platforms = {json.dumps([name])}\nwheels = {json.dumps(listed, indent=2)}\n\n"
        manifest = manifest.replace("[permissions]", added + "[permissions]")
        (staged / "blender_manifest.toml").write_text(manifest, encoding="utf-8")
        version = re.findall(r'^version = "(.*)"', manifest, re.MULTILINE)[0]
        path = output / f"shapewright-{version}-{name}.zip"
        subprocess.run([*command, "--source-dir", staged, "--output-filepath", path], check=True)


if __name__ == "__main__":
    output, which, *command = sys.argv[1:]
    Path(output).mkdir(parents=True, exist_ok=True)
    for name in PLATFORMS if which == "all" else [this_platform()]:
        build(name, Path(output).resolve(), command)

"""The empty scene in which commands and recipes build their objects."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import bpy

from ...core.mesh import Mesh
from ...core.settings import Settings
from .. import registration
from ..scene import companions, live


@cache
def _open() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    registration.register()


def place(settings: Settings, mesh: Mesh, name: str, location: Sequence[float]) -> Any:
    _open()
    return live.place(settings, mesh, name, location)


def remove(obj: Any) -> None:
    companions.remove([obj, *obj.children_recursive])

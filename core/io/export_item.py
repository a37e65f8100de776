"""What gets written to a file, and the request to write it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from ..errors import ShapewrightError
from ..geometry.mesh import Facts, Mesh
from ..settings.base import Settings


@dataclass(frozen=True)
class Placement:
    name: str = ""
    location: tuple[float, ...] = (0, 0, 0)  # metres
    rotation: tuple[float, ...] = (0, 0, 0)  # degrees
    scale: tuple[float, ...] = (1, 1, 1)


class ExportItem:
    """Settings from a command or a recipe, built when first needed. A subclass is an object."""

    def __init__(self, settings: Settings[Any] | None, placement: Placement) -> None:
        self._settings, self.placement = settings, placement

    @property
    def settings(self) -> Settings[Any]:
        if self._settings is None:
            raise ShapewrightError(f"{self.placement.name} is not a live Shapewright object.")
        return self._settings

    @property
    def kind(self) -> type[Settings[Any]] | None:
        return None if self._settings is None else type(self._settings)

    @cached_property
    def mesh(self) -> Mesh:
        return self.settings.mesh()

    def forget_mesh(self) -> None:
        """That keeps a batch's memory flat."""
        vars(self).pop("mesh", None)

    def facts(self) -> Facts:
        return (None if "mesh" in vars(self) else self.settings.report()) or self.mesh.report()

    def face_estimate(self) -> int:
        return self.settings.face_estimate()

    def has_own_surface(self) -> bool:
        """Unlike a camera, a sky, or a part that belongs to another object."""
        return self.face_estimate() > 0 or self.facts()["faces"] > 0

    def sources(self) -> list[str]:
        """The files that its settings name."""
        return [os.path.realpath(path) for path in (self.settings.paths() if self.kind else ())]

    def require_sources_unchanged(self) -> None:
        """For a file that is worked out from the settings afresh, and must agree with the mesh."""

    def snapshot(self) -> object:
        """What an object shows beyond its settings, in a form that its kind's formats take."""
        return None

    def recipe_losses(self) -> list[str]:
        return []


class SceneFormat(Enum):
    """Those that are written from objects in a scene."""

    GLTF = auto()
    STL = auto()
    THREE_MF = auto()
    OBJ = auto()
    PLY = auto()
    FBX = auto()
    ALEMBIC = auto()
    USD = auto()
    BLEND = auto()


@dataclass(frozen=True)
class Request:
    items: Sequence[ExportItem]
    path: str  # where to write, for now
    target: str  # where the file will end up
    export_scene: Callable[[SceneFormat, Request], str | None]
    print_size: float | None = None

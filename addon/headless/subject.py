"""What gets written to a file: settings that are built when first needed, or an object."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...core.settings import Settings
from ...core.specs import File, to_float32

if TYPE_CHECKING:
    from ...core.mesh import Facts, Mesh


@dataclass(frozen=True)
class Placement:
    name: str = ""
    location: tuple[float, ...] = (0, 0, 0)
    rotation: tuple[float, ...] = (0, 0, 0)  # degrees
    scale: tuple[float, ...] = (1, 1, 1)


class Subject:
    """Settings from a command or a recipe. An output that needs no scene never starts Blender."""

    def __init__(self, settings: Settings | None, placement: Placement) -> None:
        self._settings, self.placement = settings, placement

    @property
    def settings(self) -> Settings:
        assert self._settings is not None
        return self._settings

    @property
    def kind(self) -> type[Settings] | None:
        return None if self._settings is None else type(self._settings)

    @cached_property
    def mesh(self) -> Mesh:
        return self.settings.mesh()

    @cached_property
    def obj(self) -> Any:
        mesh = self.mesh  # first, so that a bad source file is reported before Blender starts
        from . import workshop

        obj = workshop.place(self.settings, mesh, self.placement.name, self.placement.location)
        obj.rotation_euler = [math.radians(angle) for angle in self.placement.rotation]
        obj.scale = self.placement.scale
        return obj

    def facts(self) -> Facts:
        return (None if "mesh" in vars(self) else self.settings.report()) or self.mesh.report()

    def size(self) -> Facts:
        """How many metres one of the settings' stands for along each axis, where that is not 1."""
        return {} if self.placement.scale == (1, 1, 1) else {"scale": self.placement.scale}

    def face_estimate(self) -> int:
        return self.settings.face_estimate()

    def sources(self) -> list[str]:
        """The files that its settings name."""
        declared = self.kind.declared if self.kind else {}
        names = (name for name, each in declared.items() if isinstance(each.spec, File))
        return [os.path.realpath(path) for name in names if (path := getattr(self.settings, name))]

    def require_sources_unchanged(self) -> None:
        """For a file that is worked out from the settings afresh, and must agree with the mesh."""

    def leave_scene(self) -> None:
        """Take the object out again and forget the mesh, which keeps a batch's memory flat."""
        vars(self).pop("mesh", None)
        if "obj" in vars(self):
            from . import workshop

            workshop.remove(vars(self).pop("obj"))


class SceneSubject(Subject):
    """An object in the user's scene, live or not, just as it is now."""

    def __init__(self, obj: Any) -> None:
        import bpy

        from ..scene import stored
        from ..scene.record import Record

        bpy.context.view_layer.update()

        is_built = stored.is_live(obj) and stored.is_readable(obj) and obj.data.shapewright
        self.record = Record.of(obj.data) if is_built else Record()
        settings = stored.checked(obj, self.record.values) if is_built else None
        super().__init__(settings, _placement(obj))
        self.obj = obj

    @property
    def settings(self) -> Settings:
        from ..scene import stored

        return self._settings or stored.read(self.obj)

    def face_estimate(self) -> int:
        return len(self.obj.data.polygons) if self.obj.type == "MESH" else 0

    def require_sources_unchanged(self) -> None:
        from ..scene import live

        live.require_sources_unchanged(self.obj)

    def facts(self) -> Facts:
        data = self.obj.data
        return {"vertices": len(data.vertices), "faces": len(data.polygons)} | self.record.facts


def _placement(obj: Any) -> Placement:
    """In metres, whatever the scene's units."""
    from ..scene import stored

    unit = stored.scene_unit()
    location, turn, scale = obj.matrix_world.decompose()
    degrees = [to_float32(round(math.degrees(angle), 4)) + 0.0 for angle in turn.to_euler()]
    factors = tuple(to_float32(float(f"{each * unit:.6g}")) for each in scale)
    return Placement(obj.name, tuple(location * unit), tuple(degrees), factors)

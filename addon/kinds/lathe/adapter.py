"""The lathe in Blender: its materials, its carving tool, and templates from curves."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from ....core.geometry.mesh import Mesh
from ....core.kinds.lathe.kind import Lathe
from ...bpy_types import Object
from ...io.custom import CustomExport
from ...live import companions, materials
from ...live.adapter import KindAdapter
from ...live.links import ReadsInputs
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec
from ...live.record import Record
from ...preview.studio import CustomStudio, Studio
from ...ui.form import CustomPanel
from . import curves, operators, panel, preview, results
from .materials import MATERIALS, pin_grain


class LatheAdapter(
    KindAdapter[Lathe],
    ReadsInputs[Lathe],
    CustomStudio[Lathe],
    CustomPanel[Lathe],
    CustomExport[Lathe],
):
    kind = Lathe
    reads_itself = True

    def material_specs(self, settings: Lathe) -> list[MaterialSpec]:
        return [MATERIALS[settings.material]]

    def sync_to_scene(self, live: LiveObject[Lathe], settings: Lathe, mesh: Mesh | None) -> None:
        if mesh is not None:
            pin_grain(live.obj.data, settings.radius, settings.length)
        lid, specs = companions.find(live.obj, "lid"), self.material_specs(settings)
        if mesh is not None and mesh.parts:
            lid = companions.write(live.obj, "lid", mesh.parts["lid"], specs)
            pin_grain(lid.data, settings.radius, settings.length)
        elif lid and mesh is not None:
            companions.dismiss(lid)
        elif lid:
            record = Record.of(lid.data)
            materials.assign(lid, specs, record)
            record.store(lid.data)

    def exported(self, live: LiveObject[Lathe]) -> list[Object]:
        return [live.obj, *companions.of(live.obj)]

    def register(self, cleanup: ExitStack) -> None:
        operators.register(cleanup)
        cleanup.callback(results.showing.close)

    def read_input(
        self, live: LiveObject[Lathe], name: str, source: Object, graph: Any
    ) -> dict[str, Any]:
        if name == "section_outline":
            return {name: curves.section_of(source)}
        return curves.template_from(source, live.obj)

    def setup_preview(self, live: LiveObject[Lathe], studio: Studio) -> None:
        if len(studio.objects) == 1:
            preview.setup(live, studio)

    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Lathe]) -> None:
        panel.draw_tools(layout, context, live.obj)

    def draw_setting(self, layout: Any, live: LiveObject[Lathe], name: str) -> bool:
        return panel.draw_setting(layout, live, name)

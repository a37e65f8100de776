"""A fractal is a mesh in its level's colours, or a box that is ray-marched wherever it is drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from ....core.arrays import Floats
from ....core.fields.fractals import FORMULAS
from ....core.geometry.mesh import Mesh
from ....core.io.export_item import SceneFormat
from ....core.kinds.fractal.build import field_as_shown
from ....core.kinds.fractal.kind import Fractal
from ...bpy_types import Object
from ...environment.colliders import ProvidesCollider
from ...io.custom import CustomExport
from ...live.adapter import KindAdapter
from ...live.binding import SceneBinding
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec, vertex_colours
from ...live.properties import label
from ...preview.studio import CustomStudio, Studio
from ...preview.viewport import CustomViewport
from ...ui.form import CustomPanel
from . import engine, frame, graphics, keyed, material, menu, packs, preview, proxy, viewport

CLAY = (0.7, 0.45, 0.28)
UNDER_SWITCH = {"julia": "Constant", "lattice": "Spacing"}  # the switch has the setting's label


class FractalAdapter(
    KindAdapter[Fractal],
    SceneBinding,
    ProvidesCollider[Fractal],
    CustomExport[Fractal],
    CustomStudio[Fractal],
    CustomViewport[Fractal],
    CustomPanel[Fractal],
):
    kind = Fractal
    keyed = keyed.KEYED

    def material_specs(self, settings: Fractal) -> list[MaterialSpec]:
        if not graphics.needs_nodes():
            return []
        if settings.is_ray_marched:
            nodes = partial(material.build, settings)
            return [MaterialSpec(material.name(settings), CLAY, roughness=0.5, nodes=nodes)]
        return [MaterialSpec("Fractal", CLAY, roughness=0.5, detail=vertex_colours)]

    def sync_to_scene(
        self, live: LiveObject[Fractal], settings: Fractal, mesh: Mesh | None
    ) -> None:
        obj = live.obj
        if settings.output == "mesh":
            if keyed.is_marched(obj):
                proxy.remove(obj)
                packs.remove(obj)
                keyed.remove(obj)
                obj.display_type, obj.visible_shadow = "TEXTURED", True
                obj.visible_diffuse = True
            return
        if not keyed.is_marched(obj) or live.record.values.get("formula") != settings.formula:
            # No sun would reach the inside of an endless world that cast shadows.
            obj.display_type, obj.visible_shadow = "BOUNDS", not settings.is_endless
            obj.visible_diffuse = obj.visible_shadow  # its material lets these rays by, but slowly
        keyed.write(obj, settings)
        if graphics.needs_nodes():
            packs.write(obj, settings)
            proxy.fit(obj, settings)

    def register(self, cleanup: ExitStack) -> None:
        engine.register(cleanup)
        frame.register(cleanup)
        menu.register(cleanup)
        viewport.register(cleanup)

    def read_from_scene(self, obj: Object) -> dict[str, Any]:
        return keyed.read(obj)

    def distance_field(self, live: LiveObject[Fractal]) -> Callable[[Floats], Floats]:
        return field_as_shown(live.settings)

    def size(self, live: LiveObject[Fractal]) -> float:
        return live.built.size

    def is_endless(self, live: LiveObject[Fractal]) -> bool:
        return keyed.is_marched(live.obj) and FORMULAS[live.properties.formula].is_endless

    def stand_in(
        self, live: LiveObject[Fractal], scene_format: SceneFormat, cleanup: ExitStack
    ) -> Object | None:
        return preview.stand_in(live.obj, cleanup) if keyed.is_marched(live.obj) else None

    def expect_only_picture(self, subjects: Sequence[object], cleanup: ExitStack) -> None:
        if all(isinstance(each, Fractal) and each.is_ray_marched for each in subjects):
            graphics.probe()
            cleanup.callback(graphics.only_picture.reset, graphics.only_picture.set(True))

    def setup_preview(self, live: LiveObject[Fractal], studio: Studio) -> None:
        is_alone = studio.objects == [live.obj] and keyed.is_marched(live.obj)
        if keyed.is_marched(live.obj) and live.settings.view_from:
            preview.frame_close_up(live.obj, studio)
        elif self.is_endless(live):
            preview.frame_world(live.obj, studio)
        elif is_alone:
            preview.frame_solid(live.obj, studio)
        if all(map(keyed.is_marched, studio.objects)):
            studio.before_render = preview.use_fast_engine

    def setup_viewport(self, live: LiveObject[Fractal], space: Any) -> None:
        if self.is_endless(live):
            preview.enter_world(live.obj, space)

    def draw_setting(self, layout: Any, live: LiveObject[Fractal], name: str) -> bool:
        if name not in keyed.KEYED or keyed.key(name) not in live.obj:
            return False
        column, setting = layout.column(), Fractal.declared[name]
        if setting.unset:
            column.prop(live.properties, f"use_{name}", text=label(name, setting))
        column.use_property_decorate = True
        column.prop(
            live.obj,
            f'["{keyed.key(name)}"]',
            text=UNDER_SWITCH.get(name) or label(name, setting),
        )
        return True

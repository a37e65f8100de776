"""A fractal is a mesh in its level's colours, or a box that is ray-marched wherever it is drawn."""

from __future__ import annotations

from contextlib import ExitStack
from functools import partial
from typing import Any

from ....core.fractal import Fractal
from ....core.layer_names import COLOUR
from ...nodes import Tree
from .. import Extras, Paint
from . import inputs

CLAY = (0.7, 0.45, 0.28)


class FractalExtras(Extras):
    keyed = inputs.KEYED

    def paints(self, settings: Fractal) -> list[Paint]:
        from . import material

        if settings.output == "shader":
            nodes = partial(material.build, settings)
            return [Paint(material.name(settings), CLAY, roughness=0.5, nodes=nodes)]
        return [Paint("Fractal", CLAY, roughness=0.5, detail=_level_colours)]

    def dress(self, obj: Any, settings: Fractal, mesh: Any) -> None:
        from ...scene.record import Record
        from . import proxy

        if settings.output == "mesh":
            if inputs.is_marched(obj):
                proxy.remove(obj)
                inputs.remove(obj)
                obj.display_type, obj.visible_shadow = "TEXTURED", True
            return
        was = Record.of(obj.data).values
        if not inputs.is_marched(obj) or was.get("formula") != settings.formula:
            # No sun would reach the inside of an endless world that cast shadows.
            obj.display_type, obj.visible_shadow = "BOUNDS", not settings.is_endless
        inputs.write(obj, settings)
        proxy.fit(obj, settings)

    def gather(self, obj: Any) -> dict[str, Any]:
        from ...scene import properties, stored
        from ...scene.record import Record

        # A setting that has been changed since the last build, as by a preset, wins.
        asked, built = properties.read(stored.group(obj), Fractal), Record.of(obj.data).values
        held = inputs.read(obj)
        return {name: value for name, value in held.items() if asked[name] == built.get(name)}

    def as_polygons(self, obj: Any, undo: ExitStack) -> Any:
        from . import staging

        return staging.stand_in(obj, undo) if inputs.is_marched(obj) else obj

    def stage(self, obj: Any, studio: Any) -> None:
        from . import staging

        if self.is_endless(obj):
            staging.stage(obj, studio)

    def show(self, obj: Any, space: Any) -> None:
        from . import staging

        if self.is_endless(obj):
            staging.show(obj, space)

    def field(self, obj: Any) -> Any:
        from ....core.fractal.build import field_as_shown
        from ...scene import stored

        fractal: Any = stored.read(obj)
        return field_as_shown(fractal)

    def is_endless(self, obj: Any) -> bool:
        return inputs.is_marched(obj) and obj.shapewright.fractal.formula == "folded_menger"

    def attach(self, undo: ExitStack) -> None:
        from . import menu, viewport

        menu.attach(undo)
        viewport.attach(undo)

    def draw_setting(self, layout: Any, obj: Any, name: str) -> bool:
        from ...scene.properties import label

        if name not in inputs.KEYED or inputs.key(name) not in obj:
            return False
        column = layout.column()
        column.use_property_decorate = True
        column.prop(obj, f'["{inputs.key(name)}"]', text=label(name, Fractal.declared[name]))
        return True


EXTRAS = FractalExtras()


def _level_colours(tree: Tree) -> dict[str, Any]:
    return {"Base Color": tree.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]}

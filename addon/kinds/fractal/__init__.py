"""A fractal is a mesh in its level's colours, or a box that is ray-marched wherever it is drawn."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from ....core.fractal import Fractal
from ....core.layer_names import COLOUR
from ...nodes import Tree
from .. import Extras, Paint
from . import inputs


class FractalExtras(Extras):
    keyed = inputs.KEYED

    def paints(self, settings: Fractal) -> list[Paint]:
        return [Paint("Fractal", (0.7, 0.45, 0.28), roughness=0.55, detail=_level_colours)]

    def dress(self, obj: Any, settings: Fractal, mesh: Any) -> None:
        if settings.output == "shader":
            inputs.write(obj, settings)
            obj.display_type = "BOUNDS"
        elif inputs.is_marched(obj):
            inputs.remove(obj)
            obj.display_type = "TEXTURED"

    def gather(self, obj: Any) -> dict[str, Any]:
        from ...scene import properties, stored
        from ...scene.record import Record

        # A setting that has been changed since the last build, as by a preset, wins.
        asked, built = properties.read(stored.group(obj), Fractal), Record.of(obj.data).values
        held = inputs.read(obj)
        return {name: value for name, value in held.items() if asked[name] == built.get(name)}

    def field(self, obj: Any) -> Any:
        from ...scene import stored

        fractal: Any = stored.read(obj)
        return fractal.distance

    def attach(self, undo: ExitStack) -> None:
        from . import viewport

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

"""An explorer is a map of its level, with buttons that play it."""

from __future__ import annotations

from contextlib import ExitStack
from functools import partial
from typing import Any

from ....core.kinds.explorer.kind import Explorer
from ...live.adapter import KindAdapter
from ...live.live_object import LiveObject
from ...live.materials import MaterialSpec, vertex_colours
from ...ui import entries
from ...ui.form import CustomPanel
from . import operators


class ExplorerAdapter(KindAdapter[Explorer], CustomPanel[Explorer]):
    kind = Explorer

    def material_specs(self, settings: Explorer) -> list[MaterialSpec]:
        return [MaterialSpec("Explorer", (0.8, 0.55, 0.1), roughness=0.4, detail=vertex_colours)]

    def register(self, cleanup: ExitStack) -> None:
        operators.register(cleanup)
        entries.extend(
            cleanup,
            entries.AFTER[Explorer.kind],
            partial(operators.draw_buttons, text="Play Explorer"),
        )

    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Explorer]) -> None:
        operators.draw_buttons(layout.grid_flow(row_major=True, columns=2, align=True), "Play")

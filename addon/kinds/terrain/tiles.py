"""Turn a world of several tiles into one live object for each."""

from typing import Any

from ....core.errors import ShapewrightError
from ....core.kinds.terrain.kind import Terrain
from ...live import editing, handwork, transfer
from ...live.live_object import LiveObject
from ...live.record import Record
from ...ui.base import LiveAction

MAX_A_SIDE = 32


class SHAPEWRIGHT_OT_cut_tiles(LiveAction):
    """Add a live object for each tile of this world, and hide the whole"""

    bl_idname = "shapewright.cut_tiles"
    bl_label = "Cut into Tiles"

    def act(self, context: Any) -> None:
        whole = context.active_object
        world = LiveObject.of(whole).settings
        if not isinstance(world, Terrain) or world.tile or not 1 < world.tiles <= MAX_A_SIDE:
            raise ShapewrightError(f"Select a whole terrain of 2 to {MAX_A_SIDE} tiles a side.")
        if (
            handwork.is_edited(whole.data, Record.of(whole.data), "position")
            or whole.data.shape_keys
        ):
            raise ShapewrightError(
                f"{whole.name} has been sculpted, which live tiles cannot hold. Use Erode "
                "Sculpting first, or export a heightmap: that is cut into tiles, sculpting and all."
            )
        if lost := transfer.cannot_carry(whole):
            raise ShapewrightError(f"Tiles cannot hold these of {whole.name}: {', '.join(lost)}.")
        editing.require_sources_unchanged(whole)
        layers = transfer.Transfer(whole)
        tiles = [world.replace(tile=tile) for tile in world.every("tile")]
        for settings, mesh in [(each, each.mesh()) for each in tiles]:
            name = "{}_x{}_y{}".format(whole.name, *settings.values()["tile"])
            layers.to(editing.place(settings, mesh, name, (0, 0, 0), like=whole))
        whole.hide_render = True
        whole.hide_set(True)

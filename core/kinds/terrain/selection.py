"""The terrain among the objects of an export, such as a whole landscape."""

from ...io.export_item import ExportItem, Request
from .settings import TerrainSettings


def terrain_item(request: Request) -> ExportItem:
    items = request.items
    return next(each for each in items if each.kind and issubclass(each.kind, TerrainSettings))


def other_surfaces(request: Request) -> str:
    """The names of those that a file of the terrain alone would leave out."""
    terrain = terrain_item(request)
    others = (each for each in request.items if each is not terrain and each.has_own_surface())
    return ", ".join(each.placement.name or each.settings.kind.title() for each in others)

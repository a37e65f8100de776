"""The functions of the package's root that need Blender. Importing this starts it."""

from . import registration
from .cli.main import main
from .io.export import export_objects
from .io.print_check import check_print
from .kinds.lathe.carve import carve
from .kinds.terrain.guides import add_guide
from .kinds.terrain.own_assets import set_cover, set_ground
from .live.editing import add, detach, read, update
from .registration import unregister

__all__ = [
    "add",
    "add_guide",
    "carve",
    "check_print",
    "detach",
    "export_objects",
    "read",
    "register",
    "set_cover",
    "set_ground",
    "unregister",
    "update",
]


def register() -> None:
    registration.register(main)

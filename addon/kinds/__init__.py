"""What each kind adds in Blender. The module named after a kind has `paints(settings)`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ...core.settings import Settings
from ..nodes import Tree


@dataclass(frozen=True)
class Paint:
    """One material. `detail` gives further inputs of its Principled BSDF, or replaces these."""

    name: str
    colour: tuple[float, float, float]
    roughness: float
    metallic: float = 0
    detail: Callable[[Tree], dict[str, Any]] | None = None


def extras(kind: type[Settings]) -> Any:
    return import_module(f".{kind.kind}", __package__)

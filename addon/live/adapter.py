"""What a kind adds in Blender.

Few kinds need more than `KindAdapter`. The rest are capabilities: classes that an adapter also
inherits, each defined by the folder that calls on it.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, Generic, TypeVar

from ...core.geometry.mesh import Mesh
from ..bpy_types import Object
from . import stored
from .binding import SceneBinding
from .live_object import Kind, LiveObject
from .materials import MaterialSpec

Capability = TypeVar("Capability")


class KindAdapter(Generic[Kind]):
    kind: type[Kind]

    def material_specs(self, settings: Kind) -> list[MaterialSpec]:
        """The material of each slot. Objects share those of the same name."""
        return []

    def sync_to_scene(self, live: LiveObject[Kind], settings: Kind, mesh: Mesh | None) -> None:
        """Bring modifiers, node inputs and companions into line, after any add or edit.

        `mesh` is None where only `look` settings changed. All checks have passed by now.
        """

    def upgrade(self, live: LiveObject[Kind], version: int) -> None:
        """Migrate what the kind keeps in the scene, beyond its settings and nodes."""

    def register(self, cleanup: ExitStack) -> None:
        """Register the kind's own operators, tools and handlers."""


adapters: dict[str, KindAdapter[Any]] = {}


def register(cleanup: ExitStack, listed: Iterable[KindAdapter[Any]]) -> None:
    for adapter in listed:
        name = adapter.kind.kind
        adapters[name], stored.kinds[name] = adapter, adapter.kind
        stored.bindings[name] = adapter if isinstance(adapter, SceneBinding) else SceneBinding()
    for table in (adapters, stored.kinds, stored.bindings):
        cleanup.callback(table.clear)


def adapter_for(obj: Object) -> KindAdapter[Any]:
    return adapters[stored.kind_of(obj).kind]


def capability(obj: Object | None, wanted: type[Capability]) -> Capability | None:
    """The object's adapter, if it is live and its kind has this capability."""
    live = LiveObject.find(obj)
    adapter = live and adapters[live.kind.kind]
    return adapter if isinstance(adapter, wanted) else None


def sync_as_built(obj: Object) -> None:
    """Bring the scene into line with the settings that built the mesh."""
    held = stored.binding_of(obj).read_from_scene(obj)
    settings = stored.checked(obj, stored.built(obj) | held)
    adapter_for(obj).sync_to_scene(LiveObject.of(obj), settings, None)

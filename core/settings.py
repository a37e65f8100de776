"""Settings, declared once.

A kind is a frozen dataclass whose fields come from `setting`. The Blender property, the operator
argument, the panel row, the flag, the recipe key and the reference page are all made from those.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from .errors import ShapewrightError, unknown
from .specs import Choice, Flag, Spec, plain, spelled
from .steps import Steps, finish

if TYPE_CHECKING:
    from .mesh import Facts, Layer, Mesh, Surface


@dataclasses.dataclass(frozen=True)
class Setting:
    spec: Spec
    help: str
    label: str = ""  # where the name in title case will not do
    section: str = ""  # the sub-panel that holds it
    unset: str = ""  # what None stands for, if the setting may be left unset
    look: bool = False  # it changes colours or materials, never the shape
    when: Callable[[Any], object] | None = None  # whether it has any effect, given the others

    def check(self, name: str, value: Any) -> Any:
        if value is None and self.unset:
            return None
        try:
            return self.spec.check(value)
        except ShapewrightError as error:
            raise ShapewrightError(f"{name}: {error}") from None
        except ValueError as error:
            raise ShapewrightError(f"{name} {error}.") from None

    @property
    def default(self) -> Any:
        return None if self.unset else self.spec.check(self.spec.default)


def setting(spec: Spec, help: str, **more: Any) -> Any:
    """Declare a field of a kind. `more` takes the other fields of `Setting`."""
    declared = Setting(spec, help, **more)
    return dataclasses.field(default=declared.default, metadata={"setting": declared})


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Settings:
    """Frozen, validated settings of one kind of object, and the way to build its mesh."""

    kind: ClassVar[str]  # the name in commands, recipes and stored files
    label: ClassVar[str]
    icon: ClassVar[str]
    declared: ClassVar[dict[str, Setting]]
    # The panel's buttons add the first of these.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, init=False, repr=False)(cls)
        fields = dataclasses.fields(cls)  # pyright: ignore[reportArgumentType]
        cls.declared = {field.name: field.metadata["setting"] for field in fields}
        cls.kind = cls.__name__.lower()

    def __init__(self, *unnamed: Any, **values: Any) -> None:
        if unnamed:
            example = f"{type(self).__name__}({next(iter(self.declared))}=...)"
            raise ShapewrightError(f"Give each setting by name, as in {example}.")
        for name, value in values.items():
            if name not in self.declared:
                raise unknown(f"{self.kind} setting", name, self.declared)
            object.__setattr__(self, name, self.declared[name].check(name, value))
        self.validate()

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self.plain().items())
        return f"{type(self).__name__}({shown})"

    @classmethod
    def preset(cls, name: str, /, **changes: Any) -> Self:
        """A named look, with any settings changed."""
        if spelled(name) not in cls.presets:
            raise unknown(f"{cls.kind} preset", name, cls.presets)
        return cls(**{**cls.presets[spelled(name)], **changes})

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared}

    def plain(self) -> dict[str, Any]:
        """The values as they are written in JSON."""
        return {name: plain(value) for name, value in self.values().items()}

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.values(), **changes})

    def mesh(self) -> Mesh:
        """Build the mesh, as plain numpy arrays."""
        return finish(self.build())

    # What a kind supplies.

    def validate(self) -> None:
        """Refuse values that are each in range but cannot go together."""

    def build(self) -> Steps[Mesh]:
        raise NotImplementedError

    def report(self) -> Facts | None:
        """What `Mesh.report` would give, where that can be told without building the mesh."""
        return None

    def every(self, name: str) -> Sequence[Any]:
        """All the values that a setting can have beside the others, for a sweep."""
        spec = self.declared[name].spec
        if isinstance(spec, Choice):
            return [option.name for option in spec.options]
        if isinstance(spec, Flag):
            return [False, True]
        raise ShapewrightError(f"{name} has too many values to sweep them all.")

    def repaint(self, surface: Surface) -> tuple[dict[str, Layer], Facts]:
        """The layers and facts that `look` settings decide, worked out from a mesh as it is now."""
        return {}, {}

    @classmethod
    def summary(cls, facts: Facts) -> list[str]:
        """What the panel says of the result."""
        return []

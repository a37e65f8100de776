"""Settings, declared once.

A kind is a frozen dataclass whose fields come from `setting`. The Blender property, the operator
argument, the panel row, the flag, the recipe key and the reference page are all made from those.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, ParamSpec, Self, TypeVar, dataclass_transform

from ..errors import ShapewrightError, unknown
from ..geometry.mesh import Attribute, Facts, Mesh, MeshView
from ..steps import Steps, finish
from .specs import Choice, File, Flag, Spec, plain, spelled

# Of .blend files and recipes. Raise it when a released setting, node group or material changes.
FORMAT_VERSION = 2

Arguments = ParamSpec("Arguments")
KindFacts = TypeVar("KindFacts", covariant=True)
Migration = Callable[[dict[str, Any]], dict[str, Any]]


@dataclasses.dataclass(frozen=True)
class Setting:
    spec: Spec
    help: str
    label: str = ""  # where the name in title case will not do
    section: str = ""  # the sub-panel that holds it
    unset: str = ""  # what None stands for, if the setting may be left unset
    look: bool = False  # it changes colours or materials, never the shape
    when: Callable[[Any], object] | None = None  # whether it has any effect, given the others

    # The type of scene object that can supply it, live. Its last value stays when that has gone.
    scene_input: Literal["", "mesh", "curve"] = ""
    hand_work: bool = False  # a preset leaves it as it is
    # For a file: the settings that go back to their defaults when the first one is chosen, and
    # those that describe one file and so go back whenever another is.
    overrides: tuple[str, ...] = ()
    described_by: tuple[str, ...] = ()
    # For a choice: the values that each option gives to other settings, as it is chosen.
    brings: Mapping[str, Mapping[str, Any]] | None = None

    @property
    def is_length(self) -> bool:
        return getattr(getattr(self.spec, "each", self.spec), "unit", "") == "m"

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


def _as_field(declare: Callable[Arguments, Setting]) -> Callable[Arguments, Any]:
    def field(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Any:
        declared = declare(*arguments, **keywords)
        return dataclasses.field(default=declared.default, metadata={"setting": declared})

    return field


setting = _as_field(Setting)  # declares a field of a kind


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Settings(Generic[KindFacts]):
    """Frozen, validated settings of one kind of object, and the way to build its mesh.

    The type argument is the TypedDict of the facts that its builds report.
    """

    kind: ClassVar[str]  # the name in commands, recipes and stored files
    kind_label: ClassVar[str]  # not `label`, which may be a setting
    icon: ClassVar[str]
    category: ClassVar[str] = "Modelling"  # its heading in the Add menu
    declared: ClassVar[dict[str, Setting]]
    # The few most-used settings, which the sidebar shows first. By default, those with no section.
    featured: ClassVar[tuple[str, ...]] = ()
    # The panel's buttons add the first of these.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    # By format version: what takes its stored values to the next. A new setting needs none, as
    # long as its default keeps the old shape.
    migrations: ClassVar[Mapping[int, Migration]] = {}

    def __init_subclass__(cls) -> None:
        made: Any = dataclasses.dataclass(frozen=True, init=False, repr=False)(cls)
        fields = dataclasses.fields(made)
        cls.declared = {field.name: field.metadata["setting"] for field in fields}

    def __init__(self, *unnamed: Any, **values: Any) -> None:
        if unnamed:
            example = f"{type(self).__name__}({next(iter(self.declared))}=...)"
            raise ShapewrightError(f"Give each setting by name, as in {example}.")
        for name, value in (self.brought(vars(self), values) | values).items():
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
        values = cls.presets[spelled(name)]
        follow = cls.resets(values, changes) | cls.brought(values, changes)
        return cls(**{**values, **follow, **changes})

    @classmethod
    def brought(cls, before: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """The values that come with each newly chosen option."""
        found: dict[str, Any] = {}
        for name, value in changes.items():
            each = cls.declared.get(name)
            if each and each.brings and each.check(name, value) != before.get(name, each.default):
                found |= each.brings[each.check(name, value)]
        return found

    @classmethod
    def resets(cls, before: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults that choosing a file brings back, since the file now says those things."""
        names: list[str] = []
        for name, each in cls.declared.items():
            is_file = each.overrides or each.described_by
            if (
                is_file
                and changes.get(name)
                and each.check(name, changes[name]) != before.get(name)
            ):
                names += each.described_by if before.get(name) else each.overrides
        return {name: cls.declared[name].default for name in names}

    @classmethod
    def upgraded(cls, values: Mapping[str, Any], version: int) -> dict[str, Any]:
        """Values that were stored in an earlier format, as they would be stored now."""
        current = dict(values)
        for step in range(version, FORMAT_VERSION):
            current = cls.migrations.get(step, dict)(current)
        return current

    @classmethod
    def files(cls) -> list[str]:
        """The names of the settings that are paths."""
        return [name for name, each in cls.declared.items() if isinstance(each.spec, File)]

    def shaping(self) -> list[str]:
        """The names of the settings whose change needs a new build."""
        return [name for name, each in self.declared.items() if not each.look]

    def paths(self) -> list[str]:
        """Every file that a build reads."""
        return [path for name in self.files() if (path := getattr(self, name))]

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared}

    def changed(self, names: Iterable[str]) -> list[str]:
        """Those of these settings that are not at their defaults."""
        return [name for name in names if getattr(self, name) != self.declared[name].default]

    def without_effect(self, *rules: tuple[str, object, str]) -> dict[str, str]:
        """For `unused`. A rule has names, whether it holds, and when that is. The first wins."""
        return {
            name: f"{name} has no effect {cause}."
            for names, holds, cause in reversed(rules)
            if holds
            for name in self.changed(names.split())
        }

    def plain(self) -> dict[str, Any]:
        """The values as they are written in JSON."""
        return {name: plain(value) for name, value in self.values().items()}

    def replace(self, **changes: Any) -> Self:
        """Values may be in any form that is accepted. `dataclasses.replace` checks types too."""
        made = object.__new__(type(self))
        vars(made).update(self.values())  # which have been checked already
        made.__init__(**changes)
        return made

    def mesh(self) -> Mesh:
        """Build the mesh, as plain numpy arrays."""
        return finish(self.build())

    # What a kind supplies.

    def validate(self) -> None:
        """Refuse values that are each in range but cannot go together."""

    def unused(self) -> dict[str, str]:
        """A sentence for each setting that has been changed, but that others leave no effect."""
        return {}

    def build(self) -> Steps[Mesh]:
        raise NotImplementedError

    def report(self) -> Facts | None:
        """What `Mesh.report` would give, where that can be told without building the mesh."""
        return None

    def face_estimate(self) -> int:
        """At least so many faces, where that is known at once. Limits use it before building."""
        return 0

    def every(self, name: str) -> Sequence[Any]:
        """All the values that a setting can have beside the others, for a sweep."""
        spec = self.declared[name].spec
        if isinstance(spec, Choice):
            return [option.name for option in spec.options]
        if isinstance(spec, Flag):
            return [False, True]
        raise ShapewrightError(f"{name} has too many values to sweep them all.")

    def repaint(self, surface: MeshView) -> tuple[dict[str, Attribute], Facts]:
        """The layers and facts that `look` settings decide, worked out from a mesh as it is now."""
        return {}, {}

    @classmethod
    def summary(cls, facts: Any) -> list[str]:
        """What the panel says of the result."""
        return []

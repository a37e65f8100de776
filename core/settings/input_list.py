"""A setting that is a list, each item of which an object in the scene may supply."""

from dataclasses import dataclass
from typing import Any, ClassVar

from .base import Settings
from .specs import Structured


@dataclass(frozen=True)
class InputList(Structured):
    options: ClassVar[type[Settings[Any]]]  # what each item holds besides its object's geometry

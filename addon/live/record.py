"""What a mesh remembers of the build that made it.

It lives on the mesh, so undo, duplication and saving can never part the two. Comparing it with the
object's settings tells whether a build is behind; with the mesh, whether there is hand work.
"""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Record:
    values: dict[str, Any] = field(default_factory=dict)  # the settings, in their stored form
    version: int = 1  # the format of those values
    facts: dict[str, Any] = field(default_factory=dict)
    solid: bool = False
    smooth: bool | None = None
    topology: str = ""
    counts: list[int] = field(default_factory=list)  # vertices, edges, faces, corners
    checksums: dict[str, int] = field(default_factory=dict)  # by attribute
    keys: dict[str, str] = field(default_factory=dict)  # by layer
    normals: list[float] = field(default_factory=list)  # a sum, where they are no attribute
    kept: list[str] = field(default_factory=list)  # layers left alone, as edited by hand
    materials: list[str] = field(default_factory=list)

    @staticmethod
    def of(data: Any) -> "Record":
        return Record(**json.loads(data.shapewright or "{}"))

    def store(self, data: Any) -> None:
        data.shapewright = json.dumps(vars(self))

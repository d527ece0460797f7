"""The result of a comparison. These models are the JSON of `scenelint diff`, but for the excluded fields."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field, InstanceOf

from .findings import Finding
from .frozen import Frozen

ChangeKind = Literal[
    "file-removed",
    "file-renamed",
    "file-added",
    "header",
    "node-removed",
    "node-renamed",
    "node-moved",
    "node-added",
    "dof",
    "switch",
    "lod",
    "animation",
    "transform",
    "external",
    "instance",
    "geometry",
    "texture-coordinates",
    "appearance",
    "attributes",
    "comment",
    "image",
    "image-attributes",
    "image-path",
    "file-changed",
]
FailOn = Literal["change", "breaking", "never"]
Side = Literal["old", "new"]


class Rows(NamedTuple):
    """Rows of the two scenes' primitives. As in a preview, features are numbered on from the primitives."""

    removed: Sequence[int] = ()  # of the old scene
    added: Sequence[int] = ()  # of the new scene
    changed_old: Sequence[int] = ()
    changed_new: Sequence[int] = ()


class Change(Frozen):
    kind: ChangeKind
    file: str = ""
    node: str = ""
    old: Any = None
    new: Any = None
    breaking: bool = False
    message: str
    count: int | None = None  # of the faces, for a change to some
    rows: InstanceOf[Rows] = Field(default=Rows(), exclude=True, repr=False)
    paths: tuple[Path | None, Path | None] = Field(default=(None, None), exclude=True, repr=False)  # of two textures


class Trouble(Frozen):
    """Why a file could not be compared."""

    side: Side
    file: str
    message: str


class Totals(Frozen):
    """Of the scene files that changed, or whose textures did. The box is in metres."""

    triangles: int = 0
    texture_memory: int = 0
    min: tuple[float, ...] | None = None
    max: tuple[float, ...] | None = None


class DiffSummary(Frozen):
    files: int  # the scene files of either side
    changed_files: int
    changes: int
    breaking: int
    old: Totals
    new: Totals


class Diff(Frozen):
    version: Literal[1] = 1
    old: str
    new: str
    summary: DiffSummary
    changes: tuple[Change, ...]
    new_findings: tuple[Finding, ...]
    gone_findings: tuple[Finding, ...]
    trouble: tuple[Trouble, ...]

    def exit_status(self, fail_on: FailOn = "change") -> int:
        if self.trouble:
            return 2
        failing = {"change": self.summary.changes, "breaking": self.summary.breaking, "never": 0}[fail_on]
        return 1 if failing else 0

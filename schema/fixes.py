"""What a rule proposes to do about a fault. `writers/patch/` turns each kind into edits to the file's bytes."""

from pathlib import Path
from typing import ClassVar

from .files import FileReference
from .formats import OPENFLIGHT, XML, Format
from .frozen import Frozen


class Fix(Frozen):
    """It applies to its fault's places and primitives, from which the settings may have taken some."""

    formats: ClassVar[tuple[Format, ...]] = (OPENFLIGHT,)
    file: Path | None = None  # the file to edit, if it is not the scene's own
    uncovers: tuple[str, ...] = ()  # rules or families that can find more once the fix has made something readable


class NoFix(Frozen):
    """Stands where a rule has a fix, but not for this fault."""

    reason: str


class SetPath(Fix):
    """Of the texture or external reference at the fault's place."""

    formats = (OPENFLIGHT, XML)
    old: str
    new: str
    stored: str | None = None  # the old path, if the loader has stripped it


class FindTexture(Fix):
    """Becomes a SetPath if one file of the project has its name. Only the runner can know that."""

    formats = (OPENFLIGHT, XML)
    missing: FileReference
    uncovers: tuple[str, ...] = ("all",)

"""The facts that belong to a file and its format rather than to the scene in it."""

from pathlib import Path

from .formats import Format
from .frozen import Frozen
from .nodes import Library


class Source(Frozen):
    path: Path
    format: Format
    revision: int
    complete: bool = True  # False if damage cut the reading short
    records: dict[str, int] = {}
    objects: dict[str, int] = {}  # STF's distinct objects, by class name
    unknown_records: dict[int, int] = {}
    folders: tuple[Path, ...] = ()  # where references were looked for, nearest first
    inherited: dict[Library, Path] = {}  # the file that each inherited library belongs to
    converted_from: str | None = None  # a format's name, in XML that `convert` wrote
    images_used_elsewhere: frozenset[str] = frozenset()  # published, or used by what the scene leaves out

    @property
    def origin(self) -> str:
        """The name of the format that the scene was made in, which decides the conventions that it must follow."""
        return self.converted_from or self.format.name

"""The facts that belong to a file and its format rather than to the scene in it."""

from pathlib import Path
from typing import Any, Literal

from .base import Frozen
from .nodes import Library


class Format(Frozen):
    """A file format, with its own words for the things that messages speak of."""

    name: str
    unit: Literal["offset", "line", "address"]
    polygon: str
    function: str
    coordinate: str
    image: str
    image_library: str

    def locate(self, position: int) -> dict[str, Any]:
        """A position as the field of a finding. An address is packed as file << 32 | block << 16 | slot."""
        if self.unit == "address":
            return {"address": f"{position >> 32},{position >> 16 & 0xFFFF},{position & 0xFFFF}"}
        return {self.unit: position}


OPENFLIGHT = Format(
    name="openflight",
    unit="offset",
    polygon="face",
    function="texture",
    coordinate="UV set",
    image="texture",
    image_library="texture palette",
)
XML = Format(
    name="xml",
    unit="line",
    polygon="polygon",
    function="image mapping function",
    coordinate="texture coordinate",
    image="image",
    image_library="image library",
)
STF = XML.model_copy(update={"name": "stf", "unit": "address"})


class Source(Frozen):
    path: Path
    format: Format
    revision: int
    complete: bool = True  # False if damage cut the reading short
    records: dict[str, int] = {}
    objects: dict[str, int] = {}  # STF's distinct objects, by class name
    unknown_records: dict[int, int] = {}
    folders: tuple[Path, ...] = ()  # where references were looked for, nearest first
    inherited: dict[Library, Path] = {}  # the file that each borrowed library belongs to
    converted_from: str | None = None  # a format's name, in XML that `convert` wrote
    images_used_elsewhere: frozenset[str] = frozenset()  # published, or used by what the scene leaves out

    @property
    def origin(self) -> str:
        """The name of the format that the scene was made in, which decides the conventions that it must follow."""
        return self.converted_from or self.format.name

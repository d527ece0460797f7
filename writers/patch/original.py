"""The bytes that are to be edited, with the views of them that several fixes need."""

from dataclasses import dataclass
from functools import cached_property

from ...geometry.enclosures import Enclosure, enclosures
from ...schema.scene import Scene
from .paths import PathEditor
from .records import RecordIndex


@dataclass
class Original:
    data: bytes  # of the scene's own file, or of the file that the fix names
    scene: Scene
    text_encoding: str
    wanted_nodes: frozenset[str] = frozenset()  # those that other files ask for by name

    @cached_property
    def paths(self) -> PathEditor:
        return PathEditor(self.data, self.scene.source.format, self.text_encoding)

    @cached_property
    def index(self) -> RecordIndex:
        """Raises CannotFixError."""
        return RecordIndex(self.data)

    @cached_property
    def enclosures(self) -> dict[int, Enclosure]:
        return enclosures(self.scene)

"""The bytes that are to be edited, with the views of them that several fixes need."""

from dataclasses import dataclass
from functools import cached_property

from ...schema.scene import Scene
from .paths import PathEditor


@dataclass
class Original:
    data: bytes  # of the scene's own file, or of the file that the fix names
    scene: Scene
    text_encoding: str

    @cached_property
    def paths(self) -> PathEditor:
        return PathEditor(self.data, self.scene.source.format, self.text_encoding)

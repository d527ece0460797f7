"""What few rules need to know about a scene's file and its neighbours. A loader finds it out only when asked."""

from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from .base import Array, Vector
from .images import Image
from .source import Source


class RecordFacts(NamedTuple):
    """The fields of an OpenFlight file that the scene leaves out. Records are known by their byte offsets."""

    units: int
    projection: int
    ellipsoid: int
    kinds: dict[int, str]  # the record's name, for every node and light point
    boxed: frozenset[int]  # the nodes that have a bounding box
    shown_as_box: frozenset[int]  # external references
    significance: dict[int, int]  # where it is not 0
    with_several_comments: frozenset[int]
    draw_types: dict[int, Array]  # the faces and meshes of each
    effects: dict[tuple[int, int], Array]  # the faces and meshes of each layer and multitexture effect


class BoundingVolume(NamedTuple):
    shape: Literal["box", "sphere", "cylinder"]
    size: Vector  # along each axis; a cylinder stands upright
    centre: Vector | None  # None if the file does not give it, or turns the volume
    position: int  # of its record
    length: int
    owner: int  # the position of its node


class Inspector(Protocol):
    def record_facts(self, source: Source) -> RecordFacts:
        """Reads the file again. Raises LoadError if that fails."""

    def bounding_volumes(self, source: Source) -> list[BoundingVolume]:
        """Those that an OpenFlight file stores. Reads the file again, and raises LoadError if that fails."""

    def has_beside(self, path: Path, name: str) -> bool:
        """Whether the folder of a file has another of exactly that name. The result cache notices when that changes."""

    def image_beside(self, path: Path, name: str) -> Image | None:
        """That other file as an image, if it is there. The result cache notices when its bytes change."""

    def is_empty(self, path: Path) -> bool:
        """Whether a file has no bytes. The result cache notices when that changes."""

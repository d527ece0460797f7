"""The walk over a whole file that takes out its primitives, and leaves the libraries and nodes in the tree."""

from array import array

from ...schema.faults import LoadError
from .primitives import KINDS, PrimitiveReader
from .stream import Stream
from .vocabulary import Element

NODE_TAGS = frozenset(("Geometry", "Feature", "Model", "Instance", "External"))
NODE_LIBRARIES = ("ModelLibrary", "NodeLibrary")


class Outline:
    """Nodes are read later, as they depend on libraries and on parts of their own that may come last.

    Without `primitives`, those are skipped.
    """

    def __init__(self, stream: Stream, primitives: PrimitiveReader | None = None) -> None:
        self._stream, self._primitives = stream, primitives
        self._counts = array("i")  # of the primitives before each child node, and before each node's end
        self._failure: tuple[int, Exception] | None = None
        for element in stream.children(stream.root, ()):
            if element.tag in NODE_LIBRARIES:
                for member in stream.children(element, ()):
                    self._node(member)
            elif element.tag in NODE_TAGS:
                self._node(element)
        self._coming_counts = iter(self._counts)

    def next_count(self) -> int:
        """How many primitives come before the next child node or end of a node. Raises if one could not be read."""
        count = next(self._coming_counts)
        if self._failure and self._failure[0] < count:
            raise self._failure[1]
        return count

    def _node(self, element: Element) -> None:
        for child in self._stream.children(element, KINDS):
            tag = child.tag
            if tag in KINDS:
                self._primitive(child)
            elif tag in NODE_TAGS or tag == "Use":
                self._count()
                if tag != "Use":
                    self._node(child)
        self._count()

    def _count(self) -> None:
        if self._primitives is not None:
            self._counts.append(len(self._primitives))

    def _primitive(self, element: Element) -> None:
        if self._primitives is not None and not self._failure:
            row = len(self._primitives)
            try:
                return self._primitives.read(element)
            except (LoadError, ValueError) as error:  # it waits its turn, as the rest may not even be well formed
                self._failure = row, error
        self._stream.skip(element)

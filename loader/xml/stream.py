"""A tree that is parsed as it is walked, and forgets what has been read. A whole one takes 25 times the file's size."""

from collections.abc import Callable, Container, Iterable, Iterator
from types import TracebackType
from typing import Any, Self

from lxml import etree

from .detection import OFFLINE
from .vocabulary import Element

_CHUNK_BYTES = 2**12  # so that a chunk's tree is still in the processor's cache when it is read and freed
_GROWTH_BETWEEN_PRUNINGS = 1.25


class Stream:
    """Any step may raise XMLSyntaxError. With a `schema` among the options, nothing invalid is ever handed out.

    `lines` has one for each element, if libxml2's own will not do. `prepare` sees each element before the walk does.
    """

    def __init__(
        self,
        data: bytes,
        lines: Iterable[int] | None = None,
        prepare: Callable[[Element], None] | None = None,
        **options: Any,
    ) -> None:
        self._data, self._fed, self._prepare = data, 0, prepare
        self._is_validated = "schema" in options
        self._coming_lines = None if lines is None else iter(lines)
        self._lines: dict[Element, int] = {}
        self._with_lines: list[Element] = []
        self._prune_at = 0.0
        self._open: set[Element] = set()
        self._roots: list[Element] = []
        wants_all = lines is not None or prepare or "recover" in options
        self._parser = etree.XMLPullParser(("start",), tag=None if wants_all else "Scene", **OFFLINE, **options)

    def __enter__(self) -> Self:
        while not self._roots:
            if self._fed > len(self._data):
                raise etree.XMLSyntaxError("no element was found", etree.ErrorTypes.ERR_DOCUMENT_EMPTY, 1, 1)
            self._feed()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        """The parser and its tree hold each other, so the memory would wait for the garbage collector."""
        self._lines.clear()
        self._with_lines.clear()
        self.root.clear()

    @property
    def root(self) -> Element:
        return self._roots[0]

    def line_of(self, element: Element) -> int:
        return self._lines.get(element) or element.sourceline or 1

    def is_open(self, element: Element) -> bool:
        """Whether more of its content may be still to come."""
        return element in self._open

    def complete(self, element: Element) -> None:
        while element in self._open:
            self._feed()

    def skip(self, element: Element) -> None:
        """Parses to its end, without keeping its content."""
        if element in self._open:
            for child in self.children(element):
                self.skip(child)

    def children(self, element: Element, forget: Container[object] | None = None) -> Iterator[Element]:
        """Each may be open. Afterwards it leaves the tree if its tag is in `forget`, which by default has all."""
        previous = None
        while True:
            child = next(iter(element), None) if previous is None else previous.getnext()
            if child is None and element in self._open:
                self._feed()
                continue
            # Only now, as the parser may add to the last child of an open element, or to its tail.
            if previous is not None and (forget is None or previous.tag in forget):
                element.remove(previous)
            if child is None:
                return
            yield child
            previous = child

    def _feed(self) -> None:
        start, self._fed = self._fed, self._fed + _CHUNK_BYTES
        is_last = self._fed > len(self._data)
        self._parser.feed(self._data[start : self._fed])
        if is_last:
            self._parser.close()
        if self._is_validated:
            for error in self._parser.feed_error_log:  # lxml would collect them all, and raise at the end
                raise etree.XMLSyntaxError(error.message, error.type, error.line, error.column)
        started = [element for _, element in self._parser.read_events()]
        self._roots = self._roots or started[:1]
        if self._prepare:
            for element in started:
                self._prepare(element)
        if self._coming_lines is not None and started:
            self._prune_lines()
            self._lines.update(zip(started, self._coming_lines, strict=False))
            self._with_lines += started
        self._open = set()
        last = [] if is_last else self._roots
        while last:
            self._open.add(last[0])
            last = [last[0][-1]] if next(iter(last[0]), None) is not None else []

    def _prune_lines(self) -> None:
        """A list lets go of its items from the last, so children before parents: the order in which lxml is quick."""
        if len(self._with_lines) > self._prune_at:
            remaining = [element for element in self.root.iter() if element in self._lines]
            self._lines = {element: self._lines[element] for element in remaining}
            self._with_lines = remaining
            self._prune_at = _GROWTH_BETWEEN_PRUNINGS * len(remaining)

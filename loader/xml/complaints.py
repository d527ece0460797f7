"""Collecting the `invalid-xml` faults of a file."""

from collections import defaultdict
from collections.abc import Callable

from ...schema.faults import Fault, LoadError, PackedPlaces
from .vocabulary import Element

_MOST_COMPLAINTS = 100


class Complaints:
    """The same cause and help on many lines are one fault."""

    def __init__(self, line_of: Callable[[Element], int]) -> None:
        self._line_of = line_of
        self._places: dict[tuple[str, str], PackedPlaces] = defaultdict(PackedPlaces)  # by cause and help
        self._messages: dict[str, str] = {}  # the first of each cause

    def __bool__(self) -> bool:
        return bool(self._places)

    @property
    def full(self) -> bool:
        return len(self._places) >= _MOST_COMPLAINTS

    def add(self, element: Element, message: str, help: str, *, cause: str) -> None:
        names = [name for part in (element, *element.iterancestors()) if (name := part.get("name"))]
        self._places[cause, help].add(self._line_of(element), "/".join(reversed(names)))
        self._messages.setdefault(cause, message)

    def raise_any(self) -> None:
        faults = [
            Fault(rule="invalid-xml", cause=cause, message=self._messages[cause], help=help, places=places)
            for (cause, help), places in self._places.items()
        ]
        if faults:
            raise LoadError(*faults)

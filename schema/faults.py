"""What loaders and rules notice, before the engine names the places and folds it into findings."""

from array import array
from collections.abc import Iterator, Sequence

from .base import Array
from .fixes import Fix, NoFix
from .frozen import Frozen

LFS_HELP = "install Git LFS and run `git lfs pull`"


class Place(Frozen):
    """Somewhere in a file that is not a primitive."""

    position: int | None = None
    length: int | None = None
    node: int | None = None
    label: str = ""  # appended to the node's path
    image: str | None = None  # the id, if the fault is an image's
    children: tuple[int, ...] = ()  # of the node, if a picture is to paint only those


class PackedPlaces:
    """Positions with labels, for a fault that may be on every line of a file. A Place takes 500 bytes."""

    def __init__(self) -> None:
        self._positions = array("q")
        self._labels: list[str] = []

    def add(self, position: int, label: str) -> None:
        self._positions.append(position)
        self._labels.append(self._labels[-1] if [label] == self._labels[-1:] else label)

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, index: int) -> Place:
        return Place(position=self._positions[index], label=self._labels[index])

    def __iter__(self) -> Iterator[Place]:
        return map(self.__getitem__, range(len(self)))


class Fault(Frozen):
    rule: str = ""  # set by loaders; the engine knows which rule it is running
    # Faults of one rule and cause fold into one finding. Baselines hold a hash of it, so it is never reworded, and
    # never built from the message, even where the two read alike. It must not hold a position.
    cause: str
    message: str
    help: str
    places: PackedPlaces | tuple[Place, ...] = ()
    primitives: Array | None = None  # rows
    visits: Array | None = None  # for each row, which visit to its node is at fault; by default the first
    faces: Array | None = None  # for each row, which face of the `FaceTable` is at fault, as a mesh has many
    other_faces: Array | None = None  # for each row, the second face of a fault that lies between two
    fix: Fix | NoFix | None = None


class LoadError(Exception):
    """The file gave no scene at all."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(fault.message for fault in self.faults)


def refusal(rule: str, message: str, help: str, position: int | None = None) -> LoadError:
    """A file is refused once, so the rule alone tells the finding apart."""
    return LoadError(Fault(rule=rule, cause="", message=message, help=help, places=(Place(position=position),)))


def count_in_cause(count: int, noun: str) -> str:
    """Baselines hold this wording, so it must not follow that of messages."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def list_in_cause(words: Sequence[str], most: int = 4) -> str:
    """Baselines hold this wording, so it must not follow that of messages."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"

"""What loaders and rules notice, before the engine names the places and folds it into findings."""

from .base import Array
from .frozen import Frozen

LFS_HELP = "install Git LFS and run `git lfs pull`"


class Place(Frozen):
    """Somewhere in a file that is not a primitive."""

    position: int | None = None
    length: int | None = None
    node: int | None = None
    label: str = ""  # appended to the node's path
    image: str | None = None  # the id, if the fault is an image's


class Fault(Frozen):
    rule: str = ""  # set by loaders; the engine knows which rule it is running
    cause: str = ""  # faults of one rule and cause fold into one finding; must not hold a position
    message: str
    help: str
    places: tuple[Place, ...] = ()
    primitives: Array | None = None  # rows
    visits: Array | None = None  # for each row, which visit to its node is at fault; by default the first


class LoadError(Exception):
    """The file gave no scene at all."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(fault.message for fault in self.faults)


def refusal(rule: str, message: str, help: str, position: int | None = None) -> LoadError:
    return LoadError(Fault(rule=rule, message=message, help=help, places=(Place(position=position),)))

"""The ranges of the numbers in a file's name: its component selectors, and its tile."""

from collections.abc import Iterator

from ...schema.faults import Fault
from .model import CdbModel, cdb_rule


@cdb_rule("error")
def cdb_invalid_selector(model: CdbModel) -> Iterator[Fault]:
    """The `Snnn` or `Tnnn` in a file's name is outside the range of its dataset.

    A simulator asks only for the selectors that the standard lists, so it never finds the file. Both count from 001.
    `S` is higher only in the parts of a moving model, and in textures. `T` is higher only in moving, geospecific and
    interior models, and in textures that are not year-round: up to 012 if monthly, and 004 if quarterly.

    Rename the file, and correct the paths that lead to it. Most files are `S001_T001`.
    """
    for what, _, name, place in model.files:
        wrong = [
            f"{letter}{value:03} in place of {letter}001" + (f" to {letter}{highest:03}" if highest > 1 else "")
            for letter, value, highest in name.selectors_out_of_range
        ]
        if wrong:
            message = f"{what} {name.text} has {', and '.join(wrong)}"
            help = "rename it, and correct the paths that lead to it"
            yield from model.faults(place, message, "Volume 1, component selectors", help, cause=name.text)


@cdb_rule("error")
def cdb_invalid_tile(model: CdbModel) -> Iterator[Fault]:
    """A file is named after a tile that does not exist.

    A simulator works out the tile from a position, so it never asks for this file. A geocell is named after its
    south-west corner, and is wider than one degree beyond 50 degrees north or south. At level n it has 2 to the power n
    rows `U` and columns `R`, which count from 0; at the levels below 0 it has one.

    Work out the tile from the model's position again, and rename and move the file.
    """
    for what, _, name, place in model.files:
        if name.tile and (problem := name.tile.problem):
            field, reason, requirement = problem
            message = f"{what} {name.text} has {field}, but {reason}"
            help = "name it after the tile that it lies in"
            yield from model.faults(place, message, requirement, help, cause=f"{what} {field}")

"""Writing a comparison. `FORMS` lists the output forms."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from ...schema.diff import Diff

# The module whose `write` makes each. It is imported only when it is used.
FORMS = {"text": ".text", "json": ".json", "markdown": ".markdown"}


def writer_for(form: str) -> Callable[["Diff", TextIO], None]:
    write: Callable[[Diff, TextIO], None] = import_module(FORMS[form], __name__).write
    return write

"""Writing a comparison. `FORMS` lists the output forms."""

from collections.abc import Callable
from importlib import import_module

# The module whose `write` makes each. It is imported only when it is used.
FORMS = {"text": ".text", "json": ".json", "markdown": ".markdown", "html": ".html"}


def writer_for(form: str) -> Callable[..., None]:
    """It takes a Diff and a text file. That of the HTML form also takes its pictures."""
    write: Callable[..., None] = import_module(FORMS[form], __name__).write
    return write

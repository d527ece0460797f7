"""The ways in which a scene and a disk may spell one file name."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def spellings(name: str) -> Iterator[str]:
    """A name, and those that its bytes spell: OpenFlight text is read as Latin-1, but runtimes open the bytes."""
    yield name
    if not name.isascii():
        with suppress(UnicodeError):
            yield os.fsdecode(name.encode("latin-1"))
        with suppress(UnicodeError):
            yield name.encode("latin-1").decode("cp1252")  # as Windows does

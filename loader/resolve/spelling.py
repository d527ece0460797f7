"""The ways in which a scene and a disk may spell one file name."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from ...schema.settings import DEFAULT_TEXT_ENCODING


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def spellings(name: str, encoding: str = DEFAULT_TEXT_ENCODING, in_archive: bool = False) -> Iterator[str]:
    """A name as it was decoded, and those that its stored bytes spell: runtimes open the bytes."""
    yield name
    if not name.isascii():
        with suppress(UnicodeError):
            yield os.fsdecode(name.encode(encoding))
        if in_archive:
            with suppress(UnicodeError):
                yield name.encode(encoding).decode("cp437")  # as a member's name is read, if it is not UTF-8
        if encoding == DEFAULT_TEXT_ENCODING:
            with suppress(UnicodeError):
                yield name.encode(encoding).decode("cp1252")  # as Windows does

"""Every question that loading asks of the file system, so that a cache can ask the same ones again."""

import os
import stat
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from .storage import names_in, size_of, split

Evidence = dict[str, str]  # questions and their answers

UNSETTLED = "unsettled"
_CLOCK_TICK_NS = 20_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000  # FAT, and some network file systems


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


class Witness:
    """Each question is answered once, before the file is read, so a later change can never hide behind it."""

    def __init__(self) -> None:
        self.evidence: Evidence = {}
        self._answers: Evidence = {}
        self._listings: dict[str, dict[str, list[str]] | None] = {}

    def is_file(self, path: str) -> bool:
        return self._note(path) not in ("absent", "other")

    def entries(self, folder: str, name: str) -> list[str] | None:
        """What the folder has of that name, in any letter case. None if it cannot be listed."""
        answer = self._note(f"{folder}\0{folded(name)}")
        return None if answer == "/" else list(filter(None, answer.split("\0")))

    def answer(self, question: str) -> str:
        if question not in self._answers:
            folder, is_lookup, name = question.partition("\0")
            if not is_lookup:
                self._answers[question] = _stamp(question)
            else:
                listing = self._listing(folder)
                self._answers[question] = "/" if listing is None else "\0".join(listing.get(name, ()))
        return self._answers[question]

    def _note(self, question: str) -> str:
        answer = self.evidence[question] = self.answer(question)
        return answer

    def _listing(self, folder: str) -> dict[str, list[str]] | None:
        if folder not in self._listings:
            self._listings[folder] = None
            with suppress(OSError, ValueError):
                listing: dict[str, list[str]] = {}
                for entry in sorted(names_in(folder)):
                    listing.setdefault(folded(entry), []).append(entry)
                self._listings[folder] = listing
        return self._listings[folder]


def _stamp(path: str) -> str:
    try:
        if (parts := split(path)) and parts[1]:
            size_of(path)  # it may not be in the archive
        status = os.stat(parts[0] if parts else path)
    except (OSError, ValueError):
        return "absent"
    if not stat.S_ISREG(status.st_mode):
        return "other"
    # A file written within this tick of its clock could be written again and keep the same times.
    tick = _CLOCK_TICK_NS if status.st_mtime_ns % 10**9 else _COARSE_CLOCK_TICK_NS
    if abs(time.time_ns() - status.st_mtime_ns) < tick:
        return UNSETTLED
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"

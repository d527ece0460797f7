"""Names for the files of a pack that every system can hold and tell apart."""

import os
import re
from collections.abc import Iterable
from itertools import count, takewhile

from anyascii import anyascii

from ...loader.resolve.spelling import folded

Place = tuple[str, ...]  # the steps of a path

ATTR = ".attr"
_LONGEST = 240  # bytes; systems allow 255, and a number and `.attr` may follow
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³])(?= *(\.|\Z))", re.IGNORECASE)
_NOT_TEXT = re.compile("[\udc80-\udcff]")


def common_start(places: Iterable[Place]) -> Place:
    shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*places, strict=False))
    return tuple(steps[0] for steps in shared)


def portable(name: str, text_encoding: str, as_ascii: bool = False) -> str:
    """`text_encoding` is for a name whose bytes are not text to the system."""
    if _NOT_TEXT.search(name):
        name = os.fsencode(name).decode(text_encoding, "replace")
    if as_ascii and not name.isascii():
        name = anyascii(name)
    name = _FORBIDDEN.sub("_", name).strip()
    if not name or name.endswith("."):  # Windows drops a last dot
        name = name[:-1] + "_"
    if device := _DEVICE.match(name):
        name = f"{device[0]}_{name[device.end() :]}"
    return shortened(name, _LONGEST)


def shortened(name: str, most_bytes: int) -> str:
    """It keeps its suffix, which tells a reader the format."""
    if len(name.encode()) <= most_bytes:
        return name
    stem, suffix = os.path.splitext(name)
    suffix = suffix[:6]
    room = max(most_bytes - len(suffix.encode()), 1)
    return (stem.encode()[:room].decode(errors="ignore").rstrip(". ") or "_") + suffix.rstrip()


class Names:
    """Those that are taken in each folder, in any letter case."""

    def __init__(self) -> None:
        self._taken: set[tuple[Place, str]] = set()

    def take(self, folder: Place, name: str, is_image: bool = False) -> bool:
        """An image takes its `.attr`'s name even if it has none, so that it cannot get another's."""
        keys = {(folder, folded(each)) for each in ([name, name + ATTR] if is_image else [name])}
        if not self._taken.isdisjoint(keys):
            return False
        self._taken |= keys
        return True

    def take_like(self, folder: Place, name: str, is_image: bool = False) -> str:
        """The name, or else the first free one with a number."""
        stem, suffix = os.path.splitext(name)
        numbers = count(2)
        while not self.take(folder, name, is_image):
            name = f"{stem}-{next(numbers)}{suffix}"
        return name

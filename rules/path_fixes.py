"""The paths that the `files` rules propose. They keep what they can of the stored text: runtimes open bytes."""

import os
import re
import unicodedata
from pathlib import Path, PurePath

from ..schema.files import FileReference
from ..schema.fixes import NoFix

_SEPARATOR = re.compile(r"([\\/])")


def relative_path(file: FileReference, found: Path, scene: Path) -> str | NoFix:
    """From the scene's folder to the file that was found."""
    start = scene.parent
    if not found.is_relative_to(start):  # `..` leads above the real folder, not above a link to it
        start, found = Path(os.path.realpath(start)), Path(os.path.realpath(found.parent), found.name)
    if start.anchor != found.anchor:
        return NoFix(reason="the file that was found is on another drive")
    steps = list(PurePath(os.path.relpath(found, start)).parts)
    if any(step.lower().endswith(".zip") for step in steps[:-1]):
        return NoFix(reason="the file that was found is in an archive")
    stored = file.href.strip().replace("\\", "/").split("/")
    for back in range(1, min(len(steps), len(stored)) + 1):
        steps[-back] = _in_case_of(steps[-back], stored[-back]) or steps[-back]
    return "/".join(steps)


def in_case_on_disk(file: FileReference, found: Path) -> str:
    """The same path, with the letter case of the names that it led through."""
    path = file.href.strip()
    pieces = _SEPARATOR.split(path)
    named: list[int] = []  # the pieces that name a folder on the way, or the file
    for index in range(0, len(pieces), 2):
        if pieces[index] == "..":
            del named[-1:]
        elif pieces[index] not in ("", "."):
            named.append(index)
    for index, on_disk in zip(reversed(named[-1:] if file.by_name else named), reversed(found.parts), strict=False):
        if not (step := _in_case_of(on_disk, pieces[index])):
            break
        pieces[index] = step
    return file.href.replace(path, "".join(pieces))


def _in_case_of(on_disk: str, stored: str) -> str | None:
    """None if they are different names."""
    theirs, ours = (unicodedata.normalize("NFC", name) for name in (on_disk, stored))
    if theirs == ours:
        return stored
    if theirs.casefold() == ours.casefold():
        return theirs
    # The stored bytes were decoded in another encoding than the disk's, so only the ASCII letters can be compared.
    letters, stored_letters = ("".join(filter(str.isascii, name)) for name in (theirs, stored))
    if stored.isascii() or theirs.isascii() or letters.lower() != stored_letters.lower():
        return None
    replacements = iter(letters)
    return "".join(next(replacements) if character.isascii() else character for character in stored)

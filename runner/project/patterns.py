"""Matching file paths and node paths, as `.gitignore` does but in any letter case."""

import os
from collections.abc import Callable, Sequence

from ...loader.resolve.storage import split
from ...schema.patterns import path_matcher
from ...schema.settings import SettingsError
from .names import relative_name


def matcher(*patterns: str) -> Callable[[str], bool]:
    """A pattern that matches a folder or a node matches all below it."""
    try:
        return path_matcher(*patterns)
    except ValueError as error:
        raise SettingsError(f"a pattern among {list(patterns)} is not valid: {error}") from None


def is_selected(file: str, folder: str, patterns: Sequence[str]) -> bool:
    """The last pattern that matches decides. Exceptions alone leave all the other paths selected."""
    names = [relative_name(file, folder), *_names_in_archive(file)]
    for pattern in reversed(patterns):
        if any(map(matcher(pattern.removeprefix("!")), names)):
            return not pattern.startswith("!")
    return bool(patterns) and all(pattern.startswith("!") for pattern in patterns)


def _names_in_archive(file: str) -> list[str]:
    """From the archive's top, and from the folder of its own name that zipping a folder puts there."""
    if not (parts := split(file)):
        return []
    archive, name = parts
    top, _, rest = name.partition("/")
    return [name, rest] if rest and f"{top}.zip".casefold() == os.path.basename(archive).casefold() else [name]

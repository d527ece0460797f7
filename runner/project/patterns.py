"""Matching file paths and node paths, as `.gitignore` does but in any letter case."""

from collections.abc import Callable, Sequence

from ...schema.patterns import path_matcher
from ...schema.settings import SettingsError


def matcher(*patterns: str) -> Callable[[str], bool]:
    """A pattern that matches a folder or a node matches all below it."""
    try:
        return path_matcher(*patterns)
    except ValueError as error:
        raise SettingsError(f"a pattern among {list(patterns)} is not valid: {error}") from None


def is_selected(path: str, patterns: Sequence[str]) -> bool:
    """The last pattern that matches decides. Exceptions alone leave all the other paths selected."""
    for pattern in reversed(patterns):
        if matcher(pattern.removeprefix("!"))(path):
            return not pattern.startswith("!")
    return bool(patterns) and all(pattern.startswith("!") for pattern in patterns)

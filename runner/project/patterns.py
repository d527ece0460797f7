"""Matching file paths and node paths, as `.gitignore` does but in any letter case."""

import re
from collections.abc import Callable
from functools import cache

from ...schema.settings import SettingsError


@cache
def matcher(*patterns: str) -> Callable[[str], bool]:
    """A pattern that matches a folder or a node matches all below it."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", pattern.casefold()) for pattern in patterns)
    except (ValueError, re.error) as error:
        raise SettingsError(f"a pattern among {list(patterns)} is not valid: {error}") from None
    return lambda path: spec.match_file(path.casefold())

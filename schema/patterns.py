"""The kinds of node, and patterns of paths. They stand alone so that checking settings need not import NumPy."""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal, get_args

NodeKind = Literal["group", "lod", "switch", "dof", "animation", "lights", "feature", "model", "instance", "external"]
NODE_KINDS: tuple[NodeKind, ...] = get_args(NodeKind)

_END = "\0"  # no name holds it


@cache
def path_matcher(*patterns: str) -> Callable[[str], bool]:
    """As `.gitignore`, but in any letter case. It matches all below what it names. Raises ValueError."""
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", pattern.casefold()) for pattern in patterns)
    except re.error as error:
        raise ValueError(str(error)) from None
    return lambda path: spec.match_file(path.casefold())


@cache
def node_matcher(pattern: str) -> Callable[[str], bool]:
    """Matches the path of the node that a pattern names, and not those below it. Raises ValueError."""
    wanted = pattern.rstrip("/ ")
    if not wanted:
        raise ValueError(f'the pattern "{pattern}" names no node')
    if wanted[0] in "#!":
        raise ValueError(f'the pattern "{pattern}" names no node; put a backslash before its {wanted[0]}')
    if wanted.rpartition("/")[2] == "**":
        wanted += "/*"
    try:
        path_matcher(wanted)
        # With the end of both marked, the pattern's last name can only match the path's last.
        matches = path_matcher(wanted + _END)
    except ValueError:
        raise ValueError(f'the pattern "{pattern}" is not valid') from None
    return lambda path: matches(path + _END)

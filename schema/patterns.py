"""The kinds of node, and patterns of paths. They stand alone so that checking settings need not import NumPy."""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal, get_args

NodeKind = Literal["group", "lod", "switch", "dof", "animation", "lights", "feature", "model", "instance", "external"]
NODE_KINDS: tuple[NodeKind, ...] = get_args(NodeKind)

State = frozenset[int]  # how many parts of a pattern the names so far may have matched
_END = "\0"  # no name holds it; it keeps spaces at the end of a part, and lets `*` match an empty name


@cache
def path_matcher(*patterns: str) -> Callable[[str], bool]:
    """As `.gitignore`, but in any letter case. It matches all below what it names. Raises ValueError."""
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", pattern.casefold()) for pattern in patterns)
    except re.error as error:
        raise ValueError(str(error)) from None
    return lambda path: spec.match_file(path.casefold())


class NodePattern:
    """Matches the node that a pattern names, and not those below it. Raises ValueError for a bad pattern.

    It takes a path name by name, so that the paths to a shared node, which may be countless, need not be spelt out.
    """

    def __init__(self, pattern: str) -> None:
        wanted = pattern.rstrip("/ ")
        if not wanted:
            raise ValueError(f'the pattern "{pattern}" names no node')
        if wanted[0] in "#!":
            raise ValueError(f'the pattern "{pattern}" names no node; put a backslash before its {wanted[0]}')
        parts = re.sub(r"^\.?/", "", wanted).split("/") if "/" in wanted else ["**", wanted]
        if parts[-1] == "**":
            parts.append("*")
        try:
            path_matcher(wanted)
            # None stands for any number of names.
            self._parts = [None if part == "**" else path_matcher(f"/{part}{_END}") for part in parts]
        except ValueError:
            raise ValueError(f'the pattern "{pattern}" is not valid') from None
        self.start = self._with_skips({0})

    def after(self, state: State, path: str) -> State:
        for name in path.split("/"):
            reached = set()
            for count in state - {len(self._parts)}:
                matches = self._parts[count]
                if matches is None:
                    reached.add(count)
                elif matches(name + _END):
                    reached.add(count + 1)
            state = self._with_skips(reached)
        return state

    def accepts(self, state: State) -> bool:
        return len(self._parts) in state

    def _with_skips(self, reached: set[int]) -> State:
        for count, matches in enumerate(self._parts):
            if matches is None and count in reached:
                reached.add(count + 1)
        return frozenset(reached)


@cache
def node_matcher(pattern: str) -> Callable[[str], bool]:
    """A NodePattern as a test of whole paths. Raises ValueError."""
    wanted = NodePattern(pattern)
    return lambda path: wanted.accepts(wanted.after(wanted.start, path))

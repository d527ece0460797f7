"""Telling a modeller which node was probably meant by a standard, or what a node should be called."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from ..geometry.assembly import Assembly
from ..schema.hierarchy import kind_of
from ..schema.wording import listed

_WILDCARDS = re.compile(r"\[[!^]?.[^]]*]|[*?]")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")
_LEAST_LIKENESS = 0.65  # one wrong letter in three


def plain_names(pattern: str) -> list[str]:
    """The steps of a path pattern that have no wildcard."""
    return [step for step in pattern.split("/") if step not in ("", ".") and not _WILDCARDS.search(step)]


def hint_for_missing(assembly: Assembly, kind: str, pattern: str) -> tuple[str, str | None]:
    """What the model has in place of a required node, and the change that would make it fit if that is clear."""
    hierarchy, nodes = assembly.hierarchy, assembly.nodes
    last = pattern.rstrip("/").rpartition("/")[2]

    def described(index: int) -> str:
        file = assembly.origins[index][0]
        return f"{kind_of(nodes[index])} {hierarchy.path(index)}" + (f", in {file}" if file else "")

    is_named = bool(last.strip("*"))
    if is_named and (of_other_kind := hierarchy.find("any", pattern)):
        return f"the model has {described(of_other_kind[0])}", f"make it a node of the kind {kind}"
    if is_named and (elsewhere := hierarchy.find(kind, f"**/{last}")):
        above = hierarchy.path(elsewhere[0]).split("/")[:-1]
        absent = [name for name in plain_names(pattern) if name.casefold() not in map(str.casefold, [*above, last])]
        found = f"the model has {described(elsewhere[0])}"
        for name in absent:
            if near := _nearest(name, above):
                return found, _renaming(near, name)
        return found, f"move it, so that its path matches {pattern}"
    of_kind = {nodes[index].name: index for index in reversed(hierarchy.find(kind)) if nodes[index].name}
    if near := _nearest(last, list(of_kind)):
        return f"the model has {described(of_kind[near])}", _renaming(near, last)
    of_any_kind = {node.name: index for index, node in enumerate(nodes) if node.name}
    if near := _nearest(last, list(of_any_kind)):
        help = f"{_renaming(near, last)}, and make it a node of the kind {kind}"
        return f"the model has {described(of_any_kind[near])}", help
    if kind == "any":
        return "the model has no such node", None
    if not of_kind:
        return f"the model has no {kind} node" + (" with a name" if hierarchy.find(kind) else ""), None
    return f"the model's {kind} nodes are only {listed(sorted(of_kind), 6)}", None


def name_that_fits(name: str, expression: str, known: Sequence[str]) -> str | None:
    """The name in another style, or else a known name or a word of the expression that is nearly the same."""
    words = [word for word in _WORD_START.split(name) if word]
    joined = "_".join(words)
    styles = [joined.lower(), name.lower(), joined.upper(), name.upper(), joined, "".join(map(str.capitalize, words))]
    for candidate in styles:
        if candidate and re.fullmatch(expression, candidate):
            return candidate
    choices = [*known, *re.findall(r"\w{2,}", expression)]
    return _nearest(name, [choice for choice in choices if re.fullmatch(expression, choice)])


def _nearest(pattern: str, names: Sequence[str]) -> str | None:
    """Where the pattern ends in a wildcard, only the start of each name is compared."""
    wanted = _WILDCARDS.sub("", pattern).casefold()
    length = len(wanted) if pattern.endswith("*") else None
    by_start = {name.casefold()[:length]: name for name in names}
    matches = get_close_matches(wanted, by_start, n=1, cutoff=_LEAST_LIKENESS) if wanted else []
    return by_start[matches[0]] if matches else None


def _renaming(name: str, pattern: str) -> str:
    target = f'"{pattern}"' if plain_names(pattern) else f"match {pattern}"
    return f'if "{name}" is the one, rename it to {target}'

"""Finding the parents of a file that was given alone. Only they know what it inherits."""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from ..loader import SCENE_SUFFIXES
from ..loader.witness import Witness
from .cache import Cache
from .discovery import scenes_below
from .project import Project
from .results import Tree, outermost, subtree

_DANGLING = {"texture-not-in-palette"}
# A parent may replace the palette that names the file, or have the file below its own folder. These faults are common,
# so the search is worth its time only in what is plainly a project.
_NOT_FOUND = {"missing-texture", "missing-external"}
_SUFFIX = re.compile(b"|".join(re.escape(suffix.encode()) for suffix in SCENE_SUFFIXES))
_PLAIN_END = re.compile(rb"[a-z0-9_.-]*\Z")
_NAME_BYTES = 64


def under_parents(
    trees: list[Tree], project: Project, check: Callable[[list[str]], list[Tree]], cache: Cache
) -> list[Tree]:
    """A doubtful input is judged as a check of the whole project would. Its parents' own findings are left out."""
    rules = _DANGLING | _NOT_FOUND if project.is_marked else _DANGLING
    doubtful = [tree[0] for tree in trees if any(each["rule"] in rules for file in tree for each in file.findings)]
    if not doubtful:
        return trees
    checked = {result.path for tree in trees for result in tree}
    others = [path for path in dict.fromkeys(scenes_below(project.root)) if path not in checked]
    wanted = {result.real_path for result in doubtful}
    adopted: dict[str, list[Tree]] = {}
    for tree in outermost(check(_ancestors([result.path for result in doubtful], others, cache))):
        for index, result in enumerate(tree):
            if result.real_path in wanted:
                adopted.setdefault(result.real_path, []).append(subtree(tree, index))
    return [each for tree in trees for each in adopted.get(tree[0].real_path, [tree])]


def _ancestors(files: list[str], others: list[str], cache: Cache) -> list[str]:
    """Those of the others that may lead to one of the files."""
    mentioned_in: dict[str, list[str]] = {}
    for other in others:
        for name in _mentions(other, cache):
            mentioned_in.setdefault(name, []).append(other)
    cache.save()
    found: set[str] = set()
    waiting = list(files)
    while waiting:
        new = set(mentioned_in.pop(_plain_end(os.fsencode(waiting.pop()).lower()), ())) - found
        found |= new
        waiting += new
    return sorted(found)


def _mentions(path: str, cache: Cache) -> list[str]:
    """The names of scene files among its bytes. That is many times quicker than loading it."""
    if stored := cache.get(path):
        return list(stored[0])
    witness, names = Witness(), []
    if witness.is_file(path):
        with suppress(OSError), open(path, "rb") as file:
            data = file.read().lower()
            if b"\0" in data[:4] and path.lower().endswith(".xml"):  # UTF-16
                data = data.replace(b"\0", b"")
            ends = (match.end() for match in _SUFFIX.finditer(data))
            names = sorted({_plain_end(data[max(end - _NAME_BYTES, 0) : end]) for end in ends})
            cache.put(path, names, witness.evidence)
    return names


def _plain_end(name: bytes) -> str:
    """The part of a name that is spelt alike in every encoding."""
    match = _PLAIN_END.search(name[-_NAME_BYTES:])
    return match[0].decode() if match else ""

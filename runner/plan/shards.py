"""One machine's share of a run.

A child must be judged under its parents, so the files that nothing refers to are dealt out by a hash of their names,
and each brings with it all that it leads to.
"""

import hashlib
import os
from collections.abc import Callable

from ..execute.cache import Cache
from ..execute.results import Tree, outermost
from ..project.discovery import scenes_below
from ..project.names import relative_name
from ..project.project import Project
from .mentions import Mentions

_MOST_STEPS = 16  # up towards a top. Where they end matters to the balance, not to the findings

Check = Callable[[list[str]], list[Tree]]


def share(inputs: list[str], shard: tuple[int, int], project: Project, check: Check, cache: Cache) -> list[Tree]:
    """Those of the whole run's outermost trees that fall to shard K of N."""
    # One input may lead to another through a file that is none.
    around = [project.root] if project.is_marked else filter(os.path.isdir, project.paths)
    mentions = Mentions({*inputs, *(path for top in around for path in scenes_below(top))}, cache)
    number, count = shard
    own = [path for path in inputs if _hash(_likely_top(path, mentions), project) % count == number - 1]
    trees = {tree[0].path: tree for tree in check([path for path in own if not mentions.nearest_parent(path, [path])])}
    covered = {result.real_path for tree in trees.values() for result in tree}
    # Whether anything really leads to the rest is known only from all that might.
    unsure = {path for path in own if os.path.realpath(path) not in covered}
    unsure |= mentions.ancestors(unsure)
    trees |= {tree[0].path: tree for tree in check([path for path in inputs if path in unsure and path not in trees])}
    owned = set(own)
    return [tree for tree in outermost([trees[path] for path in inputs if path in trees]) if tree[0].path in owned]


def _likely_top(path: str, mentions: Mentions) -> str:
    passed = {path}
    while len(passed) <= _MOST_STEPS and (parent := mentions.nearest_parent(path, passed)):
        passed.add(path := parent)
    return path


def _hash(path: str, project: Project) -> int:
    return int.from_bytes(hashlib.sha256(os.fsencode(relative_name(path, project.root))).digest()[:8])

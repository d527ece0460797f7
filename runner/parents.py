"""Finding the parents of a file that was given alone. Only they know what it inherits."""

from collections.abc import Callable

from .cache import Cache
from .discovery import scenes_below, scenes_beside
from .mentions import Mentions
from .project import Project
from .results import Tree, outermost, subtree

_DANGLING = {"texture-not-in-palette", "undefined-material", "undefined-colour-index", "undefined-light-point-style"}
# A parent may replace the palette that names the file, or have the file below its own folder. These faults are common,
# so the search is worth its time only in what is plainly a project.
_NOT_FOUND = {"missing-texture", "missing-external"}

Check = Callable[[list[str]], list[Tree]]


def under_parents(trees: list[Tree], inputs: list[str], project: Project, check: Check, cache: Cache) -> list[Tree]:
    """A doubtful input is judged as a check of the whole project would. Its parents' own findings are left out."""
    rules = _DANGLING | _NOT_FOUND if project.is_marked else _DANGLING
    doubtful = [tree[0] for tree in trees if any(each["rule"] in rules for file in tree for each in file.findings)]
    if not doubtful:
        return trees
    known = set(inputs)
    around = scenes_below(project.root) if project.is_known else scenes_beside(each.path for each in doubtful)
    mentions = Mentions((path for path in dict.fromkeys(around) if path not in known), cache)
    wanted = {result.real_path for result in doubtful}
    adopted: dict[str, list[Tree]] = {}
    for tree in outermost(check(sorted(mentions.ancestors(result.path for result in doubtful)))):
        for index, result in enumerate(tree):
            if result.real_path in wanted:
                adopted.setdefault(result.real_path, []).append(subtree(tree, index))
    return [each for tree in trees for each in adopted.get(tree[0].real_path, [tree])]

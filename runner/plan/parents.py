"""Finding the parents of a file that was given alone. Only they know what it inherits."""

from collections.abc import Callable, Container

from ..execute.cache import Cache
from ..execute.results import Route, Tree, outermost, subtree
from ..project.discovery import scenes_below, scenes_beside
from ..project.project import Project
from ..report.summary import fails
from .mentions import Mentions

_DANGLING = {"texture-not-in-palette", "undefined-material", "undefined-colour-index", "undefined-light-point-style"}


def under_parents(
    trees: list[Tree],
    inputs: list[str],
    project: Project,
    check: Callable[[list[str], Route], list[Tree]],
    cache: Cache,
) -> list[Tree]:
    """A doubtful input is judged as a check of the whole project would. Its parents' own findings are left out."""
    doubtful = [tree[0] for tree in trees if _is_doubtful(tree, project)]
    if not doubtful:
        return trees
    known = set(inputs)
    around = scenes_below(project.root) if project.is_known else scenes_beside(each.path for each in doubtful)
    ancestors = Mentions(set(around) - known, cache).ancestors(result.path for result in doubtful)
    excluded = set(filter(project.excludes, ancestors))
    route = Route.of(ancestors, (result.real_path for result in doubtful))
    included = outermost(check(sorted(ancestors - excluded), route)) if ancestors - excluded else []
    orphans = route.ends - {result.real_path for tree in included for result in tree}
    tops = included + [tree for tree in trees if tree[0].real_path in orphans]
    # An excluded parent counts only where there is no other.
    if excluded:
        unsure = {tree[0].real_path for tree in tops if _is_doubtful(tree, project)}
        tops = _seen_from(outermost(check(sorted(excluded), route)), tops, unsure)
    return _seen_from(tops, trees, route.ends)


def _seen_from(parents: list[Tree], trees: list[Tree], wanted: Container[str]) -> list[Tree]:
    """The trees, with each wanted one replaced by the views that the parents have of it, if they have any."""
    views: dict[str, list[Tree]] = {}
    for parent in parents:
        for index, result in enumerate(parent):
            if result.real_path in wanted:
                views.setdefault(result.real_path, []).append(subtree(parent, index))
    return [view for tree in trees for view in views.get(tree[0].real_path, [tree])]


def _is_doubtful(tree: Tree, project: Project) -> bool:
    """A parent can change most findings, by replacing a stale palette. But a search is slow, so it needs a reason."""
    return any(
        finding["rule"] in _DANGLING or (project.is_marked and fails(finding["severity"], project.config_of(file.path)))
        for file in tree
        for finding in file.findings
    )

"""Following the references of scanned files, to work out which jobs a run has. Nothing is loaded."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...loader.kinds import is_foreign
from ...loader.resolve.path_resolver import PathResolver
from ...loader.scan import FileScan
from ...schema import limits
from ...schema.files import FileReference
from ..project.digests import digest_of
from ..project.names import real_path_finder, relative_name
from .jobs import InheritedPalette, Job, Problem, Reference, ReferenceKey, with_descendants

if TYPE_CHECKING:
    from ...schema.nodes import Library

Scan = Callable[[list[str]], Mapping[str, FileScan]]  # gives at least those files' scans
_Palettes = dict["Library", InheritedPalette]

_SEARCHES_KEPT = 4096  # neighbours name the same textures


@dataclass
class Planner:
    scan: Scan
    resolver: PathResolver
    root: str

    def __post_init__(self) -> None:
        self.real_path = real_path_finder()
        self._as_path = cache(Path)
        self.find = lru_cache(_SEARCHES_KEPT)(self._find)

    def plan(self, inputs: Iterable[str]) -> list[Job]:
        """The jobs of the inputs that no other input leads to. The order of the inputs makes no difference."""
        paths = sorted(inputs, key=_folder_order)
        self.scan(paths)
        roots = self._outermost(paths, _Graph(self).root)
        by_path = {root.path: root for root in roots}
        outermost = self._outermost(reversed(by_path), by_path.__getitem__)[::-1]
        if len(outermost) == len(roots):
            return roots
        # Some came before their parents. Start afresh, so that no job keeps a context which the run does not have.
        return self._outermost([*(job.path for job in outermost), *paths], _Graph(self).root)

    def _outermost(self, paths: Iterable[str], job_of: Callable[[str], Job]) -> list[Job]:
        """The jobs of the files that no earlier one leads to."""
        roots = []
        covered: set[str] = set()
        seen: set[Job] = set()
        for path in paths:
            if self.real_path(path) not in covered:
                roots.append(job_of(path))
                covered.update(job.real_path for job in with_descendants(roots[-1:], seen))
        return roots

    def _find(self, href: str, folders: tuple[str, ...]) -> FileReference:
        return self.resolver.find(href, tuple(map(self._as_path, folders)))


def _folder_order(path: str) -> tuple[list[str], str]:
    """A folder's own files come before its subfolders, as a master usually lies above its tiles."""
    *folders, name = path.split(os.sep)
    return folders, name


class _Subtree(NamedTuple):
    """A job, and what decides where else it can stand."""

    job: Job
    depth: int  # of the references below it
    is_local: bool  # no referring file's folder could change what is found in it
    is_cut: bool  # at a cycle or the limit of depth, so it holds only below the files that led to it


class _Graph:
    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._jobs: dict[Hashable, Job] = {}
        self._reusable: dict[Hashable, _Subtree] = {}
        self._below_this_root: dict[Hashable, _Subtree] = {}
        self._spare_chains = limits.EXTERNAL_CHAINS
        self._open: dict[str, str] = {}  # the files that led to the current one, by real path

    def root(self, path: str) -> Job:
        self._below_this_root.clear()
        return self._subtree(path, (os.path.dirname(path),), {}).job

    def _subtree(self, path: str, folders: tuple[str, ...], palettes: _Palettes) -> _Subtree:
        anywhere = path, _palettes_key(palettes)
        exactly, roughly = (anywhere, folders), (anywhere, folders[:2])
        subtree = self._reusable.get(anywhere) or self._reusable.get(exactly)
        if subtree and len(self._open) + subtree.depth <= limits.EXTERNAL_DEPTH:
            return subtree
        # Chains of references can multiply without bound. Past a limit, the nearest referring folder stands for all.
        if subtree := self._below_this_root.get(roughly):
            if subtree.is_cut or not self._spare_chains:
                return subtree
            self._spare_chains -= 1
        subtree = self._below_this_root[roughly] = self._new_subtree(path, folders, palettes)
        if not subtree.is_cut:
            self._reusable[anywhere if subtree.is_local else exactly] = subtree
        return subtree

    def _new_subtree(self, path: str, folders: tuple[str, ...], inherited: _Palettes) -> _Subtree:
        planner = self._planner
        scan = planner.scan([path])[path]
        hrefs = [*(external.href for external in scan.externals), *scan.shaders]
        if "images" not in inherited:
            hrefs += scan.images
        found = {href: planner.find(href, folders) for href in hrefs}
        job = Job(path, planner.real_path(path), folders, inherited, found, {}, [])
        below = self._follow_externals(job, scan) if scan.externals else []

        # Jobs that find the same files are one job, whichever folders they searched and whoever owns their palettes.
        key = path, _palettes_key(inherited), *found.values(), *job.references.values()
        depth, is_local, is_cut = 0, all(file.local for file in found.values()), False
        for child in below:
            depth = max(depth, child.depth + 1)
            is_local &= child.is_local
            is_cut |= child.is_cut
        for target, _, _ in job.references.values():
            is_cut |= isinstance(target, Problem) and target.rule != "unknown-external-format"
        return _Subtree(self._jobs.setdefault(key, job), depth, is_local, is_cut)

    def _follow_externals(self, job: Job, scan: FileScan) -> list[_Subtree]:
        """Fills in the job's references and children."""
        nodes: dict[ReferenceKey, set[str]] = {}
        for href, node, inherits in scan.externals:
            nodes.setdefault((href, inherits), set()).update([] if node is None else [node])
        self._open[job.real_path] = job.path
        problems = {href: self._problem(job.found[href]) for href, _ in nodes}
        paths = {href: str(job.found[href].path) for href in problems if job.found[href].path and not problems[href]}
        scans = self._planner.scan(list(paths.values()))
        offered = self._own_palettes(job, scan) | job.palettes
        below = []
        for (href, inherits), names in nodes.items():
            if href not in paths:
                job.references[href, inherits] = Reference(problems[href])
                continue
            path = paths[href]
            # As in OpenSceneGraph, a child keeps its own palette when the parent has none of that kind.
            palettes = {library: offered[library] for library in inherits if library in offered}
            folders = tuple(dict.fromkeys((os.path.dirname(path), *job.folders)))
            below.append(self._subtree(path, folders, palettes))
            needs_summary = bool(names) or "images" in palettes or scans[path].units != scan.units
            child = below[-1].job
            child.has_parent = True
            child.wanted_nodes |= names
            job.references[href, inherits] = Reference(child, frozenset(names), needs_summary)
            job.children.append(child)
        del self._open[job.real_path]
        return below

    def _own_palettes(self, job: Job, scan: FileScan) -> _Palettes:
        palettes = {}
        for library, digest in scan.palettes.items():
            if library not in job.palettes:
                images = tuple(job.found[href] for href in scan.images) if library == "images" else ()
                files: list[Hashable] = [(file.name, self._name(file)) for file in images]
                if library == "shaders":  # its files are reported where they are used, so how they were found counts
                    shaders = (job.found[href] for href in scan.shaders)
                    files = [(self._name(file), file.absolute, file.wrong_case, file.by_name) for file in shaders]
                palettes[library] = InheritedPalette(job.path, job.folders, digest_of(digest, files), images)
        return palettes

    def _name(self, file: FileReference) -> str | None:
        return relative_name(str(file.path), self._planner.root) if file.path else None

    def _problem(self, file: FileReference) -> Problem | None:
        if file.path is None:
            return None
        if is_foreign(file.path):
            message = f"external file {file.href} is in a format that cannot be checked"
            return Problem("unknown-external-format", message, "make sure that the simulator reads it")
        real_path = self._planner.real_path(str(file.path))
        if real_path in self._open:
            chain = [os.path.basename(path) for path in self._open.values()]
            circle = chain[list(self._open).index(real_path) :]
            message = f"external references run in a circle: {' -> '.join([*circle, circle[0]])}"
            return Problem("external-cycle", message, "remove one of the references")
        if len(self._open) > limits.EXTERNAL_DEPTH:
            message = f"external references are nested more than {limits.EXTERNAL_DEPTH} deep"
            return Problem("limit-exceeded", message, "refer to the deeper files from higher up")
        return None


def _palettes_key(palettes: _Palettes) -> Hashable:
    """A material's textures count only if the file that holds it holds the texture palette too."""
    if not palettes:
        return ()
    owner_of_images = palettes["images"].owner if "images" in palettes else None
    return tuple((library, each.digest, each.owner == owner_of_images) for library, each in sorted(palettes.items()))

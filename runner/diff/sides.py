"""One side of a comparison: its files, their names, and the contexts that they are loaded in."""

import os
from collections.abc import Hashable
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...loader.kinds import root_file
from ...loader.resolve.storage import is_container, is_file
from ...schema.findings import DEFAULT_MAX_LOCATIONS
from ..execute.hashes import ContentHashes
from ..execute.planning import Planning
from ..execute.results import CheckRequest, request_for
from ..plan.jobs import InheritedPalette, Job, with_descendants
from ..project.discovery import find_inputs, scenes_below, scenes_beside
from ..project.names import path_from, relative_name
from ..project.project import Flags, Project

if TYPE_CHECKING:
    from ...schema.nodes import Library


class Source(NamedTuple):
    project: Project
    inputs: set[str]
    top: str  # the folder that its files are named from
    is_folder: bool


def source_at(path: Path, flags: Flags) -> Source:
    """Its files are named from the folder or archive that was given, or from the folder of the given file."""
    project = Project([path], replace(flags, baseline=None, no_baseline=True))
    inputs, is_folder = set(find_inputs(project)), is_container(path)
    top = project.paths[0] if is_folder else os.path.dirname(root_file(project.paths[0]))
    return Source(project, inputs, top, is_folder)


class Side(Planning):
    def __init__(self, source: Source, jobs: int | None) -> None:
        super().__init__(source.project, DEFAULT_MAX_LOCATIONS, jobs)
        self.project, self.inputs, self.top, self.is_folder = source
        self.roots: list[Job] = []
        self.files: dict[str, list[Job]] = {}  # by path: one job for each set of palettes that the file inherits
        self.asked: dict[str, set[str]] = {}  # by path: the nodes that other files ask for
        self._hashes = ContentHashes(None, self.project.root)
        self._palette_signature = cache(self._signature_of_palette)

    def plan(self) -> None:
        self.scheduler.rules_for(self.project.fallback)  # wrong settings are refused before the long part
        self.roots = self.planner.plan(self.inputs)
        for job in with_descendants(self.roots):
            self.files.setdefault(job.path, []).append(job)
            self.asked.setdefault(job.path, set()).update(job.wanted_nodes)

    def ask_from_outside(self, paths: set[str]) -> set[str]:
        """Looks around for parents that are not compared, and gives those files of which they ask for more nodes."""
        around = scenes_below(self.project.root) if self.project.is_marked else scenes_beside(paths)
        others = [path for path in around if path not in self.files]
        scans = self.scheduler.scan(others)
        real_paths = {self.planner.real_path(path): path for path in paths}
        more = set()
        for parent in others:
            for href, node, _ in scans[parent].externals:
                found = self.planner.find(href, (os.path.dirname(parent),)).path if node else None
                path = real_paths.get(self.planner.real_path(str(found))) if found else None
                if path and node and node not in self.asked.setdefault(path, set()):
                    self.asked[path].add(node)
                    more.add(path)
        return more

    def name(self, path: str | Path) -> str:
        return relative_name(str(path), self.top)

    @cached_property
    def missing_names(self) -> set[str]:
        """Of the files that its scenes name in vain, in one letter case."""
        found = (file for jobs in self.files.values() for job in jobs for file in job.found.values())
        return {file.name.strip().casefold() for file in found if file.path is None}

    def has_file(self, name: str) -> bool:
        return is_file(path_from(name, self.top))

    def hash(self, path: str | Path | None) -> str | None:
        return None if path is None else self._hashes.of([str(path)])[str(path)]

    def image_hashes(self, path: Path | None) -> tuple[str | None, str | None]:
        """Of the image, and of its `.attr`."""
        attr = self.resolver.attr_of(path) if path else None
        return self.hash(path), (self.hash(attr) or "not a file") if attr else None

    def signature(self, job: Job) -> Hashable:
        """Of all that a file's scene depends on, but for its own bytes."""
        scenes = {href for (href, _), reference in job.references.items() if isinstance(reference.target, Job)}
        found = frozenset((href, href in scenes or self.image_hashes(file.path)) for href, file in job.found.items())
        return found, self.inheritance(job), self.project.text_encoding_of(job.path)

    def inheritance(self, job: Job) -> Hashable:
        return frozenset(self._palette_signature(library, palette) for library, palette in job.palettes.items())

    def _signature_of_palette(self, library: "Library", palette: InheritedPalette) -> Hashable:
        digest = self.scheduler.scan([palette.owner])[palette.owner].palettes[library]
        return library, digest, tuple((file.href, self.image_hashes(file.path)) for file in palette.images)

    def request(self, job: Job) -> CheckRequest:
        """Enough to load any file, and to check one that needs nothing of its children."""
        references = {key: each._replace(needs_summary=False) for key, each in job.references.items()}
        return request_for(replace(job, references=references), {}, self.asked.get(job.path, set()))

    @property
    def files_read(self) -> set[str]:
        found = (file.path for jobs in self.files.values() for job in jobs for file in job.found.values())
        return {*self.files, *map(str, filter(None, found)), *self._hashes.stamps, *self.project.settings_files}

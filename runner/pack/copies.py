"""The files that a pack holds, and the paths between them. None has a place yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from ...loader.kinds import format_of, is_foreign
from ...loader.resolve.dependencies import Stamp, stamp_of
from ...loader.resolve.storage import is_file, is_lfs_pointer, open_file
from ...schema.formats import STF
from ..plan.graph import Planner
from ..plan.jobs import Job, Problem
from .survey import StoredPath, Survey, Uses


class Remark(NamedTuple):
    file: str
    message: str


@dataclass(eq=False)
class Copy:
    """A file to be written. A scene has several if its paths lead to different files under different parents."""

    kind: Literal["scene", "transmittal", "image", "other"]
    source: str
    stamp: Stamp | None
    attr: "Copy | None" = None
    parts: dict[str, "Copy"] = field(default_factory=dict)  # of a transmittal, by name
    needed: dict[StoredPath, "Copy"] = field(default_factory=dict)
    spare: dict[StoredPath, "Copy"] = field(default_factory=dict)  # palette entries that nothing uses

    @property
    def targets(self) -> dict[StoredPath, "Copy"]:
        return self.spare | self.needed


class _UnusableError(Exception):
    """Its text follows the path."""


class Collector:
    """Give it each job after that job's children."""

    def __init__(self, planner: Planner, surveys: Mapping[Job, Survey]) -> None:
        self._planner, self._surveys = planner, surveys
        self._uses: dict[Job, Uses] = {}
        self._scenes: dict[str, list[Copy]] = {}
        self._job_of_file = {job.real_path: job for job in surveys}
        self._plain_file, self._image = cache(_plain_file), cache(self._new_image)
        self.copy_of: dict[Job, Copy] = {}
        self.failures: list[Remark] = []
        self.warnings: list[Remark] = []
        self.left_out: set[Remark] = set()  # the unused entries whose files cannot be had

    def add(self, job: Job) -> None:
        survey = self._surveys[job]
        self.warnings += [Remark(job.path, warning) for warning in survey.warnings]
        if survey.failure:
            self.failures.append(Remark(job.path, survey.failure))
        self._uses[job] = self._with_uses_below(job)
        needed: dict[StoredPath, Copy] = {}
        spare: dict[StoredPath, Copy] = {}
        for stored in survey.paths:
            is_needed = self._is_needed(job, stored)
            try:
                target = self._target(job, stored)
            except _UnusableError as error:
                remark = Remark(job.path, f"{stored.kind} {stored.href or '(no path)'} {error}")
                if is_needed:
                    self.failures.append(remark)
                else:
                    self.left_out.add(remark)
            else:
                (needed if is_needed else spare)[stored] = target
        copy = self.copy_of[job] = self._copy_that_fits(job, needed)
        copy.needed |= needed
        copy.spare = spare | copy.spare

    def _with_uses_below(self, job: Job) -> Uses:
        own = self._surveys[job].uses
        images = own.images.union(*(self._uses[child].images for child in job.children if "images" in child.palettes))
        shaders = frozenset[str]().union(*(self._uses[child].inherited_shaders for child in job.children))
        if "shaders" in job.palettes:
            return Uses(images, own.own_shaders, own.inherited_shaders | shaders)
        return Uses(images, own.own_shaders | shaders)

    def _is_needed(self, job: Job, stored: StoredPath) -> bool:
        if stored.kind == "texture":
            return "images" not in job.palettes and stored.image in self._uses[job].images
        return stored.kind == "external file" or stored.href in self._uses[job].own_shaders

    def _copy_that_fits(self, job: Job, needed: dict[StoredPath, Copy]) -> Copy:
        """Jobs of one file share a copy, unless a path that both need leads them to different files."""
        copies = self._scenes.setdefault(job.path, [])
        for copy in copies:
            if all(copy.needed.get(stored, target) is target for stored, target in needed.items()):
                return copy
        survey = self._surveys[job]
        parts = {name: Copy("other", path, stamp_of(path)) for name, path in survey.parts.items()}
        copies.append(
            Copy("transmittal" if format_of(job.path) is STF else "scene", job.path, survey.stamp, parts=parts)
        )
        return copies[-1]

    def _target(self, job: Job, stored: StoredPath) -> Copy:
        file = job.found.get(stored.href) or self._planner.find(stored.href, job.folders)
        if file.path is None:
            raise _UnusableError("was not found")
        path = str(file.path)
        if stored.kind == "texture":
            return self._image(path)
        if stored.kind == "shader file":
            return self._plain_file(path)
        reference = job.references.get((stored.href, stored.inherits))
        target = reference.target if reference else None
        if isinstance(target, Job):
            return self.copy_of[target]
        if is_foreign(file.path):
            self.warnings.append(Remark(path, "its format cannot be read, so the files that it needs are left out"))
            return self._plain_file(path)
        if isinstance(target, Problem) and target.rule == "external-cycle":
            self.warnings.append(Remark(job.path, target.message))
            return self._copy_that_fits(self._job_of_file[self._planner.real_path(path)], {})
        reason = target.message if target else "the scene changed during the run, or the record is malformed"
        raise _UnusableError(f"was not followed: {reason}")

    def _new_image(self, path: str) -> Copy:
        image = Copy("image", path, self._plain_file(path).stamp)
        resolver = self._planner.resolver
        attr = resolver.attr_of(Path(path))
        # One found in another letter case may belong to another image, whose name it has exactly.
        if attr and (attr.stem == Path(path).name or not resolver.beside(attr, attr.stem)):
            try:
                image.attr = self._plain_file(str(attr))
            except _UnusableError as error:
                raise _UnusableError(f"has an .attr file that {error}") from None
        return image


def _plain_file(path: str) -> Copy:
    if not is_file(path):  # opening a pipe would wait for ever
        raise _UnusableError("is not a regular file")
    copy = Copy("other", path, stamp_of(path))
    try:
        with open_file(path) as file:
            head = file.read(100)
    except OSError as error:
        raise _UnusableError(f"cannot be read: {error.strerror}") from None
    if is_lfs_pointer(head):
        raise _UnusableError("is a Git LFS pointer; run `git lfs pull`")
    return copy

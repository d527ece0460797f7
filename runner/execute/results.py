"""What a worker is asked and what it answers, as plain values that pass between processes and into the cache."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...loader.resolve.dependencies import Dependencies
from ...schema.findings import Finding
from ..plan.jobs import Job, Problem, ReferenceKey
from ..project.project import Project

if TYPE_CHECKING:
    from ...schema.images import ImageHeader, ImageProblem
    from ...schema.nodes import Library


class Task(NamedTuple):
    """What holds for all the jobs of a run."""

    project: Project
    max_locations: int | None
    with_facts: bool  # for an inventory


class FileSummary(NamedTuple):
    """All that a file's parents need to know of it. They are checked again only when it changes."""

    units: str | None = None  # None if it could not be loaded
    complete: bool = False  # it was read to its end, and no limit stopped a rule
    inherited_images_used: list[str] = []  # by it, or by the files below it
    all_users_known: bool = False  # False if one of those files was not read to its end
    missing_nodes: dict[str, str | None] = {}  # those asked for in vain, each with the nearest name that it has


class FileResult(NamedTuple):
    findings: list[dict[str, Any]]
    summary: FileSummary
    facts: dict[str, Any] | None = None
    # For the rules that look at several files, by rule: the thresholds of those that are on for this one, and what
    # each keeps of it. That is the rule's summary or else the fault that stopped it, and whether it needs other files.
    link_rules: dict[str, dict[str, float]] = {}
    link_summaries: dict[str, list[Any]] = {}
    link_faults: list[dict[str, Any]] = []  # what they found here; the link stage adds these, and their findings


Results = dict[Job, FileResult]
Externals = dict[ReferenceKey, FileSummary | Problem | None]  # None: it was not found, or it cannot matter


class ScanRequest(NamedTuple):
    path: str
    text_encoding: str


class LinkRequest(NamedTuple):
    """What the link stage asks of a file, in place of a check."""

    summarise: tuple[str, ...] = ()  # rules
    faults: tuple[dict[str, Any], ...] = ()  # to be made into findings


class CheckRequest(NamedTuple):
    """A job, with summaries in place of the jobs below it."""

    path: str
    folders: tuple[str, ...]
    owners: dict["Library", tuple[str, tuple[str, ...]]]  # the path and folders of each inherited palette's file
    found: dict[str, str | None]
    externals: Externals
    wanted_nodes: list[str]
    image_problems: dict[str, "ImageProblem"] = {}  # by path; any other image is taken to be sound
    is_alone: bool = False  # no file refers to it, and it refers to none
    link: LinkRequest | None = None
    link_faults: Sequence[dict[str, Any]] = ()  # once the run is over, so that they can be shown


class DecodeRequest(NamedTuple):
    path: str
    header: "ImageHeader"


class Checked(NamedTuple):
    result: FileResult
    dependencies: Dependencies
    images: tuple[DecodeRequest, ...] = ()  # the result holds only if the request had all the problems of these


# By path and folders: files that neither inherit nor refer to a scene, and that `fix` has checked since it edited them.
KnownResults = Mapping[tuple[str, tuple[str, ...]], FileResult]


def request_for(job: Job, results: Mapping[Job, FileResult], wanted_nodes: Iterable[str] = ()) -> CheckRequest:
    externals: Externals = {}
    for key, (target, _, needs_summary) in job.references.items():
        if isinstance(target, Job):
            externals[key] = results[target].summary if needs_summary else None
        else:
            externals[key] = target
    owners = {library: (palette.owner, palette.folders) for library, palette in job.palettes.items()}
    found = {href: None if file.path is None else str(file.path) for href, file in job.found.items()}
    nodes = sorted(job.wanted_nodes.union(wanted_nodes))
    is_alone = not (job.has_parent or job.children)
    faults = results[job].link_faults if job in results else ()
    return CheckRequest(job.path, job.folders, owners, found, externals, nodes, is_alone=is_alone, link_faults=faults)


def as_values(finding: Finding) -> dict[str, Any]:
    return finding.model_dump(exclude_defaults=True) | {"cause": finding.cause}

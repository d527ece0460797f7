"""The `pack` command: copies of scenes with all that they need, which stand alone anywhere."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...loader.resolve.storage import is_container, on_disk
from ...schema.progress import Track
from ...writers.atomic import OutputError
from ...writers.pack import archive, folder
from ...writers.pack.manifest import Contents
from ..execute.planning import Planning
from ..execute.results import CheckRequest
from ..pack.copies import Collector, Copy, Remark
from ..pack.layout import Layout
from ..pack.paths import Rewriter
from ..pack.survey import died_on, survey
from ..plan.jobs import Job, with_descendants
from ..project.discovery import find_inputs
from ..project.names import is_below, real_path_finder
from ..project.project import Project


@dataclass
class Packed:
    """If there are failures, nothing was written."""

    failures: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    from_outside: list[tuple[str, str]] = field(default_factory=list)  # each file, and its name in the pack
    renamed: list[tuple[str, str]] = field(default_factory=list)
    files: int = 0
    size: int = 0
    changed_paths: int = 0
    left_out: int = 0  # unused palette entries whose files are missing


def pack(project: Project, output: Path, jobs: int | None, reading: Track, writing: Track) -> Packed:
    """Raises OutputError if the output is refused or cannot be written."""
    real_output, real_path = os.path.realpath(output), real_path_finder()
    _refuse_to_hold(output, project.paths)
    writer = archive if output.suffix.lower() == ".zip" else folder
    writer.refuse_unless_ours(output)  # before the long part
    # A folder of scenes may hold the pack that was made of them last time.
    inputs = [path for path in find_inputs(project) if not is_below(real_path(on_disk(path)), real_output)]
    if not inputs:
        return Packed([Remark(path, "it holds no scene files") for path in project.paths if is_container(path)])

    collector, tops = _collect(project, inputs, jobs, reading)
    if collector.failures:
        return Packed(sorted(set(collector.failures)))
    layout = Layout(project, tops)
    rewriter = Rewriter(project, layout, tops)
    if rewriter.failures:
        return Packed(sorted(set(rewriter.failures)))
    members = dict(sorted(rewriter.members.items()))
    _refuse_to_hold(output, (member.source for member in members.values()))
    names = {copy: "/".join(layout.places[copy]) for copy in rewriter.copies}
    manifest = writer.write(output, Contents(sorted(names[top] for top in tops), members), writing)

    root = os.path.realpath(project.root)
    real_sources = {name: real_path(member.source) for name, member in members.items()}
    return Packed(
        warnings=sorted(set(collector.warnings)),
        from_outside=sorted((path, name) for name, path in real_sources.items() if not is_below(path, root)),
        renamed=sorted((copy.source, name) for copy, name in names.items() if copy in layout.renamed),
        files=len(manifest.files),
        size=sum(file.size for file in manifest.files),
        changed_paths=rewriter.changed_paths,
        left_out=len(collector.left_out),
    )


def _collect(project: Project, inputs: list[str], jobs: int | None, track: Track) -> tuple[Collector, list[Copy]]:
    with Planning(project, None, jobs, track) as planning:
        roots: list[Job] = []
        order: list[Job] = []
        # A plan takes a link and its file for one input, and a delivery needs both names.
        while unplanned := set(inputs).difference(job.path for job in order):
            roots += planning.planner.plan(unplanned)
            order = with_descendants(roots)
        answers = planning.workers.run(survey, list(map(_request, order)), died_on)
        surveys = dict(track(answers, len(order)))
    collector = Collector(planning.planner, {job: surveys[index] for index, job in enumerate(order)})
    for job in order:
        collector.add(job)
    return collector, [collector.copy_of[root] for root in roots]


def _request(job: Job) -> CheckRequest:
    owners = {library: (palette.owner, palette.folders) for library, palette in job.palettes.items()}
    return CheckRequest(job.path, job.folders, owners, found={}, externals={}, wanted_nodes=[])


def _refuse_to_hold(output: Path, sources: Iterable[str]) -> None:
    real_output, real_path = os.path.realpath(output), real_path_finder()
    for source in sources:
        if is_below(real_path(on_disk(source)), real_output):
            raise OutputError(f"{output} is or holds {source}, which is to be packed; choose another output")

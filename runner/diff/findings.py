"""The findings that are new or gone. Only the files that differ are checked, and the parents that depend on them."""

import re
from collections import Counter
from collections.abc import Callable, Hashable

from ...schema.findings import Finding, fingerprint
from ..plan.jobs import Job
from ..project.names import relative_name
from ..report.databases import DatabaseChecks
from .file_pairs import FilePairs
from .pair_work import PairResults
from .sides import Side

_NAME_CLASH = "image-name-clash"  # which is on by default, and loads only the files that it needs


def needs_children(job: Job) -> bool:
    return any(each.needs_summary for each in job.references.values())


def new_and_gone_findings(
    old: Side, new: Side, files: FilePairs, results: PairResults
) -> tuple[list[Finding], list[Finding]]:
    """A renamed file's findings are under its new name. Those of a removed file are left out."""
    differing, same, added = {}, {}, []
    for (before, after), result in results.items():
        for side, job, survey in ((old, before, result.surveys.get("old")), (new, after, result.surveys.get("new"))):
            if job and survey and survey.result:
                side.scheduler.results[job] = survey.result
        if before and after and result.surveys:
            differing[after] = before
        elif before and after and not result.trouble:
            same[after] = before
        elif after and result.surveys:
            added.append(after)
    checked = _with_dependent_parents(old, new, differing, same)
    new.scheduler.check(added)
    # A crack is reported on either neighbour and a total on the master, so those rules need every file.
    if any(new.scheduler.results[job].link_rules.keys() - {_NAME_CLASH} for job in (*checked, *added)):
        checked |= same
    new_names = {before: new.name(after) for before, after in files.new_of.items()}
    return _new_and_gone(_findings(old, list(checked.values()), new_names), _findings(new, [*checked, *added], {}))


def _with_dependent_parents(old: Side, new: Side, differing: dict[Job, Job], same: dict[Job, Job]) -> dict[Job, Job]:
    """Each dictionary has the old job of some new ones. All those returned have been checked."""
    checked, latest = dict(differing), differing
    while latest:
        old.scheduler.check(latest.values())
        new.scheduler.check(latest)
        # A parent waits for all its children, so it is checked only if it can have noticed.
        noticed = {job for job, before in latest.items() if _seen_from_above(new, job) != _seen_from_above(old, before)}
        latest = {
            job: before
            for job, before in same.items()
            if job not in checked
            and any(
                each.target in noticed or (each.nodes and each.target in latest) for each in job.references.values()
            )
        }
        checked |= latest
    return checked


def _seen_from_above(side: Side, job: Job) -> Hashable:
    summary = side.scheduler.results[job].summary
    return summary.units, tuple(summary.inherited_images_used)


def _findings(side: Side, jobs: list[Job], names: dict[str, str]) -> list[Finding]:
    """Each file is called as in `names`, or else as its side calls it. No baseline hides any."""
    side.scheduler.check(jobs)
    results = {job: side.scheduler.results[job] for job in jobs}
    results |= DatabaseChecks(side.project, side.scheduler, side.workers, None).results(side.roots, results)
    findings = []
    for job, result in results.items():
        if job.path in side.inputs or not side.project.excludes(job.path):
            file, in_project = names.get(job.path) or side.name(job.path), relative_name(job.path, side.project.root)
            for values in result.findings:
                findings.append(
                    Finding(**values, file=file, fingerprint=fingerprint(in_project, values["rule"], values["cause"]))
                )
    return sorted(findings, key=lambda finding: (finding.file, finding.offset or finding.line or 0))


def _new_and_gone(old: list[Finding], new: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """As with a baseline, a finding that is in more places than before is new."""
    before = {_identity(each): each for each in old}
    after = {_identity(each): each for each in new}
    come = [each for key, each in after.items() if key not in before or each.is_bug]
    gone = [each for key, each in before.items() if key not in after]
    come, gone = _without(come, gone, _wording), _without(gone, come, _wording)
    for key, finding in after.items():
        if key in before and finding.count > before[key].count:
            message = f"{finding.message} (in {finding.count:,} places, was {before[key].count:,})"
            come.append(finding.model_copy(update={"message": message}))
    return sorted(come, key=lambda finding: finding.file), gone


def _identity(finding: Finding) -> Hashable:
    return finding.file, finding.rule, finding.cause


def _wording(finding: Finding) -> Hashable:
    """A cause may hold a palette index or an automatic name, which a new save changes."""
    return (
        finding.file,
        finding.rule,
        finding.count,
        re.sub(r"(?<![\w./\\-])[a-z]?\d+\b(?![./\\-]\w)", "#", finding.message),
    )


def _without(findings: list[Finding], others: list[Finding], key: Callable[[Finding], Hashable]) -> list[Finding]:
    spare, kept = Counter(map(key, others)), []
    for finding in findings:
        spare[key(finding)] -= 1
        if spare[key(finding)] < 0:
            kept.append(finding)
    return kept

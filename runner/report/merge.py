"""The `merge` command: the JSON reports of several runs to one report."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...schema.findings import BaselineSummary, Finding, Report, Shard, fingerprint
from ...schema.settings import SettingsError
from ...schema.wording import listed
from ..project.names import path_from
from ..project.project import Project
from .summary import precedence, report_of


def merge(files: Iterable[Path], project: Project) -> Report:
    """A file that is in several of the reports counts once."""
    by_file = {file: _read(file) for file in files}
    _require_every_shard({file: report.shard for file, report in by_file.items() if report.shard})
    reports = list(by_file.values())
    same: dict[tuple[str, str], list[Finding]] = {}
    for finding in (finding for report in reports for finding in report.findings):
        same.setdefault((finding.file, finding.fingerprint), []).append(finding)
    findings = [min(each, key=lambda finding: precedence(vars(finding))) for each in same.values()]
    uses = Counter(finding.fingerprint for finding in findings)
    for number, each in enumerate(findings):
        changes: dict[str, Any] = {"fails": project.config_of(path_from(each.file, project.cwd)).fails(each.severity)}
        if uses[each.fingerprint] > 1:  # files of one name, in projects with different roots
            changes["fingerprint"] = fingerprint(each.file, each.rule, each.fingerprint)
        findings[number] = each.model_copy(update=changes)
    checked = {file.file: file.format for report in reports for file in report.files}
    unchecked = {file.file for report in reports for file in report.files if file.unchecked}
    skipped: dict[str, tuple[str, ...]] = {}
    standards: dict[str, tuple[str, ...]] = {}
    for file in (file for report in reports for file in report.files):
        skipped[file.file] = skipped.get(file.file) or file.skipped_plugins
        standards[file.file] = tuple(dict.fromkeys([*standards.get(file.file, ()), *file.standards]))
    baseline = _baseline(reports, {each.fingerprint for each in findings})
    merged = report_of(checked, unchecked, findings, baseline, skipped, standards)
    return merged.model_copy(update={"unmatched_standards": _unmatched_standards(reports)})


def _unmatched_standards(reports: list[Report]) -> tuple[str, ...]:
    """But for those that another run found a file for."""
    unmatched = {name for report in reports for name in report.unmatched_standards}
    for report in reports:
        unmatched -= {name for file in report.files for name in file.standards} - set(report.unmatched_standards)
    return tuple(sorted(unmatched))


def _baseline(reports: list[Report], new: set[str]) -> BaselineSummary | None:
    if not any(report.baseline for report in reports):
        return None
    shards = [report.shard for report in reports if report.shard]
    known = {each for shard in shards for each in shard.known} - new
    fixed = {each for shard in shards for each in shard.mended} - known - new
    wholes = [report.baseline for report in reports if report.baseline and not report.shard]
    return BaselineSummary(
        known=len(known) + sum(each.known for each in wholes), mended=len(fixed) + sum(each.mended for each in wholes)
    )


def _require_every_shard(shards: dict[Path, Shard]) -> None:
    """Without this, a CI job that never ran, or ran on something else, would look like one that found nothing."""
    numbers: dict[tuple[str | None, int], set[int]] = {}
    for shard in shards.values():
        numbers.setdefault((shard.run, shard.of), set()).add(shard.number)
    for file, shard in shards.items():
        given = numbers[shard.run, shard.of]
        if len(given) >= shard.of:
            continue
        for other_file, other in shards.items():
            if other.of == shard.of and other.number not in given:
                complaint = "are shards of different runs: their files, settings, options or working folders differ"
                raise SettingsError(f"{file} and {other_file} {complaint}")
        first_few = range(1, min(shard.of, len(given) + 9) + 1)
        absent = listed([f"{number}/{shard.of}" for number in first_few if number not in given], 9)
        raise SettingsError(f"only {len(given)} of {shard.of} shards were given; there is no report of {absent}")


def _read(file: Path) -> Report:
    try:
        return Report.model_validate(json.loads(file.read_bytes()))
    except OSError as error:
        raise SettingsError(f"{file}: it cannot be read: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"at {'.'.join(map(str, first['loc'])) or 'the top'}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        reason = str(error)
    raise SettingsError(f"{file}: this is not a report of this version of `scenelint check --format json`: {reason}")

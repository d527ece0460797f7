"""Recording the findings of a run as a baseline, in place of the old one or beside what that knows of other files."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...loader.resolve.storage import is_file
from ...schema.findings import Finding, Report, fingerprint
from ...schema.settings import SettingsError
from ...schema.wording import counted, listed
from ...writers.atomic import OutputError, atomic_write
from ..project.names import as_on_disk, is_below, path_from, relative_name
from ..project.project import Project
from .baseline import VERSION, Baseline, BaselineEntry
from .coverage import Coverage
from .moves import Hashes


class BaselineWriter:
    """Make it before the run, so that a wrong file is refused before the long part. The run then calls `record`."""

    def __init__(self, file: Path, project: Project, *, updates: bool) -> None:
        self._file, self._project, self._updates = file, project, updates
        self._old: Baseline | None = None
        self._entries: list[BaselineEntry] = []
        self._unchecked: dict[BaselineEntry, str] = {}  # old ones that were not looked for, with their files' paths
        path = as_on_disk(os.path.abspath(file))
        if os.path.isfile(file) and file.stat().st_size:
            if updates:
                self._old = Baseline(path, project)
            elif not _looks_like_a_baseline(file):
                raise OutputError(f"{file} exists and is not a baseline; choose another name")
            else:
                with suppress(SettingsError):  # writing it again is the remedy
                    self._old = Baseline(path, project)
        self._root, self._stored_root = _roots(os.path.dirname(path), project)
        if updates and self._old:  # the fingerprints that are kept hold paths from its root
            self._root, self._stored_root = self._old.root, self._old.stored_root

    def record(
        self, report: Report, masters: Mapping[str, str], files: Iterable[str], coverage: Coverage, hashes_of: Hashes
    ) -> None:
        """`masters` has the path for the fingerprint of each finding between files. `files` are the run's."""
        findings = [each for each in report.findings if not each.is_bug]
        paths = [path_from(finding.file, self._project.cwd) for finding in findings]
        hashes = hashes_of(paths)
        for finding, path in zip(findings, paths, strict=True):
            self._entries.append(self._entry(finding, path, hashes[path], masters.get(finding.fingerprint)))
        if old := self._old:
            old.follow_moves(files, hashes_of)
            for finding, path in zip(findings, paths, strict=True):
                old.known_count(path, finding)
            unmet = old.unmet().items()
            self._unchecked = {
                entry: path for entry, path in unmet if not coverage.was_looked_for(entry, path, old.root)
            }

    def write(self, report: Report) -> list[str]:
        """Returns what to tell the user. There is a finding on each line, so that Git can merge them."""
        entries = [*self._entries, *(self._unchecked if self._updates else ())]
        entries.sort(key=lambda entry: (entry.file, entry.rule, entry.fingerprint))
        head: dict[str, Any] = {"version": VERSION}
        if self._stored_root is not None:
            head["root"] = self._stored_root
        lines = ",".join(f"\n{json.dumps(entry.model_dump())}" for entry in entries)
        with atomic_write(self._file) as out:
            out.write(f'{json.dumps(head)[:-1]}, "findings": [{lines}\n]}}\n')
        said = f"Recorded {counted(len(self._entries), 'finding')} from {counted(report.summary.files, 'file')}"
        kept = f", and kept {len(self._unchecked):,} that this run did not check" if self._unchecked else ""
        failures = [f"Error: {each.file}: {each.message}" for each in report.findings if each.is_bug]
        if self._updates:
            return [f"{said} in {self._file}{kept}.", *failures]
        return [f"{said} in {self._file}.", *self._warnings(), *failures]

    def _warnings(self) -> list[str]:
        dropped = [relative_name(path, self._project.cwd) for path in self._unchecked.values() if is_file(path)]
        if not dropped:
            return []
        what = (
            f"{counted(len(dropped), 'known finding')} that this run did not check, in {listed(sorted(set(dropped)))}"
        )
        return [f"warning: dropped {what}; --update-baseline keeps such findings"]

    def _entry(self, finding: Finding, path: str, content: str | None, master: str | None) -> BaselineEntry:
        name = relative_name(path, self._root)
        return BaselineEntry(
            file=name,
            rule=finding.rule,
            fingerprint=fingerprint(name, finding.rule, finding.cause),
            count=finding.count,
            message=finding.message,
            content=content if content and content.isalnum() else "",  # a file that is not read has no true hash
            master=relative_name(master, self._root) if master else "",
        )


def _roots(folder: str, project: Project) -> tuple[str, str | None]:
    """Where the paths of a new baseline in that folder start, and how the baseline says so."""
    if not is_below(folder, project.root):
        return project.root, None
    root = folder if all(is_below(path, folder) for path in project.paths) else project.root
    return root, relative_name(root, folder)


def _looks_like_a_baseline(file: Path) -> bool:
    """One with a merge conflict does too."""
    with file.open("rb") as stream:
        head = stream.read(4096).replace(b"\0", b"")
    return b'"version"' in head and b'"findings"' in head and b'"summary"' not in head

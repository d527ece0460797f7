"""The baseline: a file of known findings, so that a check speaks only of new ones."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from ...schema.findings import Finding, Report, fingerprint
from ...schema.frozen import Frozen
from ...schema.settings import SettingsError
from ...schema.wording import counted
from ...writers.atomic import OutputError, atomic_write
from ..project.names import as_on_disk, is_below, path_from, relative_name
from ..project.project import Project
from ..project.settings_file import in_file

VERSION = 1


class BaselineEntry(Frozen):
    file: str
    rule: str
    fingerprint: str
    count: Annotated[int, Field(ge=1)]
    message: str = ""  # for whoever reviews the file


class _Stored(Frozen):
    version: Literal[1]
    root: str | None = None  # the folder that its paths start from, seen from the baseline's own
    findings: tuple[BaselineEntry, ...]


class Baseline:
    def __init__(self, file: str, project: Project) -> None:
        stored = _read(file)
        own_root = stored.root and os.path.normpath(os.path.join(os.path.dirname(file), stored.root))
        # The baseline of one checkout may be used for another.
        near = own_root and any(is_below(path, own_root) or is_below(own_root, path) for path in project.paths)
        self._root = own_root if own_root and near else project.root
        self._entries = {entry.fingerprint: entry for entry in stored.findings}
        self._met: set[str] = set()

    def known_count(self, path: str, finding: Finding) -> int:
        key = fingerprint(relative_name(path, self._root), finding.rule, finding.cause)
        self._met.add(key)
        return self._entries[key].count if key in self._entries else 0

    def fixed(self, was_looked_for: Callable[[str, str], bool]) -> list[str]:
        """Their fingerprints. Call this last. `was_looked_for` takes a path and a rule."""
        unmet = (entry for key, entry in self._entries.items() if key not in self._met)
        paths = {entry: path_from(entry.file, self._root) for entry in unmet}
        return [entry.fingerprint for entry, path in paths.items() if was_looked_for(path, entry.rule)]


def write_baseline(report: Report, file: Path, project: Project) -> list[str]:
    """Returns what to tell the user. There is a finding on each line, so that Git can merge them."""
    folder, root = os.path.dirname(as_on_disk(os.path.abspath(file))), project.root
    if file.is_file() and file.stat().st_size and not _looks_like_a_baseline(file):
        raise OutputError(f"{file} exists and is not a baseline; choose another name")
    head: dict[str, Any] = {"version": VERSION}
    if is_below(folder, root):
        root = folder if all(is_below(path, folder) for path in project.paths) else root
        head["root"] = relative_name(root, folder)
    entries = []
    for finding in report.findings:
        if not finding.is_bug:
            name = relative_name(path_from(finding.file, project.cwd), root)
            key = fingerprint(name, finding.rule, finding.cause)
            entries.append(
                BaselineEntry(
                    file=name, rule=finding.rule, fingerprint=key, count=finding.count, message=finding.message
                )
            )
    entries.sort(key=lambda entry: (entry.file, entry.rule, entry.fingerprint))
    lines = ",".join(f"\n{json.dumps(entry.model_dump())}" for entry in entries)
    with atomic_write(file) as out:
        out.write(f'{json.dumps(head)[:-1]}, "findings": [{lines}\n]}}\n')
    unchecked = [f"Error: {each.file}: {each.message}" for each in report.findings if each.is_bug]
    files = counted(report.summary.files, "file")
    return [f"Recorded {counted(len(entries), 'finding')} from {files} in {file}.", *unchecked]


def _looks_like_a_baseline(file: Path) -> bool:
    """One with a merge conflict does too, as writing it again is the remedy."""
    with file.open("rb") as stream:
        head = stream.read(4096).replace(b"\0", b"")
    return b'"version"' in head and b'"findings"' in head and b'"summary"' not in head


def _read(file: str) -> _Stored:
    def refused(complaint: str) -> SettingsError:
        return in_file(file, f"{complaint}; `scenelint check --write-baseline FILE` writes one")

    try:
        data = Path(file).read_bytes()
        content = json.loads(data)
    except OSError as error:
        raise refused(f"the baseline cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise in_file(file, "the baseline is neither UTF-8 nor UTF-16 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.doc.startswith(("//", "/*", "#"), error.pos):
            raise in_file(file, f"the baseline has a comment on line {error.lineno}, and JSON allows none") from None
        reason = "has a merge conflict" if b"<<<<<<<" in data else f"is not valid JSON: {error}"
        raise refused(f"the baseline {reason}") from None
    version = content.get("version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise in_file(file, f"the baseline is version {version}, and this scenelint reads up to {VERSION}; upgrade it")
    try:
        return _Stored.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise refused(
            f"this is not a baseline: at {'.'.join(map(str, first['loc'])) or 'the top'}: {first['msg']}"
        ) from None

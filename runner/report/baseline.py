"""The baseline: a file of known findings, so that a check speaks only of new ones."""

import json
import operator
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from ...schema.findings import Finding, fingerprint
from ...schema.frozen import Frozen
from ...schema.settings import SettingsError
from ..project.names import is_below, path_from, relative_name
from ..project.project import Project
from ..project.settings_file import in_file
from .moves import Hashes, Recorded, old_names

VERSION = 1


class BaselineEntry(Frozen):
    file: str
    rule: str
    fingerprint: str
    count: Annotated[int, Field(ge=1)]
    message: str = ""  # for whoever reviews the file
    content: str = Field(default="", exclude_if=operator.not_)  # a hash of the file, to know it again if it is moved
    master: str = Field(default="", exclude_if=operator.not_)  # of the database, for a rule that looks at several files


class _Stored(Frozen):
    version: Literal[1]
    root: str | None = None  # the folder that its paths start from, seen from the baseline's own
    findings: tuple[BaselineEntry, ...]


class Baseline:
    """Call `follow_moves` first, then `known_count` for every finding of the run, and then `unmet`."""

    def __init__(self, file: str, project: Project) -> None:
        stored = _read(file)
        own_root = stored.root and os.path.normpath(os.path.join(os.path.dirname(file), stored.root))
        # The baseline of one checkout may be used for another.
        near = own_root and any(is_below(path, own_root) or is_below(own_root, path) for path in project.paths)
        self.root = own_root if own_root and near else project.root
        self.stored_root = stored.root
        self._entries = {entry.fingerprint: entry for entry in stored.findings}
        self._met: set[str] = set()
        self._old_names: dict[str, list[str]] = {}  # by path

    def follow_moves(self, paths: Iterable[str], hashes_of: Hashes) -> None:
        """`paths` are those of the run's files."""
        recorded: Recorded = {}
        for entry in self._entries.values():
            if entry.content:
                recorded.setdefault(entry.content, {}).setdefault(entry.file, set()).add(entry.rule)
        if recorded:
            self._old_names = old_names(recorded, sorted(paths), self.root, hashes_of)

    def known_count(self, path: str, finding: Finding) -> int:
        names = [*self._old_names.get(path, ()), relative_name(path, self.root)]
        keys = [key for name in names if (key := fingerprint(name, finding.rule, finding.cause)) in self._entries]
        self._met.update(keys)
        return max((self._entries[key].count for key in keys), default=0)

    def unmet(self) -> dict[BaselineEntry, str]:
        """Each with the path that its file has now."""
        moved = {name: path for path, names in self._old_names.items() for name in names}
        entries = (entry for key, entry in self._entries.items() if key not in self._met)
        return {entry: moved.get(entry.file) or path_from(entry.file, self.root) for entry in entries}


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

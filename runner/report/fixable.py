"""What the project around a file means for its fixes. A cached result cannot know that."""

import os
from functools import cached_property

from ...loader.resolve.spelling import folded
from ...loader.resolve.storage import split
from ...schema.files import file_name_in
from ...schema.findings import Finding, Report
from ..project.discovery import files_below
from ..project.names import is_below, is_hidden, path_from, relative_name
from ..project.project import Project

MISSING_TEXTURE = "missing-texture"


class FixScope:
    def __init__(self, project: Project) -> None:
        self._project = project

    def why_not_edit(self, path: str) -> str | None:
        if split(path):
            return "the file is in an archive"
        real_path = os.path.realpath(path)
        tops = [top for top in self._tops if is_below(real_path, top)]
        if not tops:
            return "the file is outside the project; name it to have it fixed"
        if all(is_hidden(relative_name(real_path, top)) for top in tops):
            return "the file is in a hidden folder; name it to have it fixed"
        return None

    def files_named(self, finding: Finding) -> list[str]:
        """Those of the project that have the name of a missing texture, in any letter case."""
        return self._files_by_name.get(folded(file_name_in(finding.cause)), [])

    def marked(self, report: Report) -> Report:
        """Without the marks of the fixes that cannot be made."""
        findings = [
            finding.model_copy(update={"fix": None}) if finding.fix and not self._allows(finding) else finding
            for finding in report.findings
        ]
        return report.model_copy(update={"findings": tuple(findings)})

    def _allows(self, finding: Finding) -> bool:
        if self.why_not_edit(path_from(finding.file, self._project.cwd)):
            return False
        return finding.rule != MISSING_TEXTURE or len(self.files_named(finding)) == 1

    @cached_property
    def _tops(self) -> list[str]:
        project = self._project
        is_in_root = [is_below(path, project.root) and not os.path.islink(path) for path in project.paths]
        given = [path for path, inside in zip(project.paths, is_in_root, strict=True) if not inside]
        return [os.path.realpath(path) for path in (project.root, *given)]

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in files_below(self._project.root):
            files.setdefault(folded(os.path.basename(path)), []).append(path)
        return files

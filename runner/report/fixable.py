"""What the project around a file means for its fixes. A cached result cannot know that."""

import os
from functools import cache, cached_property
from pathlib import PurePath

from ...loader.kinds import SCENE_SUFFIXES
from ...loader.resolve.spelling import folded, spellings
from ...loader.resolve.storage import is_container, split
from ...schema.files import file_name_in
from ...schema.findings import Finding, Report
from ...schema.settings import DEFAULT_TEXT_ENCODING
from ..project.names import is_hidden, path_from, real_path_finder
from ..project.project import Project

BACKUP_FOLDER = ".scenelint_backup"
MISSING_TEXTURE = "missing-texture"


class FixScope:
    def __init__(self, project: Project) -> None:
        self._project, self._real_path = project, real_path_finder()
        self.why_not_edit = cache(self._why_not_edit)

    def files_named(self, finding: Finding) -> list[str]:
        """Those of the project that have the name of a missing texture, in any letter case."""
        names = {folded(name) for name in spellings(file_name_in(finding.cause))}
        paths = {path for name in names for path in self._files_by_name.get(name, ()) if os.path.isfile(path)}
        files: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: (os.path.islink(path), path)):  # a file stands for its links
            files.setdefault(self._real_path(path), path)
        return sorted(files.values())

    def links_to(self, real_path: str) -> list[str]:
        """The symbolic links to a scene. A runtime takes its paths from the folder of the one that it opens."""
        return self._links.get(real_path, [])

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

    def _why_not_edit(self, path: str) -> str | None:
        """A path in a model can lead anywhere, so only what the user meant is edited."""
        if split(path):
            return "the file is in an archive"
        step = self._real_path(path)
        if BACKUP_FOLDER in PurePath(step).parts:
            return "the file is a backup"
        is_in_hidden = False
        while step not in self._tops:
            step, name = os.path.split(step)
            if not name:
                return "the file is outside the project; name it to have it fixed"
            is_in_hidden |= is_hidden(name)
        return "the file is in a hidden folder; name it to have it fixed" if is_in_hidden else None

    @cached_property
    def _folders(self) -> list[str]:
        """The project. A root that is merely the folder above some scattered paths may be the whole disk."""
        project = self._project
        if project.is_known:
            return [project.root]
        return list(dict.fromkeys(path if is_container(path) else os.path.dirname(path) for path in project.paths))

    @cached_property
    def _tops(self) -> set[str]:
        return {*map(os.path.realpath, self._folders), *map(self._real_path, self._project.paths)}

    @cached_property
    def _files(self) -> list[str]:
        files: list[str] = []
        for top in self._folders:
            for folder, subfolders, names in os.walk(top):
                subfolders[:] = [name for name in subfolders if not is_hidden(name)]
                files += [os.path.join(folder, name) for name in names]
        return files

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        """Also by the name that its bytes spell in a model, since a folded cause no longer gives those bytes."""
        files: dict[str, list[str]] = {}
        for path in self._files:
            name = os.path.basename(path)
            for spelling in {name, os.fsencode(name).decode(DEFAULT_TEXT_ENCODING)}:
                files.setdefault(folded(spelling), []).append(path)
        return files

    @cached_property
    def _links(self) -> dict[str, list[str]]:
        links: dict[str, list[str]] = {}
        for path in self._files:
            if path.lower().endswith(SCENE_SUFFIXES) and os.path.islink(path):
                links.setdefault(self._real_path(path), []).append(path)
        return links

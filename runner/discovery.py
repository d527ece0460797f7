"""From the paths that a user gave to the files to check."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from ..loader import is_scene_file, leading_file
from .names import relative_name
from .project import Project


def find_inputs(project: Project, force_exclude: bool = False) -> list[str]:
    """In the order given. A folder gives the scenes below it; a named file is an input unless `force_exclude`."""
    inputs: list[str] = []
    for path in project.paths:
        if not os.path.lexists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        if os.path.isdir(path):
            wanted_anyway = not force_exclude and project.excludes(path, is_folder=True)
            inputs += scenes_below(path, None if wanted_anyway else project)
        elif not force_exclude or _a_folder_would_give(path, project):
            inputs.append(str(leading_file(Path(path))))
    return list(dict.fromkeys(inputs))


def scenes_below(top: str, project: Project | None = None) -> Iterator[str]:
    """With a project, less what its settings exclude."""

    def wanted(folder: str, names: list[str], is_folder: bool) -> list[str]:
        return [
            name
            for name in sorted(names)
            if not _is_hidden(name) and not (project and project.excludes(os.path.join(folder, name), is_folder))
        ]

    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=unlisted.append):
        subfolders[:] = wanted(folder, subfolders, True)
        here = Path(folder)
        files = (here / name for name in wanted(folder, names, False))
        yield from (str(leading_file(file)) for file in files if is_scene_file(file))
    # Passed on as inputs, so that they are reported as unreadable and not skipped in silence.
    yield from (error.filename for error in unlisted)


def _is_hidden(name: str) -> bool:
    """Hidden entries are tools' own: .git, .venv, and the ._name.flt that macOS leaves on shared drives."""
    return name.startswith(".") and name != ".."


def _a_folder_would_give(file: str, project: Project) -> bool:
    hidden = any(map(_is_hidden, relative_name(file, project.root).split("/")))
    return not hidden and not project.excludes(file) and is_scene_file(Path(file))

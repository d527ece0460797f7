"""From the paths that a user gave to the files to check."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...loader.kinds import is_scene_file, root_file
from ...loader.resolve.storage import exists, is_archive, is_container, member_path, members_of, names_in, split
from .names import is_hidden, relative_name
from .project import Project


def find_inputs(project: Project, force_exclude: bool = False) -> list[str]:
    """In the order given. A folder or an archive gives the scenes in it; a named file is an input unless forced out."""
    inputs: list[str] = []
    for path in project.paths:
        if not exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        is_left_out = project.excludes(path, is_container(path))
        if force_exclude and (is_left_out or is_hidden(relative_name(path, project.root))):
            continue
        if is_container(path):
            inputs += scenes_below(path, None if is_left_out else project)
        elif not force_exclude or is_scene_file(path):
            inputs.append(root_file(path))
    return list(dict.fromkeys(inputs))


def scenes_below(top: str, project: Project | None = None) -> Iterator[str]:
    """What could not be listed is among them, so that it is reported as unreadable and not skipped in silence."""
    unlisted: list[str] = []
    for file in files_below(top, project, unlisted):
        if is_scene_file(file):
            yield root_file(file)
    yield from unlisted


def scenes_beside(files: Iterable[str]) -> Iterator[str]:
    for folder in dict.fromkeys(map(os.path.dirname, files)):
        with suppress(OSError):
            paths = (os.path.join(folder, name) for name in sorted(names_in(folder)) if not is_hidden(name))
            yield from (root_file(path) for path in paths if is_scene_file(path))


def files_below(top: str, project: Project | None = None, unlisted: list[str] | None = None) -> Iterator[str]:
    """Those in archives too. With a project, less what its settings exclude."""
    failed = [] if unlisted is None else unlisted

    def is_wanted(folder: str, name: str, is_folder: bool = False) -> bool:
        return not is_hidden(name) and not (project and project.excludes(member_path(folder, name), is_folder))

    def members(archive: str) -> list[str]:
        try:
            return [each for each in members_of(archive) if is_wanted(archive, relative_name(each, archive))]
        except OSError:
            failed.append(archive)
            return []

    if split(top):
        yield from members(top)
        return
    for folder, subfolders, names in os.walk(top, onerror=lambda error: failed.append(error.filename)):
        subfolders[:] = [name for name in sorted(subfolders) if is_wanted(folder, name, is_folder=True)]
        for path in (os.path.join(folder, name) for name in sorted(names) if is_wanted(folder, name)):
            yield from members(path) if is_archive(path) else [path]

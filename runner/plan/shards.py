"""One machine's share of a run. All shards make the same plan, and deal its files out by a hash of their paths."""

import os
from collections.abc import Iterable

from ..project.digests import digest_of
from ..project.names import relative_name
from ..project.project import Project
from .jobs import Job


def share(jobs: list[Job], shard: tuple[int, int] | None, project: Project) -> list[Job]:
    """Those that fall to shard K of N. All the jobs of a file fall to the same one."""
    if shard is None:
        return jobs
    number, count = shard
    root = os.path.realpath(project.root)
    return [job for job in jobs if int(digest_of(relative_name(job.real_path, root)), 16) % count == number - 1]


def run_digest(project: Project, inputs: Iterable[str]) -> str:
    """The same for all shards of a run, in whichever checkout, and different for other files or other settings."""

    def name(path: str | None) -> str | None:
        return path and relative_name(path, project.cwd)

    paths = sorted(inputs)
    settings = []
    for config in dict.fromkeys([project.fallback, *map(project.config_of, paths)]):
        folders = [*config.settings.search_paths, *config.settings.remap.values()]
        searched = [name(config.path(folder)) for folder in folders]
        baseline = name(project.baseline_for(config))
        settings.append((config.digest, config.settings.exclude, searched, [*config.settings.remap], baseline))
    names = sorted(relative_name(path, project.cwd) for path in paths)
    return digest_of(names, project.excluded_by_flags, sorted(map(ascii, settings)))

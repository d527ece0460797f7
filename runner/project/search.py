"""Finding files with the search paths and prefixes of a project's settings."""

from functools import partial
from pathlib import Path

from ...loader.resolve.path_resolver import PathResolver, Search
from .mirror import MirroredProject, MirrorResolver
from .project import Project


def resolver_for(project: Project) -> PathResolver:
    search_in = partial(_search_in, project)  # no closure, as a pickled Scene takes it along
    if isinstance(project, MirroredProject):
        return MirrorResolver(search_in, project.mirror)
    return PathResolver(search_in)


def _search_in(project: Project, folder: Path) -> Search:
    config = project.config_in(str(folder))
    return Search(
        tuple(map(Path, config.settings.search_paths)),
        tuple((prefix, Path(path)) for prefix, path in config.settings.remap.items()),
        config.settings.text_encoding,
    )

"""scenelint: a linter and previewer for the textured scene databases of flight and driving simulators.

The names in `__all__` are the whole public interface. They import the rest only when they are used.
"""

import os
import warnings
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import PIL.Image

    from .runner.project.project import Project
    from .schema.faults import LoadError
    from .schema.findings import Finding, Report
    from .schema.scene import Scene
    from .schema.settings import Profile

__all__ = ["Finding", "LoadError", "Report", "Scene", "check", "load", "render"]

_HOMES = {"Finding": "findings", "Report": "findings", "LoadError": "faults", "Scene": "scene"}
_Path = str | os.PathLike[str]


def load(path: _Path, *, config: _Path | None = None, isolated: bool = False) -> "Scene":
    """Read one scene file.

    A damaged file gives as much as could be read. Raises LoadError if there is nothing to read.
    """
    from .runner.project.policy import loader_for

    return loader_for(_project([path], config, isolated)).load(Path(path))


def check(
    paths: _Path | Iterable[_Path],
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    max_locations: int | None = 20,
    config: _Path | None = None,
    isolated: bool = False,
    baseline: _Path | None = None,
    profile: "Profile | None" = None,
) -> "Report":
    """Check files and folders, and the files that they refer to, as `scenelint check --jobs 1 --no-cache` does.

    `select` and `ignore` name rules or families. `max_locations` caps each finding's `locations`; None or 0 lifts
    the cap. A file that cannot be read is a finding. Raises FileNotFoundError for a path that does not exist, and
    ValueError for an unknown rule, or for settings or a baseline that cannot be used.
    """
    from .runner.commands.check import Run

    if max_locations is not None and max_locations < 0:
        raise ValueError("max_locations cannot be negative")
    inputs = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Run(_project(inputs, config, isolated, select, ignore, profile, baseline), max_locations or None).check()


def render(
    scene: "_Path | Scene",
    *,
    highlight: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    config: _Path | None = None,
    isolated: bool = False,
    profile: "Profile | None" = None,
    **options: Any,
) -> "PIL.Image.Image":
    """Draw a file or a loaded scene, as `scenelint preview` does. The options are that command's flags.

    What could not be drawn is said through `warnings.warn`. Raises LoadError if there is nothing to read or the scene
    is past a limit, and ValueError for a wrong option.
    """
    from .raster.options import Options

    chosen = Options.of(**options)
    from .runner.commands import preview as runner

    loaded = load(scene, config=config, isolated=isolated) if isinstance(scene, str | os.PathLike) else scene
    project = _project([loaded.source.path], config, isolated, select, ignore, profile) if highlight else None
    picture = runner.render(loaded, chosen, project)
    for message in picture.warnings:
        warnings.warn(message, stacklevel=2)
    return picture.image


def _project(
    paths: Iterable[_Path],
    config: _Path | None,
    isolated: bool,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    profile: "Profile | None" = None,
    baseline: _Path | None = None,
) -> "Project":
    from .runner.project.project import Flags, Project

    select, ignore = ((names,) if isinstance(names, str) else tuple(names) for names in (select, ignore))
    config, baseline = (None if path is None else Path(path) for path in (config, baseline))
    return Project(map(Path, paths), Flags(config, isolated, select, ignore, baseline=baseline, profile=profile))


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".schema.{_HOMES[name]}", __name__), name)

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

    from .geometry.scene_graph import NodeView, SceneGraph
    from .runner.project.project import Flags
    from .schema.diff import Change, Diff
    from .schema.faults import LoadError
    from .schema.findings import Finding, Report
    from .schema.fix_report import FixReport
    from .schema.scene import Scene
    from .schema.settings import Profile

__all__ = [
    "Change",
    "Diff",
    "Finding",
    "FixReport",
    "LoadError",
    "NodeView",
    "Report",
    "Scene",
    "SceneGraph",
    "check",
    "diff",
    "fix",
    "load",
    "render",
]

_HOMES = {
    "Change": "schema.diff",
    "Diff": "schema.diff",
    "Finding": "schema.findings",
    "FixReport": "schema.fix_report",
    "LoadError": "schema.faults",
    "NodeView": "geometry.scene_graph",
    "Report": "schema.findings",
    "Scene": "schema.scene",
    "SceneGraph": "geometry.scene_graph",
}
_Path = str | os.PathLike[str]


def load(path: _Path, *, config: _Path | None = None, isolated: bool = False) -> "Scene":
    """Read one scene file.

    A damaged file gives as much as could be read. Raises LoadError if there is nothing to read.
    """
    from .runner.project.policy import loader_for
    from .runner.project.project import Project

    return loader_for(Project([Path(path)], _flags(config, isolated))).load(Path(path))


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
    allow_plugins: bool = False,
) -> "Report":
    """Check files and folders, and the files that they refer to, as `scenelint check --jobs 1 --no-cache` does.

    `select` and `ignore` name rules or families. `max_locations` caps each finding's `locations`; None or 0 lifts
    the cap. A file that cannot be read is a finding. Raises FileNotFoundError for a path that does not exist, and
    ValueError for an unknown rule, or for settings or a baseline that cannot be used.
    """
    from .runner.commands.check import Run
    from .runner.project.project import Project

    if max_locations is not None and max_locations < 0:
        raise ValueError("max_locations cannot be negative")
    inputs = [paths] if isinstance(paths, str | os.PathLike) else paths
    project = Project(map(Path, inputs), _flags(config, isolated, select, ignore, profile, baseline, allow_plugins))
    report = Run(project, max_locations or None).check()
    for message in project.standard_warnings:
        warnings.warn(message, stacklevel=2)
    return report


def fix(
    paths: _Path | Iterable[_Path],
    *,
    unsafe: bool = False,
    dry_run: bool = False,
    backup: bool = True,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    config: _Path | None = None,
    isolated: bool = False,
    baseline: _Path | None = None,
    profile: "Profile | None" = None,
    allow_plugins: bool = False,
) -> "FixReport":
    """Repair files in place, as `scenelint fix --jobs 1 --no-cache` does. It raises what `check` raises.

    The report has the findings that are left, with `fixes` and `not_fixed`.
    """
    from .runner.commands.check import Run
    from .runner.commands.fix import FixRun
    from .runner.project.project import Project

    inputs = [paths] if isinstance(paths, str | os.PathLike) else paths
    project = Project(map(Path, inputs), _flags(config, isolated, select, ignore, profile, baseline, allow_plugins))
    return FixRun(Run(project), unsafe=unsafe, dry_run=dry_run, backup=backup).fix()


def diff(
    old: _Path,
    new: _Path,
    *,
    tolerance: float = 0.0,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    config: _Path | None = None,
    isolated: bool = False,
    profile: "Profile | None" = None,
) -> "Diff":
    """Compare two files, folders or archives, as `scenelint diff --jobs 1` does.

    A file that is damaged or unreadable is in the result's `trouble`. Raises FileNotFoundError for a path that does
    not exist, and ValueError for a negative tolerance, an unknown rule, or settings that cannot be used.
    """
    from .runner.commands.diff import DiffRun

    flags = _flags(config, isolated, select, ignore, profile)
    return DiffRun(Path(old), Path(new), flags=flags, tolerance=tolerance).compare()


def render(
    scene: "_Path | Scene",
    *,
    highlight: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    config: _Path | None = None,
    isolated: bool = False,
    profile: "Profile | None" = None,
    extend_select: Iterable[str] = (),
    search_path: _Path | Iterable[_Path] = (),
    allow_plugins: bool = False,
    **options: Any,
) -> "PIL.Image.Image":
    """Draw a file or a loaded scene, as `scenelint preview` does. The options are that command's flags.

    What could not be drawn is said through `warnings.warn`. Raises LoadError if there is nothing to read or the scene
    is past a limit, and ValueError for a wrong option.
    """
    from dataclasses import replace

    from .raster.options import Options

    chosen = Options.of(**options)
    from .raster.picture import draw
    from .runner.commands.preview import Previewer
    from .runner.project.project import Project

    if isinstance(scene, str | os.PathLike) or highlight:
        searched = [search_path] if isinstance(search_path, str | os.PathLike) else search_path
        flags = replace(
            _flags(config, isolated, select, ignore, profile, None, allow_plugins),
            extend_select=_names(extend_select),
            search_paths=tuple(map(Path, searched)),
            no_baseline=True,
        )
        path, loaded = (Path(scene), None) if isinstance(scene, str | os.PathLike) else (scene.source.path, scene)
        picture = Previewer(Project([path], flags), highlight, loaded).render(chosen)
    else:
        picture = draw(scene, chosen)
    for message in picture.warnings:
        warnings.warn(message, stacklevel=2)
    return picture.image


def _flags(
    config: _Path | None,
    isolated: bool,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    profile: "Profile | None" = None,
    baseline: _Path | None = None,
    allow_plugins: bool = False,
) -> "Flags":
    from .runner.project.project import Flags

    config, baseline = (None if path is None else Path(path) for path in (config, baseline))
    rules = _names(select), _names(ignore)
    return Flags(config, isolated, *rules, baseline=baseline, profile=profile, allow_plugins=allow_plugins)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)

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

    from .schema.faults import LoadError
    from .schema.findings import Finding, Report
    from .schema.scene import Scene

__all__ = ["Finding", "LoadError", "Report", "Scene", "check", "load", "render"]

_HOMES = {"Finding": "findings", "Report": "findings", "LoadError": "faults", "Scene": "scene"}
_Path = str | os.PathLike[str]


def load(path: _Path) -> "Scene":
    """Read one OpenFlight or scene XML file.

    A damaged file gives as much as could be read. Raises LoadError if there is nothing to read.
    """
    from .loader import Loader

    return Loader().load(Path(path))


def check(
    paths: _Path | Iterable[_Path],
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    max_locations: int | None = 20,
) -> "Report":
    """Check files and folders, and the files that they refer to, as `scenelint check` does.

    `select` and `ignore` name rules or families. `max_locations` caps each finding's `locations`; None or 0 lifts
    the cap. A file that cannot be read is a finding. Raises FileNotFoundError for a path that does not exist, and
    ValueError for an unknown rule.
    """
    from .runner import check as runner

    if max_locations is not None and max_locations < 0:
        raise ValueError("max_locations cannot be negative")
    inputs = [paths] if isinstance(paths, str | os.PathLike) else paths
    return runner.check(map(Path, inputs), _names(select), _names(ignore), max_locations or None)


def render(
    scene: "_Path | Scene",
    *,
    highlight: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    **options: Any,
) -> "PIL.Image.Image":
    """Draw a file or a loaded scene, as `scenelint preview` does. The options are that command's flags.

    What could not be drawn is said through `warnings.warn`. Raises LoadError if there is nothing to read or the scene
    is past a limit, and ValueError for a wrong option.
    """
    from .raster.options import Options

    chosen = Options.of(**options)
    from .runner import preview as runner

    loaded = load(scene) if isinstance(scene, str | os.PathLike) else scene
    picture = runner.render(loaded, chosen, highlight, _names(select), _names(ignore))
    for message in picture.warnings:
        warnings.warn(message, stacklevel=2)
    return picture.image


def _names(rules: Iterable[str]) -> Iterable[str]:
    return [rules] if isinstance(rules, str) else rules


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".schema.{_HOMES[name]}", __name__), name)

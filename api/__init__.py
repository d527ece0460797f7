"""scenelint: a linter for the textured scene databases of flight and driving simulators.

The names in `__all__` are the whole public interface. They import the rest only when they are used.
"""

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .schema.faults import LoadError
    from .schema.findings import Finding, Report
    from .schema.scene import Scene

__all__ = ["Finding", "LoadError", "Report", "Scene", "check", "load"]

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
    select, ignore = ([names] if isinstance(names, str) else names for names in (select, ignore))
    return runner.check(map(Path, inputs), select, ignore, max_locations or None)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".schema.{_HOMES[name]}", __name__), name)

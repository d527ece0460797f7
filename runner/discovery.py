"""From the paths that a user gave to the files to check, and from a file to the name that it is shown by."""

import errno
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..loader import is_scene_file


def find_inputs(paths: Iterable[Path]) -> list[Path]:
    """Each file once, in the order given. A named file is always an input; a folder gives the scenes below it."""
    inputs: dict[str, Path] = {}
    for path in paths:
        if not os.path.lexists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        for file in _scenes_below(path) if path.is_dir() else [path]:
            inputs.setdefault(os.path.realpath(file), file)
    return list(inputs.values())


def _scenes_below(top: Path) -> Iterator[Path]:
    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=unlisted.append):
        # Hidden entries are tools' own: .git, .venv, and the ._name.flt that macOS leaves on shared drives.
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from filter(is_scene_file, (Path(folder, name) for name in sorted(names) if not name.startswith(".")))
    # Passed on as inputs, so that they are reported as unreadable and not skipped in silence.
    yield from (Path(error.filename) for error in unlisted)


def relative_name(path: Path) -> str:
    """From the working directory, with forward slashes."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def shown_name(path: Path, given: Path) -> str:
    """Relative, unless the file is outside the working directory and the input that led to it was `given` absolute."""
    name = relative_name(path)
    return Path(os.path.abspath(path)).as_posix() if given.is_absolute() and name.startswith("../") else name

"""Paths as reports and patterns spell them."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import PurePath

from ...loader.resolve.storage import member_path

_IGNORES_CASE = sys.platform in ("win32", "darwin")


def relative_name(path: str, folder: str) -> str:
    """With forward slashes. Both must be absolute and normalized."""
    if is_below(path, folder):
        path = path[len(folder) :].lstrip(os.sep) or os.curdir
    elif os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]:
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def path_from(name: str, folder: str) -> str:
    """The inverse of `relative_name`."""
    return os.path.normpath(os.path.join(folder, name))


def is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_hidden(name: str) -> bool:
    """Hidden entries are tools' own: .git, .venv, and the ._name.flt that macOS leaves on shared drives."""
    if not (name.startswith(".") or "/." in name):
        return False
    return any(step.startswith(".") and step not in (".", "..") for step in name.split("/"))


def real_path_finder() -> Callable[[str], str]:
    """`os.path.realpath` for one run, which resolves each folder only once."""
    if os.name == "nt":  # which also corrects the letter case of a file's name
        return cache(os.path.realpath)
    real_folder = cache(lambda folder: os.path.realpath(folder or os.sep).rstrip(os.sep))

    @cache
    def real_path(path: str) -> str:
        folder, _, name = path.rpartition(os.sep)
        return os.path.realpath(path) if os.path.islink(path) else f"{real_folder(folder)}{os.sep}{name}"

    return real_path


def as_on_disk(path: str) -> str:
    """An absolute path in the letter case that its folders have, which Windows and macOS let a user ignore."""
    if not _IGNORES_CASE:
        return path
    top, *names = PurePath(path).parts
    path = top.upper() if top[1:2] == ":" else top  # a drive
    for name in names:
        path = member_path(path, _spelt_in(path, name))
    return path


def _spelt_in(folder: str, name: str) -> str:
    with suppress(OSError, ValueError):
        if os.path.lexists(member_path(folder, name)):
            entries = _entries_of(folder, os.stat(folder).st_mtime_ns)
            spellings = entries.get(name.casefold(), [name])
            return name if name in spellings else spellings[0]
    return name


@lru_cache(maxsize=256)
def _entries_of(folder: str, _changed: int) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for entry in os.listdir(folder):
        entries.setdefault(entry.casefold(), []).append(entry)
    return entries


def absolute(given: str, cwd: str) -> str:
    """Links are kept, but for those before a `..` and those that lead to the working directory."""
    path = PurePath(cwd, given)
    if ".." in path.parts:
        after = len(path.parts) - path.parts[::-1].index("..")
        path = PurePath(os.path.realpath(PurePath(*path.parts[:after])), *path.parts[after:])
    path = PurePath(as_on_disk(str(path)))
    if not is_below(str(path), cwd):
        for folder in (path, *path.parents):
            if os.path.realpath(folder) == cwd:
                return str(cwd / path.relative_to(folder))
    return str(path)

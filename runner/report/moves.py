"""Knowing a file again by its content, after it was moved or renamed."""

from collections.abc import Callable, Iterable, Mapping

from ..project.names import as_on_disk, path_from, relative_name

Hashes = Callable[[Iterable[str]], Mapping[str, str | None]]  # gives those of at least these files


def old_names(recorded: dict[str, set[str]], paths: list[str], root: str, hashes_of: Hashes) -> dict[str, list[str]]:
    """By path, for the files that have moved. `recorded` has the names from `root` that each content had.

    A name passes to one file only, and only once it no longer holds that content. So a copy is a new file.
    """
    hashes = hashes_of(paths)
    present: dict[str, dict[str, str]] = {}  # by content, then by name
    for path in paths:
        if (content := hashes[path]) and content in recorded:
            present.setdefault(content, {})[relative_name(path, root)] = path
    found: dict[str, list[str]] = {}
    for content, files in present.items():
        newcomers = {name: path for name, path in files.items() if name not in recorded[content]}
        left = [name for name in sorted(recorded[content] - files.keys()) if not _holds(name, content, root, hashes_of)]
        for old in left:
            # An update may have recorded the new name and kept some entries under the old.
            new = next(iter(newcomers or files))
            newcomers.pop(new, None)
            found.setdefault(files[new], []).append(old)
    return found


def _holds(name: str, content: str, root: str, hashes_of: Hashes) -> bool:
    path = path_from(name, root)
    return "\0" not in path and hashes_of([path])[path] == content and as_on_disk(path) == path

"""Knowing a file again by its content, after it was moved or renamed."""

from collections.abc import Callable, Iterable, Mapping

from ..project.names import as_on_disk, path_from, relative_name

Hashes = Callable[[Iterable[str]], Mapping[str, str | None]]  # gives those of at least these files
Recorded = dict[str, dict[str, set[str]]]  # by content, then by a name that it had: the rules with findings


def old_names(recorded: Recorded, paths: list[str], root: str, hashes_of: Hashes) -> dict[str, list[str]]:
    """By path, for the files that have moved. The names start from `root`.

    A name passes to one file only, and only once it no longer holds that content. So a copy is a new file.
    """
    hashes = hashes_of(paths)
    present: dict[str, dict[str, str]] = {}  # by content, then by name
    for path in paths:
        if (content := hashes[path]) and content in recorded:
            present.setdefault(content, {})[relative_name(path, root)] = path
    found: dict[str, list[str]] = {}
    for content, files in present.items():
        known = recorded[content]
        rules = {name: set(known.get(name, ())) for name in files}
        newcomers = (name for name in files if name not in known)
        for old in sorted(known.keys() - files.keys()):
            if _holds(old, content, root, hashes_of):
                continue
            # An update may have recorded a new name and kept other rules under the old. A twin has the same rules.
            heirs = (name for name in files if rules[name].isdisjoint(known[old]))
            if new := next(newcomers, None) or next(heirs, None):
                rules[new] |= known[old]
                found.setdefault(files[new], []).append(old)
    return found


def _holds(name: str, content: str, root: str, hashes_of: Hashes) -> bool:
    path = path_from(name, root)
    return "\0" not in path and hashes_of([path])[path] == content and as_on_disk(path) == path

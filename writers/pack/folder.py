"""A pack as a folder.

It is written in full in a hidden work folder first. A new output then appears by one rename. In an existing one, which
may hold files of the user's or be a mount point, our files are exchanged one by one: the manifest leaves first and
arrives last. What the work folder then holds is enough to undo the exchange, in this run or the next.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from ...loader.resolve.spelling import folded
from ...schema.progress import Track
from ...schema.wording import listed
from ..atomic import OutputError, is_read_only
from .manifest import MANIFEST, WORK_FOLDER, Contents, Manifest, digest_of, digests_in, manifest_of, write_member

_NEW, _OLD, _LOCK = "new", "old", "lock"


def refuse_unless_ours(output: Path) -> None:
    if not os.path.lexists(output):
        return
    if not output.is_dir():
        raise OutputError(f"{output} exists and is not a folder; choose another name")
    with _as_output_error(output):
        is_empty = all(name == WORK_FOLDER for name in os.listdir(output))
        if not is_empty and _digests(output) is None and _digests(output / WORK_FOLDER / _NEW) is None:
            raise OutputError(f"{output} is not empty and is not a pack; choose another folder")


def write(output: Path, contents: Contents, track: Track) -> Manifest:
    is_new = not os.path.lexists(output)
    work = output.with_name(f".{output.name}{WORK_FOLDER}") if is_new else output / WORK_FOLDER
    with _as_output_error(output), _locked(work, output):
        try:
            _clear(work, output)  # after a run that was killed
            ours = {} if is_new else _replaceable(output, contents.members)
            manifest = _stage(work / _NEW, contents, track)
            if is_new:
                (work / _NEW).rename(output)
            else:
                _exchange(work, output, ours, manifest)
        finally:
            _clear(work, output)
    return manifest


@contextmanager
def _as_output_error(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {output}: {error.strerror or error}") from error


@contextmanager
def _locked(work: Path, output: Path) -> Iterator[None]:
    work.mkdir(parents=True, exist_ok=True)
    if any(map(_is_link, (work, work / _NEW, work / _OLD))):
        raise OutputError(f"{work} is not as scenelint leaves it; remove it")
    lock = FileLock(work / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise OutputError(f"another run is writing {output}") from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            (work / _LOCK).unlink(missing_ok=True)
            work.rmdir()


def _replaceable(output: Path, names: Iterable[str]) -> dict[str, str]:
    """The digests of the files that are still as they were packed. None of the others may be in the way."""
    refuse_unless_ours(output)
    digests = _digests(output) or {}
    present = [name for name in _entries(output) if name != MANIFEST]
    ours = {name: digests[name] for name in present if name in digests and _holds(output / name, digests[name])}
    files = {PurePosixPath(folded(name)) for name in names}
    folders = {folder for file in files for folder in file.parents}
    in_the_way = []
    for name in sorted(set(present).difference(ours)):
        path = PurePosixPath(folded(name))
        if path in folders or not files.isdisjoint([path, *path.parents]):
            in_the_way.append(name)
    if in_the_way:
        what = "files that were added or changed since it was packed, and would be lost"
        raise OutputError(f"{output} has {what}: {listed(in_the_way)}")
    return ours


def _stage(folder: Path, contents: Contents, track: Track) -> Manifest:
    files = []
    for name, member in track(iter(contents.members.items()), len(contents.members)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as out:
            files.append(write_member(name, member, out))
    manifest = manifest_of(contents, files)
    (folder / MANIFEST).write_bytes(manifest.to_bytes())
    return manifest


def _exchange(work: Path, output: Path, old: dict[str, str], manifest: Manifest) -> None:
    new = {file.path: file.sha256 for file in manifest.files}
    leaving = [name for name in old if old[name] != new.get(name)]
    arriving = [name for name in new if new[name] != old.get(name)]
    if (output / MANIFEST).exists():
        leaving.insert(0, MANIFEST)
    if read_only := [name for name in leaving if is_read_only(output / name)]:
        raise OutputError(f"{output} has read-only files; check them out, or make them writable: {listed(read_only)}")
    _move(leaving, output, work / _OLD)
    _move([*arriving, MANIFEST], work / _NEW, output)


def _clear(work: Path, output: Path) -> None:
    """Undoes an exchange that was not finished, and empties the work folder."""
    new, old = work / _NEW, work / _OLD
    if work.parent == output and (digests := _digests(new)) is not None:
        arrived = [name for name in _entries(output) if name in digests and not os.path.lexists(new / name)]
        _move([name for name in arrived if _holds(output / name, digests[name])], output, new)
        _move(sorted(_entries(old), key=lambda name: name == MANIFEST), old, output)
    (new / MANIFEST).unlink(missing_ok=True)  # first, or files that are merely deleted would seem to have arrived
    for folder in (new, old):
        if folder.exists():
            shutil.rmtree(folder)


def _move(names: list[str], source: Path, target: Path) -> None:
    """It replaces nothing, and removes the folders that it empties."""
    for name in names:
        if os.path.lexists(target / name):
            raise OutputError(f"{target / name} is in the way; move it, and pack again")
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).rename(target / name)
        with suppress(OSError):
            for folder in PurePosixPath(name).parents[:-1]:
                (source / folder).rmdir()


def _entries(folder: Path, prefix: str = "") -> Iterator[str]:
    """The files and links below it. Only these are ever moved, whatever names a manifest has."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if _is_link(path) or not path.is_dir():
            yield prefix + path.name
        elif prefix or path.name != WORK_FOLDER:
            yield from _entries(path, f"{prefix}{path.name}/")


def _is_link(path: Path) -> bool:
    """Or a junction, which `islink` does not see."""
    return path.is_symlink() or (path.is_dir() and path.resolve() != path.parent.resolve() / path.name)


def _digests(folder: Path) -> dict[str, str] | None:
    manifest = folder / MANIFEST
    return digests_in(manifest.read_bytes()) if manifest.is_file() else None


def _holds(path: Path, digest: str) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return digest_of(file) == digest

"""A pack as a ZIP archive, whose bytes depend only on its files."""

import os
import stat
import zipfile
from pathlib import Path

from ...loader.resolve.storage import size_of
from ...schema.progress import Track
from ...schema.wording import listed
from ..atomic import OutputError, atomic_write_bytes, is_read_only
from .manifest import MANIFEST, Contents, Manifest, digest_of, digests_in, manifest_of, write_member

_UNIX = 3


def refuse_unless_ours(output: Path) -> None:
    """An archive is replaced whole, so all that is in it must be as it was packed."""
    if not os.path.lexists(output):
        return
    try:
        others = _not_ours(output) if output.is_file() else None
    except OSError as error:
        raise OutputError(f"cannot read {output}: {error.strerror or error}") from error
    except Exception:  # zipfile has an error of another kind for each sort of damage
        others = None
    if others is None:
        raise OutputError(f"{output} exists and is not a pack; choose another name")
    if others:
        raise OutputError(f"{output} has files that were added or changed since it was packed: {listed(others)}")
    if is_read_only(output):
        raise OutputError(f"{output} is read-only; check it out, or make it writable")


def _not_ours(output: Path) -> list[str] | None:
    with zipfile.ZipFile(output) as archive:
        digests = digests_in(archive.read(MANIFEST))
        if digests is None:
            return None
        others = []
        for member in archive.infolist():
            if member.filename != MANIFEST and not member.is_dir():
                with archive.open(member) as file:
                    if digest_of(file) != digests.get(member.filename):
                        others.append(member.filename)
        return others


def write(output: Path, contents: Contents, track: Track) -> Manifest:
    files = []
    with atomic_write_bytes(output) as out, zipfile.ZipFile(out, "w") as archive:
        for name, member in track(iter(contents.members.items()), len(contents.members)):
            with archive.open(_entry(name, size_of(member.source) or 0), "w") as stream:
                files.append(write_member(name, member, stream))
        manifest = manifest_of(contents, files)
        archive.writestr(_entry(MANIFEST), manifest.to_bytes())
    return manifest


def _entry(name: str, size: int = 0) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, the format's first year
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
    entry.file_size = size  # which tells zipfile whether it needs ZIP64
    return entry

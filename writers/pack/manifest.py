"""What a pack is to hold, and the manifest that says what it does hold. docs/pack.md describes that."""

import hashlib
from collections.abc import Iterator
from typing import IO, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from ...loader.resolve.dependencies import Stamp, stamp_of
from ...loader.resolve.storage import open_file
from ..atomic import OutputError
from ..patch.edits import Edit, apply_edits

MANIFEST = "scenelint-manifest.json"
WORK_FOLDER = ".scenelint-pack"
_CHUNK_BYTES = 2**20


class Member(NamedTuple):
    source: str
    stamp: Stamp | None  # from before it was first read
    edits: tuple[Edit, ...]


class Contents(NamedTuple):
    scenes: list[str]  # those that no other refers to
    members: dict[str, Member]  # by name


class PackedFile(BaseModel):
    path: str
    size: int
    sha256: str


class Manifest(BaseModel):
    """It holds no date and no path of the sources, so the same files give the same manifest anywhere."""

    generator: Literal["scenelint pack"]
    version: Literal[1]
    scenes: list[str]
    files: list[PackedFile]

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2).encode() + b"\n"


def manifest_of(contents: Contents, files: list[PackedFile]) -> Manifest:
    return Manifest(generator="scenelint pack", version=1, scenes=contents.scenes, files=files)


def digests_in(manifest: bytes) -> dict[str, str] | None:
    """By name. None if these bytes are no manifest of ours."""
    try:
        return {file.path: file.sha256 for file in Manifest.model_validate_json(manifest).files}
    except ValidationError:
        return None


def digest_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(_CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def write_member(name: str, member: Member, out: IO[bytes]) -> PackedFile:
    digest, size = hashlib.sha256(), 0
    for chunk in _chunks(member):
        out.write(chunk)
        digest.update(chunk)
        size += len(chunk)
    return PackedFile(path=name, size=size, sha256=digest.hexdigest())


def _chunks(member: Member) -> Iterator[bytes]:
    try:
        with open_file(member.source) as file:
            while chunk := file.read(-1 if member.edits else _CHUNK_BYTES):
                _require_unchanged(member)
                yield apply_edits(chunk, member.edits) if member.edits else chunk
    except OSError as error:
        raise OutputError(f"cannot read {member.source}: {error.strerror}") from error
    _require_unchanged(member)


def _require_unchanged(member: Member) -> None:
    if stamp_of(member.source) != member.stamp:
        raise OutputError(f"{member.source} changed while it was being packed; try again")

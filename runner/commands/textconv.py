"""The `textconv` command: a model, a texture or an `.attr` file as text for Git to compare.

Git hands over a temporary copy, so the text depends on no other file. It stops at a failure, so nothing here fails.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from blake3 import blake3

from ...compare.images import attr_change
from ...compare.text_form import field_lines, scene_lines
from ...loader.context import Context
from ...loader.diff_loading import load_with_details
from ...loader.images.attr import ATTR_BYTES, parse_attributes
from ...loader.images.reader import describe_image
from ...loader.kinds import IMAGE_SUFFIXES
from ...loader.loading import Loader
from ...loader.resolve.path_resolver import NullResolver
from ...loader.resolve.storage import overlaid
from ...reports.plain import inert
from ...schema import limits
from ...schema.faults import LoadError
from ...schema.images import Image, TextureAttributes
from ...schema.settings import DEFAULT_TEXT_ENCODING, SettingsError
from ..diff.git import GitError, Repository, lfs_id
from ..project.project import Flags, Project


def text_form(path: Path) -> str:
    """Raises OSError only if the file cannot be read at all."""
    path = path.absolute()
    with path.open("rb") as file:
        head = file.read(1024)
    content = lfs_id(head)
    stored = _in_lfs_store(content) if content else None
    if content and not stored:
        return f"Git LFS pointer\n  - content: {content}, which is not in the local store\n"
    with overlaid({str(path): Path(stored).read_bytes()} if stored else {}):
        try:
            lines = list(_lines(path, Path(stored or path)))
        except LoadError as error:
            lines = _unreadable(Path(stored or path), error.faults[0].message)
        except Exception as error:
            if os.environ.get("SCENELINT_DEBUG") and not isinstance(error, OSError):
                raise
            lines = _unreadable(Path(stored or path), getattr(error, "strerror", None) or type(error).__name__)
    return "".join(f"{inert(line)}\n" for line in lines)


def _in_lfs_store(content: str) -> str | None:
    with suppress(GitError), Repository(os.getcwd()) as repository:
        return repository.lfs_content(content)
    return None


def _lines(path: Path, content: Path) -> Iterator[str]:
    """`path` has the name, and `content` the bytes."""
    suffix = path.suffix.lower()
    if suffix == ".attr":
        data = content.read_bytes()
        change = attr_change((TextureAttributes(), b""), (parse_attributes(data[:ATTR_BYTES]), data))
        yield "texture attributes"
        yield from field_lines({name.replace("_", " "): value for name, value in change.new.items()} if change else {})
    elif suffix in IMAGE_SUFFIXES:
        yield from _image_lines(Image(id="", **describe_image(path, NullResolver())), content)
    elif suffix == ".stf":
        yield from _unreadable(content, "a transmittal is in several files; use `scenelint diff --git`")
    else:
        scene, details = load_with_details(Loader(), Context.without_files(path, _text_encoding()))
        if scene.losses or not scene.source.complete:
            yield from _unreadable(content, scene.losses[0].message if scene.losses else "it stops short")
        yield from scene_lines(scene, details)


def _image_lines(image: Image, content: Path) -> Iterator[str]:
    header = image.header
    if not (header and image.pixels) or header.width * header.height > limits.DECODED_PIXELS:
        yield from _unreadable(content, (image.problem and image.problem.reason) or "its pixels cannot be decoded")
        return
    yield f"{header.format} image"
    yield from field_lines({"size": f"{header.width} x {header.height}", "channels": header.channels})
    yield from field_lines({"pixels": blake3(image.pixels.read().tobytes()).hexdigest(4)})
    if header.format == "DDS":  # which may have mipmaps or the faces of a cube too
        yield from field_lines({"bytes": _digest(content)})


def _unreadable(content: Path, why: str) -> list[str]:
    """With a digest, or two damaged versions would look the same."""
    return [f"not read in full: {why}", *field_lines({"size": content.stat().st_size, "bytes": _digest(content)})]


def _digest(path: Path) -> str:
    return blake3().update_mmap(path).hexdigest(4)


def _text_encoding() -> str:
    """That of the working directory, which is the top of the working tree: a copy lies under no settings."""
    with suppress(SettingsError):
        return Project([], Flags()).fallback.settings.text_encoding
    return DEFAULT_TEXT_ENCODING

"""Comparing the files that scenes refer to but that are not scenes: textures, their `.attr` files, and others."""

from collections.abc import Iterator
from pathlib import Path

from ...compare.images import attr_change, pixel_change
from ...loader.images.attr import SHORTEST_ATTR
from ...loader.images.reader import describe_image
from ...loader.resolve.storage import is_lfs_pointer, open_file
from ...schema import diff, limits
from ...schema.base import Array
from ...schema.diff import Change, Trouble
from ...schema.images import Image, TextureAttributes
from ..plan.jobs import Job, Problem
from .sides import Side

_ATTR_BYTES = 2**24  # far more than any list of control points takes
_WITH_MORE = ("DDS",)  # mipmaps or the faces of a cube, beyond the picture that is decoded


class _UnreadableError(Exception):
    pass


def texture_changes(old: Side, new: Side, before: Path | None, after: Path | None) -> Iterator[Change | Trouble]:
    """Equal bytes are no change, whatever they hold: `check` is what judges a texture."""
    if not (before and after):
        if before:
            yield Change(
                kind="image",
                file=old.name(before),
                breaking=True,
                message="the texture was removed, and a scene still names it",
                paths=(before, None),
            )
        elif after:
            yield Change(
                kind="image",
                file=new.name(after),
                message="the texture was added, where it was missing",
                paths=(None, after),
            )
        return
    (old_hash, old_attr), (new_hash, new_attr) = old.image_hashes(before), new.image_hashes(after)
    if (old_hash, old_attr) == (new_hash, new_attr):
        return
    sides = _Texture("old", old, before), _Texture("new", new, after)
    for compare, suffix, differs in ((_pixels, "", old_hash != new_hash), (_attributes, ".attr", old_attr != new_attr)):
        try:
            if differs and (change := compare(*sides)):
                yield change.model_copy(update={"file": new.name(after) + suffix, "paths": (before, after)})
        except _UnreadableError as error:
            yield error.args[0]


class _Texture:
    def __init__(self, which: diff.Side, side: Side, path: Path) -> None:
        self._which, self._name = which, side.name(path)
        self.image, self.attr = Image(id="", **describe_image(path, side.resolver)), side.resolver.attr_of(path)

    def _unreadable(self, why: str, suffix: str = "") -> _UnreadableError:
        return _UnreadableError(Trouble(side=self._which, file=self._name + suffix, message=why))

    def pixels(self) -> Array | None:
        """None for a file that may be sound, but is in an unknown format or is too large to decode."""
        image = self.image
        if image.problem and image.problem.kind == "lfs-pointer":
            raise self._unreadable("the file is a Git LFS pointer, not the image itself")
        if image.problem and image.problem.kind != "unknown-format":
            raise self._unreadable(f"the image cannot be read: {image.problem.reason}")
        if not (image.pixels and image.header) or image.header.width * image.header.height > limits.DECODED_PIXELS:
            return None
        try:
            return image.pixels.read()
        except OSError as error:
            raise self._unreadable(f"the image cannot be decoded: {error.strerror or error}") from error

    def attributes(self) -> tuple[TextureAttributes, bytes] | None:
        if self.attr is None:
            return None
        if self.image.attributes is None:
            raise self._unreadable(f"the file cannot be read: {self.image.attr_error}", ".attr")
        with open_file(self.attr) as file:
            data = file.read(_ATTR_BYTES)
        if is_lfs_pointer(data):
            raise self._unreadable("the file is a Git LFS pointer, not the settings themselves", ".attr")
        if len(data) < SHORTEST_ATTR:
            raise self._unreadable("the file has too few bytes to hold its settings", ".attr")
        return self.image.attributes, data


def _pixels(old: _Texture, new: _Texture) -> Change | None:
    before, after = old.pixels(), new.pixels()
    if before is None or after is None:
        return Change(kind="image", message="the file changed; its pixels cannot be decoded here")
    change = pixel_change(before, after)
    if not change and any(image.header and image.header.format in _WITH_MORE for image in (old.image, new.image)):
        return Change(kind="image", message="the first picture is the same, but the rest of the file changed")
    return change


def _attributes(old: _Texture, new: _Texture) -> Change | None:
    before, after = old.attributes(), new.attributes()
    if before and after:
        return attr_change(before, after)
    message = "the .attr file was added" if after else "the .attr file was removed, so runtimes use their defaults"
    return Change(kind="image-attributes", old=bool(before), new=bool(after), message=message)


def other_file_changes(old: Side, new: Side, before: Job, after: Job) -> Iterator[Change]:
    """Shaders' programs and externals in other programs' formats are compared as bytes."""
    hrefs = [*new.scheduler.scan([after.path])[after.path].shaders, *_foreign(before), *_foreign(after)]
    for href in (href for href in dict.fromkeys(hrefs) if href in before.found and href in after.found):
        was, now = before.found[href].path, after.found[href].path
        if was and not now:
            message = "the file was removed, and a scene still names it"
            yield Change(kind="file-removed", file=old.name(was), breaking=True, message=message)
        elif now and not was:
            yield Change(kind="file-added", file=new.name(now), message="the file was added, where it was missing")
        elif now and old.hash(was) != new.hash(now):
            yield Change(
                kind="file-changed", file=new.name(now), message="the file changed; only its bytes are compared"
            )


def _foreign(job: Job) -> Iterator[str]:
    for (href, _), (target, _, _) in job.references.items():
        if isinstance(target, Problem) and target.rule == "unknown-external-format":
            yield href

"""Image files that load, but not well."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..schema.faults import Fault, LoadError
from ..schema.fixes import Fix, NoFix, SetAttributesSize, SwapAttributes
from ..schema.images import WRONG_BYTE_ORDER, EncodedPixels, Image, ImageHeader, StoredPixels
from ..schema.wording import in_bytes, listed
from .engine.context import RuleContext
from .engine.registry import rule

_SUFFIXES = {
    "SGI": (".rgb", ".rgba", ".int", ".inta", ".bw", ".sgi"),
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif", ".mpo"),
    "JPEG 2000": (".jp2", ".j2k", ".jpc", ".jpx", ".jpf", ".j2c"),
    "TIFF": (".tif", ".tiff"),
    "BMP": (".bmp",),
    "GIF": (".gif",),
    "DDS": (".dds",),
    "TGA": (".tga",),
    "PPM": (".ppm", ".pgm", ".pbm", ".pnm", ".pfm"),
}
_FORMAT_NAMES = {"MPO": "JPEG", "JPEG2000": "JPEG 2000"}  # a camera's MPO is a JPEG with further pictures after it
_UNREAD_SUFFIXES = (
    ".ktx",
    ".ktx2",
    ".pvr",
    ".astc",
    ".basis",
    ".webp",
    ".avif",
    ".exr",
    ".hdr",
    ".pic",
    ".pcx",
    ".psd",
)
_TELLING_SUFFIXES = frozenset(_UNREAD_SUFFIXES).union(*_SUFFIXES.values())


def _name(image: Image) -> str:
    return image.file.href if image.file else f'"{image.id}"'


def _key(image: Image) -> str:
    """An image as causes spell it. Messages are free to spell it otherwise."""
    return image.file.href if image.file else f'"{image.id}"'


def _fault(context: RuleContext, image: Image, detail: str, help: str, fix: Fix | NoFix | None = None) -> Fault:
    message = f"{context.scene.source.format.image} {_name(image)} {detail}"
    return Fault(cause=_key(image), message=message, help=help, places=(context.image_place(image),), fix=fix)


def _drawn_images(context: RuleContext) -> Iterator[tuple[Image, ImageHeader]]:
    """Grids of heights or material codes are not drawn as they are, so they may have any size."""
    return ((image, image.header) for image in context.used_images if image.header and image.signature != "data")


def _sides(image: Image, header: ImageHeader) -> tuple[int, int]:
    """Of one slice, if it has several."""
    return header.width, header.height // max(image.depth, 1)


@rule("error", family="images")
def cut_off_image(context: RuleContext) -> Iterator[Fault]:
    """A texture that is in use ends before its pixels do.

    A copy or a download was interrupted, or a disk was full. A runtime rejects the file, or draws the missing part
    black or as noise. It is told from the header, tables and last bytes of SGI, PNG, JPEG, DDS, BMP, TGA and TIFF
    files, with every mipmap, side, slice and array element of a DDS file. The pixels are not decoded, so a run-length
    TGA is caught only if very little of it is left. `corrupt-image` finds the rest.

    Copy or save the image again.
    """
    for image in context.used_images:
        if image.problem and image.problem.kind == "cut-off":
            yield _fault(context, image, f"is cut off: {image.problem.reason}", "copy or save the image again")


@rule("error", family="images", profile="strict")
def corrupt_image(context: RuleContext) -> Iterator[Fault]:
    """A texture that is in use has pixels that are corrupt or missing.

    Its header is sound, but a checksum fails, or its compressed data breaks off or makes no sense. A runtime draws the
    faces untextured, or with grey or noisy patches. All of each image is decoded, with the pages of a TIFF or GIF file,
    and every mipmap of an embedded image must be whole. Damage that leaves valid data cannot be seen: any bytes are
    valid in an uncompressed or DDS image, and JPEG has no checksum. An image that is too large to decode is reported as
    `limit-exceeded`. For a TIFF file, the decoder may also print a line about `tempfile.tif` on standard error.

    Copy the image again, or save it again from its source.
    """
    unchecked = []
    for image in context.used_images:
        problem = context.verify_pixels(image.pixels) if isinstance(image.pixels, EncodedPixels) else image.problem
        if problem and problem.kind == "corrupt":
            yield _fault(context, image, f"cannot be decoded: {problem.reason}", "copy or save the image again")
        elif problem and problem.kind == "unchecked":
            help = "scale it down, cut it into tiles, or ignore corrupt-image for this file"
            fault = _fault(context, image, f"was not checked: {problem.reason}", help)
            unchecked.append(fault.model_copy(update={"rule": "limit-exceeded"}))
    if unchecked:
        raise LoadError(*unchecked)


def _format(image: Image) -> str | None:
    format = image.header.format if image.header else image.problem and image.problem.format
    return _FORMAT_NAMES.get(format, format) if format else None


@rule("warning", family="images")
def misnamed_image(context: RuleContext) -> Iterator[Fault]:
    """The suffix of a texture names another format than the file holds.

    The file was renamed and not converted. Viewers and editors go by its content and show it, but OpenSceneGraph and
    most other runtimes choose the decoder by the suffix, fail, and draw the faces untextured.

    Convert the image to the format that its suffix names, or correct the suffix here and on disk.
    """
    for image in context.used_images:
        format = _format(image)
        if not (image.file and image.file.path and format in _SUFFIXES):
            continue
        suffix = image.file.path.suffix.lower()
        if suffix in _TELLING_SUFFIXES and suffix not in _SUFFIXES[format]:
            help = f"convert it, or change its suffix to {_SUFFIXES[format][0]}"
            yield _fault(context, image, f"is in {format} format, which {suffix} does not stand for", help)


@rule("warning", family="images")
def oversized_image(context: RuleContext, *, pixels: float = 8192) -> Iterator[Fault]:
    """A texture is wider or higher than `pixels`.

    Past the limit of the graphics card, a runtime scales the image down while it loads, or draws nothing. Even within
    it, so large an image stalls the frame in which it is paged in.

    Scale it down or cut it into tiles, or set `pixels` to what your image generator takes.
    """
    for image, header in _drawn_images(context):
        width, height = _sides(image, header)
        if max(width, height) > pixels:
            detail = f"is {width} x {height} pixels; the most for a side is {pixels:g}"
            yield _fault(context, image, detail, "scale it down, or cut it into tiles")


@rule("warning", family="images", profile="strict")
def non_power_of_two_image(context: RuleContext) -> Iterator[Fault]:
    """The width or height of a texture is not a power of two.

    Present-day graphics cards draw it well. Older image generators refuse it, and OpenSceneGraph by default resamples
    it while loading, which takes time and blurs it.

    Resize it so that each side is a power of two, such as 512 x 256.
    """
    for image, header in _drawn_images(context):
        width, height = _sides(image, header)
        if width.bit_count() > 1 or height.bit_count() > 1:
            yield _fault(context, image, f"is {width} x {height} pixels", "make each side a power of two")


def _digest(image: Image) -> bytes | None:
    with suppress(OSError):
        if isinstance(image.pixels, StoredPixels):
            return image.pixels.digest()
        if image.pixels:  # embedded, so there is no file to compare
            return hashlib.sha256(image.pixels.read().tobytes()).digest()
    return None


def _identical(images: Iterable[Image]) -> list[list[Image]]:
    """The groups of two or more that have the same bytes."""
    by_digest: dict[bytes, list[Image]] = {}
    for image in images:
        digest = _digest(image)
        if digest:
            by_digest.setdefault(digest, []).append(image)
    return [same for same in by_digest.values() if len(same) > 1]


@rule("note", family="images", profile="strict")
def duplicate_image(context: RuleContext) -> Iterator[Fault]:
    """One scene uses identical images under two names.

    A runtime loads each name, so the copy takes texture memory, and its faces cannot be drawn in one batch with the
    others. Files are compared byte by byte. Copies that differ in their `.attr` settings, anchor or domain are there
    for a reason, and are not reported.

    Use one of the images throughout, and delete the others.
    """
    # Only images that agree in their header and use are worth reading. Two entries for one file count as one.
    alike: dict[object, dict[object, Image]] = {}
    for image, header in _drawn_images(context):
        anchor = image.anchor.locations if image.anchor else None
        use = image.attributes, anchor, image.domain, image.signature, image.depth
        source = image.pixels if image.file else image.id
        alike.setdefault((header, use), {}).setdefault(source, image)
    for candidates in alike.values():
        if len(candidates) < 2:
            continue
        for same in _identical(candidates.values()):
            first, *copies = sorted(same, key=_key)
            names = listed([_name(image) for image in (first, *copies)])
            wasted = in_bytes(sum(copy.header.memory for copy in copies if copy.header))
            yield Fault(
                cause=_key(first),
                message=f"{names} are the same image, which wastes {wasted}",
                help=f"use {_name(first)} throughout",
                places=tuple(map(context.image_place, copies)),
            )


@rule("warning", family="images", fix="safe")
def invalid_attr_file(context: RuleContext) -> Iterator[Fault]:
    """The `.attr` file of a texture cannot be read, is cut off, or has a setting that does not exist.

    Runtimes put defaults of their own in its place, so a texture that should be clamped may repeat, and the model looks
    different from one simulator to the next. Some converters write the filters, wraps and environment mode in the wrong
    byte order.

    Set the texture's attributes in the editor, and save them again. If the file cannot be read, copy it again.

    The fix reverses the bytes of the settings that are in the wrong order, if nothing else is wrong.
    """
    for image in context.used_images:
        if image.attr_error:
            detail = f"has an .attr file that cannot be read: {image.attr_error}"
            yield _fault(context, image, detail, "copy the .attr file again, and check that you may read it")
        if image.attributes and image.attributes.flaws:
            detail = f"has an .attr file with {listed(image.attributes.flaws, most=3)}"
            fix: Fix | NoFix = NoFix(reason="the .attr file has more wrong with it than its byte order")
            if image.attributes.flaws == (WRONG_BYTE_ORDER,):
                size = (image.header.width, image.header.height) if image.header else None
                fix = SwapAttributes(file=image.attr_path, image_size=size)
            yield _fault(context, image, detail, "save the texture's attributes again from the editor", fix)


@rule("warning", family="images", profile="strict", fix="safe")
def attr_size_mismatch(context: RuleContext) -> Iterator[Fault]:
    """The `.attr` file of a texture states another size than the image has.

    The image was resized or replaced outside the editor. Most runtimes take the size from the image, but subtextures
    and geospecific control points are counted in texels, and now lie in the wrong place. A size of 0 is taken as unset.

    Open the texture in the editor, and save its attributes again.

    The fix writes the image's size, unless the file has subtextures or control points.
    """
    for image, header in _drawn_images(context):
        attributes = image.attributes
        if not attributes or attributes.flaws:
            continue
        stated = attributes.width, attributes.height
        if any(stated) and stated != (header.width, header.height):
            detail = f"is {header.width} x {header.height} pixels, but its .attr file says {stated[0]} x {stated[1]}"
            path = image.file.path if image.file else None
            fix = SetAttributesSize(file=image.attr_path, image=path, image_size=(header.width, header.height))
            yield _fault(context, image, detail, "save the texture's attributes again from the editor", fix)

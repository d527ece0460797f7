"""The pictures of a comparison: each changed scene before and after, and each changed texture."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from ...loader.images.reader import describe_image
from ...loader.resolve.path_resolver import NullResolver
from ...raster.change_views import ChangedScene, change_views
from ...raster.encoding import as_jpeg, as_png, picture_of
from ...reports.diff.html import Pictures, Texture, TexturePair, View
from ...schema import limits
from ...schema.base import Array
from ...schema.diff import Change, Diff, Side
from ...schema.scene import Scene
from ..report.pictures import why_not_drawn

Load = Callable[[str, Side], Scene | None]

_QUALITY = 85
_LONGEST_SIDE = 512  # of a texture's picture
_OF_OTHER_FILES = ("image", "image-attributes", "file-changed")
_UNSEEN = ("comment", "node-renamed", "file-renamed", "attributes")  # they make no difference to a picture


def pictures_of(diff: Diff, load: Load, most: int) -> Pictures:
    """For the first files that have something to show, which are those with a breaking change."""
    files: dict[str, list[Change]] = {}
    for change in diff.changes:
        if change.kind not in _UNSEEN and (change.kind not in _OF_OTHER_FILES or _is_of_a_texture(change)):
            files.setdefault(change.file, []).append(change)
    pictures = Pictures({}, {}, {}, left_out=max(len(files) - most, 0))
    for file, changes in list(files.items())[:most]:
        try:
            if _is_of_a_texture(changes[0]):
                pictures.textures[file] = _texture_pair(*changes[0].paths)
            elif views := list(_views(load(file, "old"), load(file, "new"), changes)):
                pictures.views[file] = views
        except Exception as error:  # one file that cannot be drawn does not stop the rest
            pictures.failures[file] = why_not_drawn(error)
    return pictures


def _is_of_a_texture(change: Change) -> bool:
    return change.kind == "image" and any(change.paths)


def _views(old: Scene | None, new: Scene | None, changes: list[Change]) -> Iterator[View]:
    """A new texture or material is often on most faces, whose paint would hide the other changes."""
    of_appearance = [change for change in changes if change.kind == "appearance"]
    others = [change for change in changes if change.kind != "appearance"]
    if not (_has_faces(of_appearance) and _has_faces(others)):
        yield from _views_of(old, new, changes)
        return
    yield from _views_of(old, new, others)
    for view in _views_of(old, new, of_appearance):
        yield view._replace(title=f"{view.title}, for the changes in appearance")


def _has_faces(changes: list[Change]) -> bool:
    return any(any(change.rows) for change in changes)


def _views_of(old: Scene | None, new: Scene | None, changes: list[Change]) -> Iterator[View]:
    rows = [change.rows for change in changes]
    before = ChangedScene(old, [each.removed for each in rows], [each.changed_old for each in rows])
    after = ChangedScene(new, [each.added for each in rows], [each.changed_new for each in rows])
    for view in change_views(before, after, _masks(changes)):
        yield View(view.title, [*map(_jpeg, view.plain)], [*map(_jpeg, view.painted)])


def _masks(changes: list[Change]) -> Iterator[tuple[str, int]]:
    """The path of the switch and the number of each mask that shows other children."""
    for change in changes:
        for key in change.new if change.kind == "switch" and isinstance(change.new, dict) else ():
            if match := re.fullmatch(r"mask_(\d+)", key):
                yield change.node, int(match[1])


def _jpeg(image: Image.Image) -> bytes:
    return as_jpeg(image, quality=_QUALITY)


def _texture_pair(old: Path | None, new: Path | None) -> TexturePair:
    before, after = _pixels(old), _pixels(new)
    difference = None
    if before is not None and after is not None and before.shape == after.shape:
        differs = (before != after).any(axis=2)
        step = math.ceil(max(differs.shape) / _LONGEST_SIDE)
        for axis in (0, 1):  # so that a single texel still shows when the picture is made smaller
            differs = np.logical_or.reduceat(differs, np.arange(0, differs.shape[axis], step), axis)
        difference = _png(np.where(differs[..., None], (255, 178, 0), (43, 50, 60)).astype(np.uint8))
    return TexturePair(_shown(old, before), _shown(new, after), difference)


def _shown(path: Path | None, pixels: Array | None) -> Texture:
    if pixels is None:
        return Texture(None, "it cannot be shown" if path else "there is none")
    return Texture(_png(pixels), f"{pixels.shape[1]} x {pixels.shape[0]}")


def _pixels(path: Path | None) -> Array | None:
    fields = describe_image(path, NullResolver()) if path else {}
    if "pixels" in fields and fields["header"].width * fields["header"].height <= limits.DECODED_PIXELS:
        with suppress(OSError):
            pixels: Array = fields["pixels"].read()
            return pixels
    return None


def _png(pixels: Array) -> bytes:
    picture = picture_of(pixels)
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return as_png(picture)

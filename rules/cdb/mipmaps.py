"""The files that hold the halvings of a library texture."""

from collections.abc import Iterator
from typing import NamedTuple

from ...schema.images import ImageHeader
from .naming import ARCHIVED, COARSEST_LOD, Name, lod_name


class Mipmap(NamedTuple):
    file: str
    label: str  # the field that tells it from the others
    width: int
    height: int


def mipmaps_of(name: Name, header: ImageHeader) -> Iterator[Mipmap]:
    """Those that must lie beside a texture, the largest first. A tile's mipmaps are in other tiles."""
    if not name.is_valid or name.dataset in ARCHIVED:
        return
    for step in range(1, max(header.width, header.height).bit_length()):
        if name.width is not None:
            label = f"W{name.width - step:02}"
            file = name.changed("width", label[1:])
        elif name.lod is not None and name.lod - step >= COARSEST_LOD:
            label = lod_name(name.lod - step)
            file = name.changed("lod", label)
        else:
            return
        yield Mipmap(file, label, max(header.width >> step, 1), max(header.height >> step, 1))

"""The images of a transmittal, under ids made from their names."""

import re
from typing import get_args

import numpy as np

from ...schema.images import Image, ImageHeader, ImageProblem, Signature
from ...schema.mapping import Domain
from .anchors import Anchors
from .classes import ANCHOR, CODE_COUNT, DOMAIN, FUNCTION, TEXELS, UNKNOWNS, kinds
from .cursors import Cursor
from .objects import Objects
from .root import RESTORE
from .slots import NOTHING
from .texels import Channel, Layout, Texels

IMAGE = kinds("Image")
_TEXEL_DATA = np.arange(CODE_COUNT) == TEXELS
_WITH_WIDTHS = ("a", "l", "c1", "c2", "c3", "height", "m1", "m2", "m3", "p2", "p3", "index", "u", "v")
_WITH_RANGES = ("a", "l", "c1", "c2", "c3", "height", "u", "v")
_CLASSIFICATION, _IMAGE_INDEX = 7, 19
_SIGNATURES: dict[int, tuple[Signature, str]] = {
    1: ("alpha", "a"),
    2: ("luminance", "l"),
    3: ("red", "c1"),
    4: ("green", "c2"),
    5: ("blue", "c3"),
    6: ("data", "height"),
    8: ("luminance-alpha", "l a"),
    9: ("colour", "c1 c2 c3"),
    10: ("colour-alpha", "c1 c2 c3 a"),
    16: ("data", "m1"),
    17: ("data", "m1 m2 p2"),
    18: ("data", "m1 m2 m3 p2 p3"),
    _IMAGE_INDEX: ("data", "index"),
    20: ("data", "u v"),
}


def read_domain(objects: Objects, holder: int) -> tuple[Domain, ...] | None:
    id = objects.components.one(holder, DOMAIN)
    if id == NOTHING:
        return None
    with objects.fields(id) as fields:
        bits = fields.flags(2)
    return tuple(name for bit, name in enumerate(get_args(Domain)) if bits >> bit & 1)


def _read_fields(fields: Cursor) -> tuple[str, int, Layout, list[int]]:
    """The name, the signature, the layout of the first level, and how many texels each further level has."""
    name, colour_model = fields.string(), fields.svar()
    levels = [(fields.uvar(), fields.uvar(), fields.uvar()) for _ in range(fields.uvar())]
    signature, scan, scan_z, number_type = fields.svar(), fields.uvar(), fields.uvar(), fields.svar()
    little_endian, is_3d = fields.uvar(), fields.uvar()
    widths = {channel: fields.uvar() for channel in _WITH_WIDTHS}
    spans = {channel: fields.f32s(2) for channel in _WITH_RANGES}
    kind, names = _SIGNATURES.get(signature, ("data", ""))
    channels = tuple(Channel(widths[channel], *spans.get(channel, ())) for channel in names.split())
    width, height, depth = levels[0] if levels else (0, 0, 0)
    size = width, height, depth if is_3d else 1
    shown = 1 if kind == "data" else len(channels)
    layout = Layout(*size, channels, shown, number_type, bool(little_endian), colour_model, scan, scan_z)
    return name, signature, layout, [x * y * (z if is_3d else 1) for x, y, z in levels[1:]]


def _with_count(size: int) -> int:
    """The bytes that texels take, with the number before them that counts them."""
    return size + (size.bit_length() + 6) // 7


class Images:
    def __init__(self, objects: Objects, anchors: Anchors) -> None:
        self._objects, self._anchors = objects, anchors
        self.by_id: dict[str, Image] = {}
        self._ids: dict[int, str] = {}
        self._copies: dict[str, int] = {}
        self._any_may_be_indexed = False
        for id in objects.every(IMAGE).tolist():
            self.id_of(id)

    def of_function(self, function: int) -> str:
        objects = self._objects
        target = objects.associates.one(function, IMAGE) or objects.associates.one(function, UNKNOWNS)
        if target == NOTHING:
            message = "{} is associated with no image"
            cause = "{} is associated with no image"
            objects.add_fault("undefined-image", message, "associate it with one", [function], cause=cause)
        return self.id_of(target)

    def id_of(self, id: int) -> str:
        if id not in self._ids:
            if IMAGE[self._objects.code[id]]:
                image = self.read(id)
            else:
                _, label = self._objects.foreign_name(id) or ("", "unknown")
                image = Image(id=label, unresolved=True)
            self.adopt(id, image)
        return self._ids[id]

    def adopt(self, id: int, image: Image) -> None:
        """Enter an image under its name, with a number if another has that name too."""
        name = unique = re.sub(r"[\s\x00-\x1f]+", "_", image.id.strip()) or "unnamed"
        while unique in self.by_id:
            self._copies[name] = self._copies.get(name, 1) + 1
            unique = f"{name}-{self._copies[name]}"
        self._ids[id], self.by_id[unique] = unique, image.model_copy(update={"id": unique})

    def used_elsewhere(self) -> frozenset[str]:
        """Data tables have functions too, other transmittals may use what is published, and texels may name images."""
        objects = self._objects
        if self._any_may_be_indexed:
            return frozenset(self.by_id)
        used = np.unique(objects.associates.first(objects.every(FUNCTION), IMAGE)).tolist()
        published = map(objects.at, objects.root.published.values())
        return frozenset(self._ids[id] for id in (*used, *published) if id in self._ids)

    def read(self, id: int) -> Image:
        objects = self._objects
        with objects.fields(id) as fields:
            name, signature, layout, mipmaps = _read_fields(fields)
        self._any_may_be_indexed |= signature == _IMAGE_INDEX
        stated = objects.components.one(id, ANCHOR)
        anchor = self._anchors.read(stated, upright=True) if stated else None
        pixels = self._texels(id, name, signature, layout)
        size = {"width": layout.width, "height": layout.height * layout.depth, "channels": layout.shown}
        return Image(
            id=name,
            unresolved=anchor is None and bool(stated or objects.components.one(id, UNKNOWNS)),
            header=pixels and ImageHeader(format="STF", file_size=pixels.layout.size, **size),
            problem=self._mipmap_problem(id, pixels.layout, mipmaps) if pixels else None,
            anchor=anchor,
            domain=read_domain(objects, id),
            signature=_SIGNATURES.get(signature, ("data",))[0],
            dimensions=3 if pixels and layout.depth > 1 else 2,
            depth=layout.depth if pixels else 1,
            pixels=pixels,
            position=int(objects.address[id]),
        )

    def _mipmap_problem(self, id: int, layout: Layout, mipmaps: list[int]) -> ImageProblem | None:
        """Any bytes are valid texels, and every block has been inflated, so only their number is in doubt."""
        objects, slots = self._objects, self._objects.slots
        parts = [part for part in objects.components.all(id, _TEXEL_DATA | UNKNOWNS) if not objects.foreign_name(part)]
        if any(UNKNOWNS[objects.code[part]] for part in parts):  # that is reported by itself
            return None
        for level, texels in enumerate(mipmaps, 1):
            size = (texels * layout.bits + 7) // 8
            room = int(slots.end[parts[level]] - slots.start[parts[level]]) if level < len(parts) else 0
            if _with_count(size) > room:
                reason = f"mipmap level {level} needs {size:,} bytes of texels, and fewer are stored"
                return ImageProblem(kind="corrupt", reason=reason)
        return None

    def _texels(self, id: int, name: str, signature: int, layout: Layout) -> Texels | None:
        """Of the most detailed level. The previewer makes the others itself."""
        objects, slots = self._objects, self._objects.slots
        parts = objects.components.all(id, _TEXEL_DATA | UNKNOWNS)
        data = next((part for part in parts if not objects.foreign_name(part)), NOTHING)
        if UNKNOWNS[objects.code[data]]:
            return None
        if data == NOTHING or not layout.texels:
            objects.skip(f'image "{name}" has no texels', [id], cause=f'image "{name}" has no texels')
            return None
        room = int(slots.end[data] - slots.start[data])
        if signature == _CLASSIFICATION:  # no field gives the width of a code
            width = max((size for size in (1, 2, 4) if _with_count(size * layout.texels) <= room), default=1)
            layout = layout._replace(channels=(Channel(8 * width),))
        if not layout.is_decodable:
            message = f'the texels of image "{name}" are in a layout that cannot be decoded'
            cause = f'the texels of image "{name}" are in a layout that cannot be decoded'
            objects.skip(message, [id], cause=cause)
            return None
        if _with_count(layout.size) > room:
            message = f'image "{name}" needs {layout.size:,} bytes of texels, and fewer are stored'
            cause = f'image "{name}" needs {layout.size:,} bytes of texels, and fewer are stored'
            help = f"correct its size and channel widths, or {RESTORE}"
            objects.add_fault("unreadable-image", message, help, [id], cause=cause)
            return None
        if any(channel.bits % 8 for channel in layout.channels):
            message = f'image "{name}" has channels that are not whole bytes, whose bit order is a guess'
            cause = f'image "{name}" has channels that are not whole bytes, whose bit order is a guess'
            objects.skip(message, [id], cause=cause)
        block = slots.block_of(data)
        start, end = (int(column[data] - slots.block_at[block]) for column in (slots.start, slots.end))
        return Texels(slots.stored[block], start, end, layout)

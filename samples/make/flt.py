"""A small OpenFlight writer, for the samples and the tests. It shares no code or table with the loader."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

Point = Sequence[float]


def record(opcode: int, length: int, **fields: tuple[Any, ...]) -> bytes:
    """Zeros, apart from each field: (offset, struct format, values...). The keywords are only labels."""
    body = bytearray(length - 4)
    for offset, format, *values in fields.values():
        values = [value.encode("latin-1") if isinstance(value, str) else value for value in values]
        struct.pack_into(f">{format}", body, offset - 4, *values)
    return with_body(opcode, bytes(body))


def with_body(opcode: int, body: bytes) -> bytes:
    return struct.pack(">HH", opcode, len(body) + 4) + body


PUSH, POP = with_body(10, b""), with_body(11, b"")


def children(*parts: bytes) -> bytes:
    return PUSH + b"".join(parts) + POP if parts else b""


def subfaces(*faces: bytes) -> bytes:
    return with_body(19, b"") + b"".join(faces) + with_body(20, b"")


def text(opcode: int, value: str) -> bytes:
    return with_body(opcode, value.encode("latin-1").ljust(len(value) // 4 * 4 + 4, b"\0"))


def named(opcode: int, length: int, name: str, **fields: tuple[Any, ...]) -> bytes:
    return record(opcode, length, id=(4, "7s", name), **fields) + (text(33, name) if len(name) > 7 else b"")


def matrix(x: float = 0, y: float = 0, z: float = 0, scale: float = 1) -> bytes:
    return record(49, 68, rows=(4, "16f", scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1))


def replicate(copies: int) -> bytes:
    return record(60, 8, copies=(4, "h", copies))


def group(name: str, *parts: bytes, extra: bytes = b"", **fields: tuple[Any, ...]) -> bytes:
    return named(2, 44, name, **fields) + extra + children(*parts)


def object_(name: str, *parts: bytes, **fields: tuple[Any, ...]) -> bytes:
    return named(4, 28, name, **fields) + children(*parts)


def definition(number: int, *parts: bytes) -> bytes:
    return record(62, 8, number=(4, "I", number)) + children(*parts)


def instance(number: int) -> bytes:
    return record(61, 8, number=(4, "I", number))


def external(path: str, own_palettes: int = 0xFF000000) -> bytes:
    return record(63, 216, path=(4, "200s", path), flags=(208, "I", own_palettes))


def _layer_mask(layers: Mapping[int, Any]) -> bytes:
    return struct.pack(">I", sum(1 << (32 - layer) for layer in layers))


def multitexture(textures: Mapping[int, int]) -> bytes:
    entries = (struct.pack(">4h", textures[layer], 0, -1, 0) for layer in sorted(textures))
    return with_body(52, _layer_mask(textures) + b"".join(entries))


def uv_list(uvs: Mapping[int, Sequence[Point]]) -> bytes:
    by_vertex = zip(*(uvs[layer] for layer in sorted(uvs)), strict=True)
    values = [value for vertex in by_vertex for uv in vertex for value in uv]
    return with_body(53, _layer_mask(uvs) + struct.pack(f">{len(values)}f", *values))


def vertex_list(offsets: Sequence[int], opcode: int = 72) -> bytes:
    return with_body(opcode, struct.pack(f">{len(offsets)}i", *offsets))


def face_record(name: str, texture: int = -1, *, mesh: bool = False, **changes: tuple[Any, ...]) -> bytes:
    """White and untextured unless changed. Offsets are a face's, also for a mesh."""
    fields = {
        "detail": (26, "h", -1),
        "texture": (28, "h", texture),
        "material": (30, "h", -1),
        "flags": (44, "I", 0x30000000),
        "colour": (56, "4B", 255, 255, 255, 255),
        "mapping": (64, "h", -1),
        "indices": (68, "2i", -1, -1),
        "shader": (78, "h", -1),
    } | changes
    shifted = {label: (field[0] + 4 * mesh, *field[1:]) for label, field in fields.items()}
    return named(84 if mesh else 5, 84 if mesh else 80, name, **shifted)


def attr(width: int, height: int, wrap: int = 0, environment: int = 0) -> bytes:
    data = bytearray(1604)
    struct.pack_into(">2i", data, 0, width, height)
    struct.pack_into(">5i", data, 28, 6, 1, wrap, 3, 3)  # trilinear, bilinear, and one wrap for both axes
    struct.pack_into(">i", data, 60, environment)
    return bytes(data)


class Database:
    """Collects the palettes while the faces are made."""

    def __init__(self, *textures: str, revision: int = 1600, units: int = 0) -> None:
        self.header = named(
            1, 324, "db", revision=(12, "i", revision), scale=(60, "hB", 1, units), storage=(126, "hi", 1, 100)
        )
        self.colours = record(32, 4228, white=(132, "4096s", b"\xff" * 4096))
        self.palettes = [
            record(64, 216, path=(4, "200s", path), index=(204, "i", i)) for i, path in enumerate(textures)
        ]
        self._offsets: dict[bytes, int] = {}
        self._palette_size = 8

    def add_vertex(self, data: bytes) -> int:
        if data not in self._offsets:
            self._offsets[data] = self._palette_size
            self._palette_size += len(data)
        return self._offsets[data]

    def vertex(self, location: Point, uv: Point | None = None, normal: Point | None = None) -> int:
        opcode, length = {(0, 0): (68, 40), (1, 0): (69, 56), (1, 1): (70, 64), (0, 1): (71, 48)}[
            normal is not None, uv is not None
        ]
        floats = [*(() if normal is None else normal), *(() if uv is None else uv)]
        return self.add_vertex(
            record(
                opcode,
                length,
                no_colour=(6, "H", 0x2000),
                xyz=(8, "3d", *location),
                rest=(32, f"{len(floats)}f", *floats),
            )
        )

    def face(
        self,
        name: str,
        points: Sequence[Point],
        texture: int = -1,
        uvs: Sequence[Point] | None = None,
        *,
        normals: Sequence[Point] | None = None,
        layers: Mapping[int, int] | None = None,
        layer_uvs: Mapping[int, Sequence[Point]] | None = None,
        extra: bytes = b"",
        **changes: tuple[Any, ...],
    ) -> bytes:
        none = [None] * len(points)
        offsets = list(map(self.vertex, points, none if uvs is None else uvs, none if normals is None else normals))
        if normals is not None:
            changes = {"light_mode": (48, "B", 2)} | changes
        head = face_record(name, texture, **changes) + (multitexture(layers) if layers else b"") + extra
        return head + children(vertex_list(offsets), uv_list(layer_uvs) if layer_uvs else b"")

    def head(self) -> bytes:
        """All that comes before the first push."""
        vertex_palette = record(67, 8, size=(4, "i", self._palette_size))
        return b"".join([self.header, self.colours, *self.palettes, vertex_palette, *self._offsets])

    def file(self, *parts: bytes) -> bytes:
        return self.head() + PUSH + b"".join(parts) + POP

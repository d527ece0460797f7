"""A glTF document, and its binary container."""

import json
import struct
from functools import cache
from typing import BinaryIO

import numpy as np

from ...raster.scene.layers import Rgba
from ...raster.scene.shaders import WHITE
from ...schema import limits
from ...schema.base import Array
from .axes import Json
from .materials import Images, Look, Texture, material, sampler
from .surfaces import Piece, Surface
from .tree import too_many

_VERTICES, _INDICES = 34962, 34963
_COMPONENTS = {"H": 5123, "I": 5125, "L": 5125, "f": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
_MODES = {1: 0, 2: 1, 3: 4}  # by the corners of a point, a line and a triangle
_HEADERS = 12 + 8 + 8  # bytes: of the file and of its two chunks


class Document:
    """Meshes, materials and images are added when they are first needed, and only once."""

    def __init__(self, images: Images, tint: Rgba = WHITE) -> None:
        """Every material is multiplied by `tint`."""
        self._images, self._tint = images, tint
        self._tables: dict[str, list[Json]] = {}
        self._numbers: dict[object, int] = {}
        self._data: list[bytes] = []
        self._size = 0
        self._material = cache(self._new_material)

    def add_node(self, node: Json, parent: int | None) -> int:
        number = self._add("nodes", node)
        if parent is not None:
            self._tables["nodes"][parent].setdefault("children", []).append(number)
        return number

    def mesh(self, piece: Piece, name: str) -> int:
        if piece not in self._numbers:
            primitives = [self._primitive(surface) for surface in piece.surfaces]
            self._numbers[piece] = self._add("meshes", {"name": name, "primitives": primitives})
        return self._numbers[piece]

    def write(self, out: BinaryIO) -> None:
        """The first node is the root."""
        top: Json = {"asset": {"version": "2.0", "generator": "scenelint"}, "scene": 0, "scenes": [{"nodes": [0]}]}
        if materials := self._tables.get("materials"):
            top["extensionsUsed"] = sorted({name for each in materials for name in each["extensions"]})
        if self._size:
            top["buffers"] = [{"byteLength": self._size}]
        # A file name that is not text has characters that UTF-8 cannot hold.
        text = json.dumps(top | self._tables, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        text += b" " * (-len(text) % 4)
        length = _HEADERS + len(text) + self._size - (0 if self._size else 8)
        if length > limits.GLTF_BYTES:
            raise too_many(limits.GLTF_BYTES, "bytes")
        out.write(struct.pack("<4sIII4s", b"glTF", 2, length, len(text), b"JSON") + text)
        if self._size:
            out.write(struct.pack("<I4s", self._size, b"BIN"))
            out.writelines(self._data)

    def _add(self, table: str, entry: Json) -> int:
        entries = self._tables.setdefault(table, [])
        entries.append(entry)
        return len(entries) - 1

    def _shared(self, table: str, entry: Json) -> int:
        key = table, json.dumps(entry)
        if key not in self._numbers:
            self._numbers[key] = self._add(table, entry)
        return self._numbers[key]

    def _view(self, data: bytes, **more: int) -> int:
        number = self._add("bufferViews", {"buffer": 0, "byteOffset": self._size, "byteLength": len(data), **more})
        self._data.append(data + bytes(-len(data) % 4))
        self._size += len(self._data[-1])
        return number

    def _accessor(self, rows: Array, target: int, **more: object) -> int:
        view = self._view(rows.tobytes(), target=target)
        component, kind = _COMPONENTS[rows.dtype.char], _TYPES[rows.shape[1]]
        entry = {"bufferView": view, "componentType": component, "count": len(rows), "type": kind, **more}
        return self._add("accessors", entry)

    def _primitive(self, surface: Surface) -> Json:
        box = {"min": surface.box[0].tolist(), "max": surface.box[1].tolist()}
        attributes = {
            name: self._accessor(rows, _VERTICES, **(box if name == "POSITION" else {}))
            for name, rows in surface.attributes.items()
        }
        is_small = len(surface.attributes["POSITION"]) < 0xFFFF  # that index is reserved
        indices = surface.indices.astype(np.uint16 if is_small else np.uint32).reshape(-1, 1)
        return {
            "attributes": attributes,
            "indices": self._accessor(indices, _INDICES),
            "material": self._material(surface.look, surface.colour),
            "mode": _MODES[surface.indices.shape[1]],
        }

    def _new_material(self, look: Look, colour: Rgba) -> int:
        entry = material(look, colour, [self._texture(look, each) for each in look.textures])
        entry["pbrMetallicRoughness"]["baseColorFactor"] = np.multiply(colour, self._tint).tolist()
        if self._tint[3] < 1:
            entry["alphaMode"] = "BLEND"
        return self._shared("materials", entry)

    def _texture(self, look: Look, texture: Texture) -> int:
        png = self._images.png(look, texture)
        if png not in self._numbers:
            image = {"name": texture.name, "mimeType": "image/png", "bufferView": self._view(png)}
            self._numbers[png] = self._add("images", image)
        entry = {"sampler": self._shared("samplers", sampler(texture.layer)), "source": self._numbers[png]}
        return self._shared("textures", entry)

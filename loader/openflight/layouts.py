"""Where the fields of each record lie: name=(offset, NumPy type[, value when the record is too short for it])."""

from typing import Any

import numpy as np


class Layout:
    def __init__(self, **fields: tuple[int, str] | tuple[int, str, Any]) -> None:
        offsets, formats = [field[0] for field in fields.values()], [field[1] for field in fields.values()]
        self.dtype = np.dtype({"names": list(fields), "formats": formats, "offsets": offsets}).newbyteorder(">")
        self.native = {name: self.dtype[name].newbyteorder("=") for name in fields}
        self.ends = {name: field[0] + self.dtype[name].itemsize for name, field in fields.items()}
        self.defaults = {name: field[2] if len(field) == 3 else 0 for name, field in fields.items()}


HEADER = Layout(revision=(12, "i4"), multiplier=(60, "i2", 1), units=(62, "u1"))

TEXTURE = Layout(path=(4, "S200", b""), index=(204, "i4"))
OLD_TEXTURE = Layout(path=(4, "S80", b""), index=(84, "i4"))


def _material(name: int, colours: int) -> Layout:
    return Layout(
        name=(name, "S12", b""),
        ambient=(colours, "(3,)f4", 1),
        diffuse=(colours + 12, "(3,)f4", 1),
        specular=(colours + 24, "(3,)f4"),
        emissive=(colours + 36, "(3,)f4"),
        shininess=(colours + 48, "f4"),
        alpha=(colours + 52, "f4", 1),
    )


MATERIAL = _material(name=8, colours=24)
OLD_MATERIAL = _material(name=60, colours=0)
OLD_MATERIAL_BYTES = 184
PALETTE_ENTRY = Layout(index=(4, "i4"))
EXTENDED_MATERIAL = Layout(index=(4, "i4"), name=(8, "S12", b""))
# `maps` are pairs of a texture index and a UV set. Other fields are named for the Material field that they set.
EXTENDED_MATERIAL_PARTS = {
    136: Layout(ambient=(4, "(3,)f4"), maps=(16, "(4,2)i4", -1)),
    137: Layout(diffuse=(4, "(3,)f4"), maps=(16, "(4,2)i4", -1)),
    138: Layout(shininess=(4, "f4"), specular=(8, "(3,)f4"), maps=(20, "(4,2)i4", -1)),
    139: Layout(emissive=(4, "(3,)f4"), maps=(16, "(4,2)i4", -1)),
    140: Layout(alpha=(4, "f4", 1), maps=(8, "(4,2)i4", -1)),
    141: Layout(maps=(8, "(1,2)i4", -1)),
    142: Layout(maps=(4, "(1,2)i4", -1)),
    143: Layout(maps=(4, "(1,2)i4", -1), tangent_sets=(12, "(2,)i4", -1)),
    145: Layout(maps=(8, "(1,2)i4", -1)),
    147: Layout(maps=(16, "(1,2)i4", -1), environment=(24, "i4", -1)),
    155: Layout(maps=(4, "(1,2)i4", -1)),
}
LIGHT_POINT_APPEARANCE = Layout(
    name=(8, "S256", b""),
    index=(264, "i4"),
    intensity=(280, "f4", 1),
    min_pixels=(312, "f4", 1),
    max_pixels=(316, "f4", 1),
    size=(320, "f4"),
    directions=(352, "i4"),
    texture=(408, "i2", -1),
)
VERTEX_PALETTE = Layout(total=(4, "i4"))


def _vertex(colours: int, **more: tuple[int, str]) -> Layout:
    return Layout(
        old_index=(4, "u2"),
        flags=(6, "u2"),
        location=(8, "(3,)f8"),
        packed=(colours, "u4"),
        index=(colours + 4, "i4"),
        **more,
    )


VERTICES = {
    68: _vertex(32),
    69: _vertex(44, normal=(32, "(3,)f4")),
    70: _vertex(52, normal=(32, "(3,)f4"), uv=(44, "(2,)f4")),
    71: _vertex(40, uv=(32, "(2,)f4")),
}
OLD_VERTICES = {
    7: Layout(location=(4, "(3,)i4"), uv=(16, "(2,)f4")),
    8: Layout(location=(4, "(3,)i4"), index=(18, "i2", -1), uv=(20, "(2,)f4")),
    9: Layout(location=(4, "(3,)i4"), index=(18, "i2", -1), normal=(20, "(3,)i4"), uv=(32, "(2,)f4")),
}

MESH_SHIFT = np.uint8(4)  # a mesh has the fields of a face, this many bytes later
FACE = Layout(
    priority=(16, "i2"),
    draw_type=(18, "u1"),
    texture_white=(19, "u1"),
    old_index=(20, "u2"),
    old_alternate_index=(22, "u2"),
    template=(25, "u1"),
    detail=(26, "i2", -1),
    texture=(28, "i2", -1),
    material=(30, "i2", -1),
    transparency=(40, "u2"),
    flags=(44, "u4"),
    light_mode=(48, "u1"),
    packed=(56, "u4", 0xFFFFFFFF),
    alternate_packed=(60, "u4", 0xFFFFFFFF),
    index=(68, "i4", -1),
    alternate_index=(72, "i4", -1),
    shader=(78, "i2", -1),
)
LAYER_MASK = Layout(mask=(4, "u4"))
LAYER = Layout(texture=(0, "i2", -1), effect=(2, "i2"))
VECTOR = Layout(direction=(4, "(3,)f4"))
POOL = Layout(count=(4, "u4"), mask=(8, "u4"))
MESH_PRIMITIVE = Layout(shape=(4, "i2"), width=(6, "u2"), count=(8, "u4"))
LIGHT_POINT = Layout(
    back_index=(16, "i4", -1),
    intensity=(24, "f4", 1),
    min_pixels=(56, "f4", 1),
    max_pixels=(60, "f4", 1),
    size=(64, "f4"),
    directions=(96, "i4"),
)
INDEXED_LIGHT_POINT = Layout(appearance=(12, "i4", -1))
LIGHT_POINT_SYSTEM = Layout(intensity=(12, "f4", 1), state=(16, "i4"), flags=(20, "u4"))

NAME = Layout(name=(4, "S8", b""))
GROUP = Layout(priority=(12, "i2"), flags=(16, "u4"), loops=(32, "i4"), seconds=(36, "f4"), last=(40, "f4"))
OBJECT = Layout(flags=(12, "u4"), priority=(16, "i2"))
LEVEL_OF_DETAIL = Layout(
    far=(16, "f8"),
    near=(24, "f8"),
    flags=(36, "u4"),
    centre=(40, "(3,)f8"),
    transition=(64, "f8"),
    significant_size=(72, "f8"),
)
OLD_LEVEL_OF_DETAIL = Layout(far=(12, "u4"), near=(16, "u4"), flags=(24, "u4"), centre=(28, "(3,)i4"))
# Each range is minimum, maximum, current, step. Translations and scales run z, y, x.
DEGREE_OF_FREEDOM = Layout(
    points=(16, "(3,3)f8"),
    translations=(88, "(3,4)f8"),
    rotations=(184, "(3,4)f8"),
    scales=(280, "(3,4)f8", (0, 0, 1, 0)),
    limited=(376, "u4"),
)
SWITCH = Layout(current=(16, "i4"), masks=(20, "i4"), words=(24, "i4"))
MATRIX = Layout(matrix=(4, "(16,)f4", np.eye(4).ravel()))
REPLICATE = Layout(copies=(4, "i2"))
INSTANCE = Layout(number=(4, "u4"))
OLD_INSTANCE = Layout(number=(6, "u2"))
EXTERNAL = Layout(path=(4, "S200", b""), own_palettes=(208, "u4", 0xFFFFFFFF))

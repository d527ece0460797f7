"""The kinds of record, and the part that each plays in the hierarchy."""

from enum import IntEnum

import numpy as np


class Op(IntEnum):
    HEADER = 1
    GROUP = 2
    OLD_LEVEL_OF_DETAIL = 3
    OBJECT = 4
    FACE = 5
    OLD_VERTEX = 7
    OLD_VERTEX_WITH_COLOUR = 8
    OLD_VERTEX_WITH_NORMAL = 9
    PUSH_LEVEL = 10
    POP_LEVEL = 11
    DEGREE_OF_FREEDOM = 14
    OLD_INSTANCE_REFERENCE = 16
    OLD_INSTANCE_DEFINITION = 17
    PUSH_SUBFACE = 19
    POP_SUBFACE = 20
    PUSH_EXTENSION = 21
    POP_EXTENSION = 22
    CONTINUATION = 23
    COMMENT = 31
    COLOUR_PALETTE = 32
    LONG_ID = 33
    MATRIX = 49
    VECTOR = 50
    MULTITEXTURE = 52
    UV_LIST = 53
    REPLICATE = 60
    INSTANCE_REFERENCE = 61
    INSTANCE_DEFINITION = 62
    EXTERNAL_REFERENCE = 63
    TEXTURE_PALETTE = 64
    OLD_MATERIAL_TABLE = 66
    VERTEX_PALETTE = 67
    VERTEX_WITH_COLOUR = 68
    VERTEX_WITH_NORMAL = 69
    VERTEX_WITH_NORMAL_AND_UV = 70
    VERTEX_WITH_UV = 71
    VERTEX_LIST = 72
    LEVEL_OF_DETAIL = 73
    MESH = 84
    LOCAL_VERTEX_POOL = 85
    MESH_PRIMITIVE = 86
    MORPH_VERTEX_LIST = 89
    SWITCH = 96
    LIGHT_POINT = 111
    MATERIAL_PALETTE = 113
    PUSH_ATTRIBUTE = 122
    POP_ATTRIBUTE = 123
    LIGHT_POINT_APPEARANCE = 128
    INDEXED_LIGHT_POINT = 130
    LIGHT_POINT_SYSTEM = 131
    INDEXED_STRING = 132
    EXTENDED_MATERIAL = 135


PRIMITIVES = (Op.FACE, Op.MESH, Op.LIGHT_POINT, Op.INDEXED_LIGHT_POINT)
REFERENCES = (Op.INSTANCE_REFERENCE, Op.OLD_INSTANCE_REFERENCE)
DEFINITIONS = (Op.INSTANCE_DEFINITION, Op.OLD_INSTANCE_DEFINITION)
BOUNDING_VOLUMES = (51, 74, *range(105, 110), 119)
EXTENDED_MATERIAL_PARTS = (136, 137, 138, 139, 140, 141, 142, 143, 145, 147, 155)
SEPARATING_PLANE, LINKAGE_PALETTE = 55, 90

# Nodes that count as plain groups.
_PLAIN_NODES = {
    13: "old degree of freedom",
    SEPARATING_PLANE: "binary separating plane",
    87: "road segment",
    91: "sound",
    92: "road path",
    95: "text",
    98: "clip region",
    100: "extension",
    101: "light source",
    115: "adaptive terrain",
    126: "curve",
    127: "road construction",
}
# Records that say nothing about what is drawn. Transform steps are history: the matrix record holds their result.
_SKIPPED = {
    6: "old vertex with ID",
    **dict.fromkeys((12, *range(40, 49), *range(76, 83), 94), "transform step"),
    **dict.fromkeys(BOUNDING_VOLUMES, "bounding volume"),
    **dict.fromkeys((65, 83), "eyepoint palette"),
    88: "road zone",
    LINKAGE_PALETTE: "linkage palette",
    93: "sound palette",
    97: "line style palette",
    102: "light source palette",
    112: "texture mapping palette",
    114: "name table",
    116: "adaptive terrain data",
    129: "light point animation",
    133: "shader palette",
    **dict.fromkeys(range(148, 155), "extension field"),
    **dict.fromkeys((103, 104, 110, 117, 118, 120, 121, 124, 125, 134, 144, 146), "reserved"),
}
# Causes hold these names, so changing one changes fingerprints.
NAMES: dict[int, str] = {
    **{op.value: op.name.lower().replace("_", " ").replace("uv", "UV").replace(" id", " ID") for op in Op},
    **dict.fromkeys(EXTENDED_MATERIAL_PARTS, "extended material part"),
    **_PLAIN_NODES,
    **_SKIPPED,
}


class Role(IntEnum):
    UNKNOWN = 0
    DATA = 1  # belongs to the current node or primitive
    PUSH = 2
    POP = 3
    NODE = 4
    PRIMITIVE = 5


ROLES = np.zeros(2**16, np.uint8)
ROLES[list(NAMES)] = Role.DATA
ROLES[[Op.PUSH_LEVEL, Op.PUSH_SUBFACE]] = Role.PUSH
ROLES[[Op.POP_LEVEL, Op.POP_SUBFACE]] = Role.POP
ROLES[list(PRIMITIVES)] = Role.PRIMITIVE
ROLES[[Op.HEADER, Op.GROUP, Op.OBJECT, Op.LEVEL_OF_DETAIL, Op.OLD_LEVEL_OF_DETAIL, Op.DEGREE_OF_FREEDOM]] = Role.NODE
ROLES[[Op.SWITCH, Op.LIGHT_POINT_SYSTEM, Op.EXTERNAL_REFERENCE, *REFERENCES, *DEFINITIONS, *_PLAIN_NODES]] = Role.NODE

# No revision wrote these records any shorter.
_LEAST_LENGTHS = {
    Op.FACE: 32,
    Op.MESH: 36,
    Op.MATRIX: 68,
    Op.MULTITEXTURE: 8,
    Op.UV_LIST: 8,
    Op.INSTANCE_REFERENCE: 8,
    Op.INSTANCE_DEFINITION: 8,
    Op.TEXTURE_PALETTE: 88,
    Op.VERTEX_WITH_COLOUR: 32,
    Op.VERTEX_WITH_NORMAL: 44,
    Op.VERTEX_WITH_NORMAL_AND_UV: 52,
    Op.VERTEX_WITH_UV: 40,
    Op.LEVEL_OF_DETAIL: 32,
    Op.LOCAL_VERTEX_POOL: 12,
    Op.MESH_PRIMITIVE: 12,
    Op.SWITCH: 28,
}
LEAST_LENGTHS = np.zeros(2**16, np.uint8)
LEAST_LENGTHS[list(_LEAST_LENGTHS)] = list(_LEAST_LENGTHS.values())


def name_of(opcode: int) -> str:
    return NAMES.get(opcode, f"opcode {opcode}")

"""OpenFlight files as trees of records, to be edited and saved anew. It shares no code with the loader."""

import re
import struct
from dataclasses import dataclass, field

import flt

GROUP, OBJECT, FACE, DOF, EXTERNAL, VERTEX_LIST, LOD, MESH, SWITCH = 2, 4, 5, 14, 63, 72, 73, 84, 96
COMMENT, LONG_ID, MATRIX, MULTITEXTURE, UV_LIST, TEXTURE, VERTEX_PALETTE, MATERIAL = 31, 33, 49, 52, 53, 64, 67, 113
VERTICES = range(68, 72)
NAMED = (1, GROUP, OBJECT, FACE, DOF, LOD, MESH, SWITCH)
_PRIMARIES = (*NAMED, EXTERNAL, VERTEX_LIST, 55, 61, 62, 86, 89, 91, 95, 98, 101, 111, 130, 131)


def get(record, offset, format):
    values = struct.unpack_from(f">{format}", record, offset)
    return values if len(values) > 1 else values[0]


def put(record, offset, format, *values):
    struct.pack_into(f">{format}", record, offset, *values)


@dataclass(eq=False)
class Node:
    records: list
    parent: "Node | None" = None
    children: list = field(default_factory=list)
    subfaces: list = field(default_factory=list)

    @property
    def opcode(self):
        return get(self.records[0], 0, "H")

    def all(self, *opcodes):
        return [record for record in self.records if get(record, 0, "H") in opcodes]

    def replace(self, opcode, record):
        """Its ancillary record of that kind."""
        self.records[1:] = [each for each in self.records[1:] if get(each, 0, "H") != opcode]
        self.records[1:1] = [bytearray(record)] if record else []

    @property
    def name(self):
        stored = self.all(LONG_ID)[0][4:] if self.all(LONG_ID) else self.records[0][4:12]
        return stored.partition(b"\0")[0].decode("latin-1") if self.opcode in NAMED else ""

    def rename(self, name):
        put(self.records[0], 4, "8s", name[:7].encode())
        self.replace(LONG_ID, flt.text(LONG_ID, name) if len(name) > 7 else b"")

    @property
    def counts_children(self):
        return self.opcode == SWITCH or (self.opcode == GROUP and bool(get(self.records[0], 16, "I") & 0x62000000))

    def walk(self):
        yield self
        for child in (*self.children, *self.subfaces):
            yield from child.walk()

    def above(self):
        return [self.parent, *self.parent.above()] if self.parent else []

    @property
    def path(self):
        return "/".join(filter(None, (each.name for each in reversed([self, *self.above()]))))

    def dump(self):
        below = flt.subfaces(*(each.dump() for each in self.subfaces)) if self.subfaces else b""
        children = [child.dump() for child in self.children] or ([] if self.parent else [b""])  # a header has its push
        return b"".join(self.records) + flt.children(*children) + below


def parse(data, parent=None):
    """The first node of some records, with all that is below it."""
    top = Node([], parent)
    lists, current, at = [(parent, top.children)], None, 0
    while at + 4 <= len(data):
        opcode, length = get(data, at, "HH")
        if (opcode, length) == (0x0B00, 0x0400):  # a last pop in the wrong byte order
            opcode, length = 11, 4
        record, at = bytearray(data[at : at + length]), at + (length or len(data))
        if opcode in (10, 19):
            lists.append((current, current.children if opcode == 10 else current.subfaces))
        elif opcode in (11, 20):
            current = lists.pop()[0]
        elif opcode in _PRIMARIES:
            lists[-1][1].append(current := Node([record], lists[-1][0]))
        elif length:
            current.records.append(record)
    return top.children[0]


def vertices_of(header):
    """By offset."""
    vertices, offset = {}, 8
    for record in header.all(*VERTICES):
        vertices[offset] = record
        offset += len(record)
    return vertices


def set_vertices(header, vertices):
    """Gives the offset of each."""
    header.records = [record for record in header.records if get(record, 0, "H") not in VERTICES]
    (palette,) = header.all(VERTEX_PALETTE)
    after = header.records.index(palette) + 1
    header.records[after:after] = vertices
    put(palette, 4, "i", 8 + sum(map(len, vertices)))
    return list(vertices_of(header))


def offsets_in(vertex_list):
    return [offset for (offset,) in struct.iter_unpack(">i", vertex_list.records[0][4:])]


def save_anew(header, random, renumber=True):
    """All that an editor may do to a file without changing the model."""
    nodes = list(header.walk())
    put(header.records[0], 16, "i32s4h", random.randrange(99), b"Tue Mar  3 09:00:00 2026", 9, 8, 7, 6)
    if header.all(VERTEX_PALETTE):
        _shuffle_vertices(header, nodes, random)
    if not any(node.opcode == EXTERNAL and get(node.records[0], 208, "I") >> 29 != 7 for node in nodes):
        _shuffle_palettes(header, nodes, random)
    numbers = random.sample(range(1, 99_999), len(nodes))
    for node, number in zip(nodes, numbers, strict=True):
        if node.opcode in (1, GROUP, OBJECT, LOD, DOF) and not node.counts_children:
            movable = [at for at, child in enumerate(node.children) if child.opcode != 62]  # a definition comes first
            for at, child in zip(
                movable, random.sample([node.children[at] for at in movable], len(movable)), strict=True
            ):
                node.children[at] = child
        pattern = {GROUP: "g", OBJECT: "o", LOD: "l", FACE: "[pf]"}.get(node.opcode)
        if renumber and pattern and re.fullmatch(rf"{pattern}\d+", node.name):
            node.rename(f"{node.name[0]}{number}")


def _shuffle_vertices(header, nodes, random):
    pairs = list(vertices_of(header).items())
    random.shuffle(pairs)
    new_offsets = dict(zip(dict(pairs), set_vertices(header, [record for _, record in pairs]), strict=True))
    for node in (node for node in nodes if node.opcode == VERTEX_LIST):
        offsets, face = [new_offsets[offset] for offset in offsets_in(node)], node.parent
        is_polygon = face.opcode == FACE and get(face.records[0], 18, "B") in (0, 1, 2, 4) and len(offsets) > 2
        start = random.randrange(len(offsets)) if is_polygon and len(face.children) == 1 else 0
        node.records[0][4:] = flt.vertex_list(offsets[start:] + offsets[:start])[4:]
        for uvs in node.all(UV_LIST):
            cut = 8 + start * (len(uvs) - 8) // len(offsets)
            uvs[8:] = uvs[cut:] + uvs[8:cut]


def _shuffle_palettes(header, nodes, random):
    for opcode, index_at, fields in ((TEXTURE, 204, (26, 28)), (MATERIAL, 4, (30,))):
        entries = [record for record in header.all(opcode) if len(record) >= index_at + 4]
        indices = list(dict.fromkeys(get(entry, index_at, "i") for entry in entries))
        new_index = dict(zip(indices, random.sample(indices, len(indices)), strict=True))
        for entry in entries:
            put(entry, index_at, "i", new_index[get(entry, index_at, "i")])
        for node in (node for node in nodes if node.opcode in (FACE, MESH)):
            shift = 4 * (node.opcode == MESH)
            places = [(node.records[0], offset + shift) for offset in fields]
            if opcode == TEXTURE:
                places += [(each, at) for each in node.all(MULTITEXTURE) for at in range(8, len(each), 8)]
                if get(node.records[0], 26 + shift, "2h") == (0, -1):  # a detail texture that was never set
                    put(node.records[0], 26 + shift, "h", -1)
            for record, offset in places:
                put(record, offset, "h", new_index.get(get(record, offset, "h"), get(record, offset, "h")))


def lod(name, near, far, *parts):
    return flt.named(LOD, 80, name, range=(16, "2d", far, near)) + flt.children(*parts)


def dof(name, *parts, yaw=(-90, 90, 0)):
    frame, scales = (16, "9d", 0, 0, 0, 1, 0, 0, 0, 1, 0), (280, "12d", *(0, 0, 1, 0) * 3)
    return flt.named(DOF, 384, name, frame=frame, yaw=(248, "3d", *yaw), scales=scales) + flt.children(*parts)


def switch(name, masks, *parts, current=0):
    fields = (16, f"3i{len(masks)}I", current, len(masks), 1, *masks)
    return flt.named(SWITCH, 28 + 4 * len(masks), name, masks=fields) + flt.children(*parts)


def material(index, diffuse, name=""):
    return flt.record(MATERIAL, 84, index=(4, "i12s", index, name), diffuse=(36, "3f", *diffuse), alpha=(76, "f", 1))


def generated(random):
    """A model with every kind of node, siblings that share a name, and twins. It needs a.rgb, b.rgb and part.flt."""
    database, numbers = flt.Database("a.rgb", "b.rgb"), iter(range(1, 9999))
    database.palettes += [material(index, (index / 4, 0.5, 1)) for index in range(3)]

    def face():
        x, y, z = (random.randrange(40) for _ in range(3))
        outline = [(0, 0), (2, 0), (3, 1), (3, 2), (2, 3), (0, 3)][: random.choice([3, 3, 4, 6])]
        points, uvs = [(x + s, y + t, z) for s, t in outline], [(s / 4, t / 4) for s, t in outline]
        layers = {"layers": {1: 1}, "layer_uvs": {1: uvs[::-1]}} if random.random() < 0.3 else {}
        fields = {"normals": [(0, 0, 1)] * len(points), "material": (30, "h", random.randrange(3)), **layers}
        return database.face(f"p{next(numbers)}", points, random.randrange(2), uvs, **fields)

    def part():
        name = random.choice([f"o{next(numbers)}", "wheel", "wheel", f"part_{next(numbers)}"])
        return flt.object_(name, *(face() for _ in range(random.randint(1, 5))))

    def group(depth):
        parts = [group(depth - 1) if depth and random.random() < 0.5 else part() for _ in range(random.randint(1, 3))]
        name = random.choice([f"g{next(numbers)}", "side", f"body_{next(numbers)}"])
        return flt.group(name, *parts, extra=flt.matrix(random.randrange(9)) if random.random() < 0.3 else b"")

    twin = part()
    parts = [
        flt.definition(1, part()),
        flt.group("hull", dof("turret", group(1), dof("gun", part())), group(2), group(2), twin, twin),
        flt.group("levels", lod("l1", 0, 200, group(1), twin), lod("l2", 200, 900, group(1))),
        switch("damage", [0b001, 0b110], group(1), group(0), part()),
        flt.group("bolts", *(flt.group(f"g{next(numbers)}", flt.instance(1), extra=flt.matrix(x)) for x in (1, 2))),
        flt.external("part.flt"),
    ]
    return database.file(*parts)

"""Writes SEDRIS transmittals for tests, and has short ways to spell their objects.

A field's Python type picks its encoding: int is svar, Unsigned is uvar, float is f64, str is string, and bytes stay.
"""

import struct
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

from scenelint.loader.stf.classes import CODES

OTW, THERMAL = 1, 1 << 8
TRIANGLE = ((0, 0, 0), (1, 0, 0), (0, 1, 0))
CORNERS = ((0, 0, 0), (0, 1, 0), (1, 1, 0))
AXES = ((0, 0, 0), (0, 0, 1), (1, 0, 0))
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


class Unsigned(int):
    pass


class Single(float):
    pass


class Foreign(NamedTuple):
    urn: str
    label: str


class Linked(NamedTuple):
    target: "Object"
    link: "Object"


@dataclass(eq=False)
class Object:
    name: str | int  # a number is a class code
    parts: list = field(default_factory=list)
    fields: tuple = ()
    to: list = field(default_factory=list)
    raw: bytes | None = None  # all its bytes, in place of the above
    address: tuple = ()  # set when it is written

    @property
    def at(self):
        return ",".join(map(str, self.address))


def make(name, *parts, fields=(), to=()):
    return Object(name, list(parts), tuple(fields), list(to))


def uvar(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + uvar(number >> 7)


def svar(number):
    return bytes([number & 0x7F]) if -64 <= number < 64 else bytes([number & 0x7F | 0x80]) + svar(number >> 7)


def _encoded(value, order):
    if isinstance(value, float):
        return struct.pack(order + ("f" if isinstance(value, Single) else "d"), value)
    if isinstance(value, int):
        return uvar(value) if isinstance(value, Unsigned) else svar(value)
    return b"enUSA" + uvar(len(value.encode())) + value.encode() if isinstance(value, str) else value


class Writer:
    def __init__(self, top, order="<", compress=True, slots=256, blocks=4096, urn="", publish=None, spare=b""):
        """`slots` to a block and `blocks` to a file. `spare` bytes go after each object's lists and fields."""
        self.order, self.compress, self.urn, self.publish, self.spare = order, compress, urn, publish or {}, spare
        self.foreign, self.parents, stack = {}, {}, [(top, None)]
        while stack:
            each, parent = stack.pop()
            if isinstance(each, Foreign):
                self.foreign.setdefault(each, len(self.foreign))
            elif isinstance(each, Linked):
                stack += [(each.target, parent), (each.link, None)]
            elif isinstance(each, Object):
                if each not in self.parents:
                    stack += [(other, None) for other in each.to] + [(part, each) for part in reversed(each.parts)]
                self.parents.setdefault(each, []).extend([parent] if parent else [])
        self.files = {}
        for number, each in enumerate(self.parents):
            each.address = file, block, _ = (*divmod(number // slots, blocks), number % slots)
            self.files.setdefault(file, {}).setdefault(block, []).append(each)

    def reference(self, target, own, link=0):
        """An address may stand for the target. The referenced file table lists the files backwards."""
        if isinstance(target, Linked):
            return self.reference(target.target, own, 0x40) + self.reference(target.link, own)
        if isinstance(target, Foreign):
            return bytes([0x30 | link]) + uvar(self.foreign[target])
        file, block, slot = getattr(target, "address", target)
        if file != own[0]:
            return bytes([0x20 | link | block >> 8, block & 255, slot]) + uvar(len(self.files) - 1 - file)
        if block == own[1] and slot >> 7 == own[2] >> 7 and not link:
            return bytes([0x80 | slot])
        if -7 <= block - own[1] <= 8:
            return bytes([link | block - own[1] + 7, slot])
        return bytes([0x10 | link | block >> 8, block & 255, slot])

    def object(self, each):
        if each.raw is not None:
            return each.raw
        lists = self.parents[each], each.to, each.parts
        stated = [min(len(entries), most) for entries, most in zip(lists, (3, 3, 7), strict=True)]
        body = b"".join(uvar(len(e)) for e, most in zip(lists, (3, 3, 7), strict=True) if len(e) >= most)
        body += b"".join(self.reference(entry, each.address) for entries in lists for entry in entries)
        flags = stated[0] << 5 | stated[1] << 3 | stated[2]
        if self.spare:  # the distance to the fields, always in two bytes
            distance = 3 + len(body + self.spare)
            flags, body = flags | 0x80, bytes([distance & 0x7F | 0x80, distance >> 7]) + body + self.spare
        return bytes([flags]) + body + b"".join(_encoded(value, self.order) for value in each.fields) + self.spare

    def block(self, objects):
        data, offsets, codes = bytearray(), {}, 0
        for slot, each in reversed(list(enumerate(objects))):  # real files do not keep to slot order either
            offsets[slot] = 293 + len(data)
            data += self.object(each)
            codes |= CODES.get(each.name, each.name) << 2304 - 9 * (slot + 1)
        words = struct.unpack(">72I", codes.to_bytes(288, "big"))
        header = struct.pack(f"{self.order}IB72I", 293 + len(data), len(objects) - 1, *words)
        return header + data + b"".join(uvar(offsets[slot]) for slot in range(len(objects)))

    def content(self, blocks):
        data, places, sizes = bytearray(), [], []
        for block in map(self.block, blocks.values()):
            stored = zlib.compress(block, 1) if self.compress else block
            places += [len(stored), 277 + len(data)]
            sizes += [len(block)] if self.compress else []
            data += stored
        files, end = list(reversed(self.files)), 277 + len(data)
        tables = len(files), end, len(blocks), end + 2 * len(files), len(sizes), end + 2 * len(files) + 4 * len(places)
        data += struct.pack(f"{self.order}{len(files)}H{len(places + sizes)}I", *files, *places, *sizes)
        return b"\x77\4\1" + struct.pack(f"{self.order}HIHIHI", *tables) + bytes(256) + data

    def save(self, path):
        names = [f"{path.stem}_{file:05}.stf" for file in self.files]
        for name, blocks in zip(names, self.files.values(), strict=True):
            path.with_name(name).write_bytes(self.content(blocks))
        urns = list({each.urn: None for each in self.foreign})
        lists = (
            [name.encode() + b"\0" for name in names],
            [urn.encode() + b"\0" for urn in urns],
            [uvar(urns.index(urn)) + label.encode() + b"\0" for urn, label in self.foreign],
            [k.encode() + b"\0" + struct.pack(f"{self.order}HHB", *v.address) for k, v in self.publish.items()],
        )
        header, tail = b"\x55" + bytes([self.order == "<", 4, 1]) + bytes(69), b""
        for entries in lists:
            header += struct.pack(f"{self.order}II", len(entries), 637 + len(tail))
            tail += b"".join(entries)
        path.write_bytes((header + bytes(20) + self.urn.encode()).ljust(637, b"\0") + tail)
        return path


def save(folder, *parts, name="scene.stf", **options):
    """A transmittal whose root has these components. The images that functions name go into a library."""
    top = make("Transmittal Root", *parts)
    images = [each for each, parents in Writer(top).parents.items() if each.name == "Image" and not parents]
    top.parts += [make("Image Library", *images)] if images else []
    return Writer(top, **options).save(folder / name)


def frame(template=2, *parameters, angles=186, length=142):
    return angles, length, 11, 0, 0, 1, 0, template, 2, *(parameters or ((1, 2) if template == 2 else (0,)))


LOCAL, GEODETIC = frame(), frame(3, angles=40)


def location(point, name="LSR 3D Location"):
    return make(name, fields=map(float, point))


def domain(bits=OTW):
    return make("Presentation Domain", fields=[bits.to_bytes(2, "big")])


def anchor(points=CORNERS, space=LOCAL, kind="LSR 3D Location"):
    return make("Image Anchor", *(location(point, kind) for point in points), fields=space)


def image(*parts, name="quadrants", texels=bytes(RED + GREEN + BLUE + YELLOW), size=(2, 2, 1), **changes):
    """`bits` and `ranges` go by a channel's place among the fields: alpha, luminance, three colours and so on."""
    given = {"signature": 9, "bits": {2: 8, 3: 8, 4: 8}, "ranges": {}, "scan": 0, "type": 2, "little": 0, "model": 1}
    given |= {"mipmaps": ()} | changes  # each is a size and its texels
    fields = [name, given["model"], 1 + len(given["mipmaps"]), *map(Unsigned, size)]
    fields += [Unsigned(side) for sides, _ in given["mipmaps"] for side in sides]
    fields += [given["signature"], given["scan"], 0, given["type"]]
    fields += [given["little"], int(size[2] > 1), *(Unsigned(given["bits"].get(n, 0)) for n in range(14))]
    fields += [Single(end) for n in range(8) for end in given["ranges"].get(n, (0, 0))]
    levels = [texels, *(level for _, level in given["mipmaps"])]
    data = [Object(511, raw=uvar(len(level)) + level) for level in levels if level is not None]
    return make("Image", *parts, *data, fields=fields)


def function(picture, *parts, method=1, projection=1, detail=0, channels=OTW):
    own = [] if channels is None else [domain(channels)]
    return make(
        "Image Mapping Function", *own, *parts, fields=(method, 1, 1, projection, 1.0, 0.0, detail), to=[picture]
    )


def coordinates(count, s=0.0, t=0.0):
    return [make("Texture Coordinate", fields=(float(s), float(t))) for _ in range(count)]


def vertices(points=TRIANGLE, count=0, kind="LSR 3D Location"):
    return [make("Vertex", location(point, kind), *coordinates(count, *point[:2])) for point in points]


def polygon(*parts, points=TRIANGLE, count=0, flags=0, kind="LSR 3D Location"):
    return make("Polygon", *vertices(points, count, kind), *parts, fields=[flags.to_bytes(4, "big")])


def raised(height):
    """The triangle, where no other one lies."""
    return [(x, y, height) for x, y, _ in TRIANGLE]


def line(*parts, points=TRIANGLE):
    return make("Line", *vertices(points), *parts, fields=(0, 0))


def primitives(*parts):
    return make("Union Of Primitive Geometry", *parts, fields=(1, 1, 3, 1))


def group(*parts):
    return make("Union Of Geometry Hierarchy", *parts, fields=(1, 1, 3, 1))


def features(*parts):
    return make("Union Of Features", *parts, fields=(1, 1, 3, 1))


def environment(*parts, space=LOCAL):
    return make("Environment Root", *parts, fields=space)


def world(*parts):
    """An environment of one union of primitives."""
    return environment(primitives(*parts))


def model(*parts, name="house", space=LOCAL, reference=2):
    return make("Model", *parts, fields=(name, *space, reference, 0, 1, 0))


def primitive_colour(values, kind="RGB Colour", part="Diffuse Colour"):
    return make("Primitive Colour", make(part, make(kind, fields=map(float, values))))


def colour(values, *parts, mapping=1, channels=OTW, **options):
    own = [] if channels is None else [domain(channels)]
    return make("Inline Colour", primitive_colour(values, **options), *own, *parts, fields=[bytes([mapping])])


def set_group(*tables, primary=1, size=None, regular=0):
    """Each table is a list of sets, and each set a list of components."""
    made = [
        make("Property Set Table", *(make("Property Set", *parts) for parts in table), fields=("", regular))
        for table in tables
    ]
    return make("Property Set Table Group", *made, fields=(primary, len(tables[0]) if size is None else size))


def set_index(table_group, index):
    return make("Property Set Index", fields=[index], to=[table_group])


def levels(*ranges, kind="Geometry", data_type=1, below=None):
    """Each range is near and far, and perhaps a fade band. Level n holds n + 1 triangles."""
    branches = []
    for number, (near, far, *fade) in enumerate(ranges):
        link = make("Distance LOD Data", fields=map(float, (near, sum(fade), far, sum(fade))))
        branches.append(Linked(below or primitives(*(polygon() for _ in range(number + 1))), link))
    return make(f"LOD Related {kind}", *branches, fields=(1, 1, data_type))


def edge(*points):
    ends = [make("Feature Node", location(point)) for point in (points[0], points[-1])]
    return make("Feature Edge", *map(location, points[1:-1]), to=ends)


def along(target, forwards=1):
    return Linked(target, make("Edge Direction", fields=[forwards]))


def face(*rings, universal=0):
    made = (make("Feature Face Ring", to=[along(edge(*ring, ring[0]))]) for ring in rings)
    return Linked(make("Feature Face", *made, fields=[universal]), make("Face Direction", fields=[1]))

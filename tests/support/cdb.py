"""Makes CDB models and datastores. Without changes, each conforms."""

import shutil
import struct
import zipfile

from flt import Database, attr, children, external, group, matrix, named, object_, record, text, with_body

from support import CORPUS, UVS, findings

CESIUM_DATA = CORPUS / "public" / "CesiumGS__cdb-to-3dtiles" / "Tests" / "Data"
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
BOX = record(74, 56, corners=(8, "6d", -1, -1, 0, 1, 1, 0))
HIDDEN, CUT_OUT = 0x04000000, 0x08000000
MOVING = "MModel/600_MModelGeometry/D600_S001_T001_1_1_225_1_1_3_0.flt"
ENTRY = "GTModel/500_GTModelGeometry/D500_S001_T001_AL015_050_Church.flt"
TILED = "Tiles/N32/W118/310_T2DModelGeometry/L02/U1/N32W118_D310_S001_T001_L02_U1_R3.flt"
GS_TILE = "Tiles/N32/W118/300_GSModelGeometry/L02/U1/N32W118_D300_S001_T001_L02_U1_R3"
GS_TEXTURES = GS_TILE.replace("300_GSModelGeometry", "301_GSModelTexture").replace("D300", "D301")
MIPMAP = "Textures/H/U/hull/D601_S001_T001_W01_hull.rgb"  # the first of `Store.texture`


def cdb(*paths):
    return findings(*paths, profile="cdb")


def cdb_rules(*paths):
    return sorted(finding.rule for finding in cdb(*paths))


def sgi(width=4, height=4, channels=3, value=255):
    header = struct.pack(">HBBHHHH", 474, 0, 1, 3, width, height, channels)
    return header.ljust(512, b"\0") + bytes([value]) * (width * height * channels)


def comment(content):
    return text(31, content)


def zone(name, *parts, box=BOX, inside="", more="", **fields):
    tag = comment(f'<CDB:Zone name="{name}"{more}>{inside}</CDB:Zone>')
    return group("zone", *parts, extra=box + tag, **fields)


def point(name, placed=True):
    return group("point", extra=(matrix(z=1) if placed else b"") + comment(f'<CDB:Point name="{name}"/>'))


def lod(size, *parts):
    return named(73, 80, "lod", size=(72, "d", size)) + children(*parts)


def dof(*parts, flags=0x04000000, yaw=90):
    frame, scales = (16, "9d", 0, 0, 0, 1, 0, 0, 0, 1, 0), (280, "12d", *[1, 1, 1, 0] * 3)
    fields = {"frame": frame, "yaw": (248, "2d", -90, yaw), "scales": scales, "flags": (376, "I", flags)}
    return named(14, 384, "dof", **fields) + children(*parts)


def switch(*states, name="Damage_State", inside="<Damage_Level>50</Damage_Level>", masks=2, current=0, names=True):
    words = (28, f"{masks}I", *(1 << mask for mask in range(masks)))
    head = named(96, 28 + 4 * masks, "switch", counts=(16, "3i", current, masks, 1), words=words)
    labels = [with_body(132, struct.pack(">I8s", mask, b"state")) for mask in range(masks if names else 0)]
    return head + comment(f'<CDB:Switch name="{name}">{inside}</CDB:Switch>') + b"".join(labels) + children(*states)


def flags(bits):
    return {"flags": (44, "I", 0x30000000 | bits)}


class Store:
    """A datastore, and the palettes of the next model that is saved in it."""

    def __init__(self, root):
        self.root, self.db, self._height = root, Database(), 0

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def palette_entry(self, href):
        index = len(self.db.palettes)
        self.db.palettes.append(record(64, 216, path=(4, "200s", href), index=(204, "i", index)))
        return index

    def texture(self, name="D601_S001_T001_W{:02}_hull.rgb", *, top=2, lowest=0, folder="H/U/hull", mode=None, **image):
        """Writes a library texture, whose name counts down from `top` for the mipmaps, and returns its index."""
        image, folder = {"width": 4, "height": 4} | image, f"Textures/{folder}"
        for step in reversed(range(top - lowest + 1)):
            size = {side: max(image[side] >> step, 1) for side in ("width", "height")}
            self.put(f"{folder}/{name.format(top - step)}", sgi(**image | size))
        if mode is not None:
            self.put(f"{folder}/{name.format(top)}.attr", attr(image["width"], image["height"], environment=mode))
        return self.palette_entry(f"../../{folder}/{name.format(top)}".replace("/", "\\"))

    def of_kind(self, kind, index=1, **options):
        return self.texture(f"D601_S{kind:03}_T{index:03}_W{{:02}}_hull.rgb", **options)

    def face(self, texture=-1, points=None, **options):
        """Each lies above the one before."""
        self._height += 1
        points = points or [(x, y, self._height) for x, y, _ in SQUARE]
        return self.db.face("face", points, texture, UVS if texture >= 0 else None, **options)

    def body(self, texture=-1, **options):
        return object_("body", self.face(texture, **options))

    def triangles(self, count):
        """With three vertices of its own each."""
        corners = [[(-1, -1, z), (1, -1, z), (0, 1, z)] for z in range(count)]
        return object_("many", *(self.db.face("face", points) for points in corners))

    def lit_by_night(self, uvs=UVS, light=True, **night):
        layers = {1: self.of_kind(51, **{"channels": 4, "mode": 2} | night)} | ({3: self.of_kind(53)} if light else {})
        return self.body(self.texture(), layers=layers, layer_uvs=dict.fromkeys(layers, UVS) | {1: uvs})

    def light(self, type=r"\Light\Platform\Land", vertices=1):
        self.db.palettes.append(record(128, 412, name=(8, "256s", type), index=(264, "i", 7), none=(408, "h", -1)))
        offsets = struct.pack(">i", self.db.vertex((0, 0, 0), normal=(0, 1, 0))) * vertices
        return named(130, 28, "light", appearance=(12, "2i", 7, -1)) + children(with_body(72, offsets))

    def file(self, *parts, revision=1600, units=0, projection=0, ellipsoid=0):
        fields = {"revision": (12, "i", revision), "scale": (60, "hB", 1, units), "projection": (92, "i", projection)}
        self.db.header = named(1, 324, "db", ellipsoid=(268, "i", ellipsoid), **fields)
        content, self.db = self.db.file(*parts), Database()
        return content

    def save(self, *parts, name=MOVING, **header):
        return self.put(name, self.file(*parts, **header))

    def model(self, *parts, **options):
        return self.save(zone("Tank", *parts or [self.body()]), **options)

    def with_entry(self, *, coarse="L02", fine="L04", sizes=(25, 10), triangles=(2, 200), folder=None, **header):
        """25 m is L02. 10 m is L03, but 600 vertices are two levels finer than the coarsest."""
        references = []
        for level, size, count in zip((coarse, fine), sizes, triangles, strict=True):
            name = f"{folder or level}/D510_S001_T001_{level}_AL015_050_Church.flt"
            self.model(self.triangles(count), name=f"GTModel/500_GTModelGeometry/{name}", **header)
            references.append(lod(size, external(".\\" + name.replace("/", "\\"), own_palettes=0)))
            header = {}
        return self.save(*references, name=ENTRY)

    def tiled(self, *, side=0.25, priority=1, own_zone=True, extra=b"", after=b"", **header):
        face = self.face(points=[(0, 0, 0), (side, 0, 0), (0, side, 0)], extra=extra) + after
        layer = group("layer", object_("road", face), priority=(12, "h", priority))
        return self.model(zone("Road", layer) if own_zone else layer, **{"name": TILED, "projection": 5} | header)

    def zipped(self, name, members):
        path = self.put(name, b"")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)

    def geospecific(self, size=25, archive=f"{GS_TILE}.zip"):
        self.zipped(f"{GS_TEXTURES}.zip", {f"{GS_TEXTURES.rpartition('/')[2]}_roof.rgb": sgi()})
        body = self.body(self.palette_entry("../../../" + GS_TEXTURES.split("/", 3)[3] + "_roof.rgb"))
        member = f"{GS_TILE.rpartition('/')[2]}_AL015_000_Tower.flt"
        self.zipped(archive, {member: self.file(zone("Tower", lod(size, body)))})


def cesium_datastore(folder):
    """A copy of the Cesium data, with the files of each tile packed into its archive."""
    shutil.copytree(CESIUM_DATA, folder, copy_function=shutil.copyfile)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755)  # the corpus may be read-only
    for path in sorted(folder.glob("*/Tiles/**/N*_D30[01]_*")):
        with zipfile.ZipFile(path.with_name("_".join(path.name.split("_")[:7]) + ".zip"), "a") as archive:
            archive.write(path, path.name)
        path.unlink()
    return folder

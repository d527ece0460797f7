"""A hangar of one face, and ways to give it a fault. Each gives the files of a small project."""

import io
from collections.abc import Callable
from typing import Any

import flt
import vehicle
from PIL import Image

Files = dict[str, bytes]

ROOF = [(0, 0, 6), (8, 0, 6), (8, 5, 6), (0, 5, 6)]
UVS = [(0, 0), (1, 0), (1, 1), (0, 1)]


def image(size: tuple[int, int] = (64, 64), format: str = "SGI", colour: str = "grey") -> bytes:
    Image.new("RGB", size, colour).save(data := io.BytesIO(), format)
    return data.getvalue()


def project(hangar: bytes) -> Files:
    return {"hangar.flt": hangar, "roof.rgb": image(), "tower.flt": model(), "scenelint.toml": b""}


def roof(db: flt.Database, points: Any = ROOF, texture: int = 0, uvs: Any = UVS, **changes: Any) -> bytes:
    return flt.object_("roof", db.face("p1", points, texture, uvs, **changes))


def model(
    nodes: Callable[[flt.Database], bytes] = roof, textures: tuple[str, ...] = ("roof.rgb",), *palettes: bytes
) -> bytes:
    db = flt.Database(*textures)
    db.palettes += palettes
    return db.file(flt.group("hangar", nodes(db)))


def with_roof(*palettes: bytes, **changes: Any) -> Files:
    return project(model(lambda db: roof(db, **changes), ("roof.rgb",), *palettes))


def with_nodes(nodes: Callable[[flt.Database], bytes], *palettes: bytes) -> Files:
    return project(model(nodes, ("roof.rgb",), *palettes))


def beside_roof(node: bytes, *palettes: bytes) -> Files:
    return with_nodes(lambda db: roof(db) + node, *palettes)


def with_texture(path: str) -> Files:
    return project(model(textures=(path,)))


def over_budget(rule: str, most: float, node: bytes = b"") -> Files:
    return beside_roof(node) | {"scenelint.toml": f"[thresholds]\n{rule}.most = {most}".encode()}


def off_standard() -> Files:
    settings = vehicle.STANDARD.encode()
    return {"tank.flt": vehicle.wrong_tank(), "camouflage.png": image(format="PNG"), "scenelint.toml": settings}


def level(name: str, near: float, far: float, *parts: bytes) -> bytes:
    return flt.named(73, 80, name, range=(16, "2d", far, near)) + flt.children(*parts)


def levels(fine_end: float, coarse_start: float, coarse_extra: Any = ()) -> Files:
    def nodes(db: flt.Database) -> bytes:
        extra = [roof(db, coarse_extra)] if coarse_extra else []
        return level("near", 0, fine_end, roof(db)) + level("far", coarse_start, 2000, roof(db), *extra)

    return with_nodes(nodes)


def door(x_axis: flt.Point = (1, 0, 0), **fields: tuple[Any, ...]) -> Files:
    head = flt.named(
        14, 384, "door", frame=(16, "9d", 0, 0, 0, *x_axis, 0, 1, 0), scales=(280, "12d", *[1] * 12), **fields
    )
    return with_nodes(lambda db: head + flt.children(roof(db)))


def moved(*diagonal: float) -> Files:
    x, y, z = diagonal
    matrix = flt.record(49, 68, rows=(4, "16f", x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1))
    return with_nodes(lambda db: flt.group("annex", roof(db, normals=[(0, 0, 1)] * 4), extra=matrix))


def switch(words: int, *masks: int) -> Files:
    head = flt.named(
        96, 28 + 4 * len(masks), "damage", counts=(16, "3i", 0, 1, words), masks=(28, f"{len(masks)}I", *masks)
    )
    return with_nodes(lambda db: head + flt.children(roof(db)))


def beacon(appearance: int, animation: int = -1, *palettes: bytes) -> Files:
    head = flt.named(130, 28, "beacon", indices=(12, "2i", appearance, animation))
    return with_nodes(lambda db: roof(db) + head + flt.children(flt.vertex_list([db.vertex((4, 2, 7))])), *palettes)


def edited(old: bytes, new: bytes) -> Files:
    return project(model().replace(old, new, 1))


def material(*diffuse: float) -> bytes:
    return flt.record(113, 84, index=(4, "i12s", 0, "steel"), diffuse=(36, "3f", *diffuse), alpha=(76, "f", 1))


def two_roofs(db: flt.Database) -> bytes:
    return flt.object_("roof", db.face("p1", ROOF, 0, UVS), db.face("p2", ROOF))


def sign_above_roof(db: flt.Database) -> bytes:
    sign = db.face("sign", [(1, 1, 6.5), (3, 1, 6.5), (3, 2, 6.5)])
    return flt.object_("roof", db.face("p1", ROOF, 0, UVS) + flt.subfaces(sign))


def panels(db: flt.Database) -> bytes:
    faces = (db.face(f"p{n}", [(x + 8 * n, y, z) for x, y, z in ROOF], 0, [(n, v) for _, v in UVS]) for n in range(30))
    return flt.object_("roof", *faces)

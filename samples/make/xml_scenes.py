"""The scene XML samples, good and broken."""

import math
from collections.abc import Sequence
from itertools import pairwise

from lxml import etree
from lxml.builder import E

Point = Sequence[float]
Element = etree._Element

_TRIANGLE = ((0, 0, 0), (1, 0, 0), (0, 1, 0))


def _numbers(names: str, values: Point) -> dict[str, str]:
    return {name: f"{round(value, 4) + 0:g}" for name, value in zip(names, values, strict=True)}


def _coordinate(st: Point) -> Element:
    return E.TextureCoordinate(_numbers("st", st))


def _vertex(point: Point, *coordinates: Point) -> Element:
    return E.Vertex(_numbers("xyz", point), *map(_coordinate, coordinates))


def _locations(*points: Point) -> list[Element]:
    return [E.Location(_numbers("xyz", point)) for point in points]


def _anchor(*points: Point) -> Element:
    return E.ImageAnchor(*_locations(*points))


def _function(image: str, *anchor: Element, domain: str = "OTW", **attributes: str) -> Element:
    return E.ImageMappingFunction(*anchor, image=image, domain=domain, **attributes)


def _triangle(coordinates_each: int, *more: Element) -> Element:
    return E.Polygon(*(_vertex(p, *[p[:2]] * coordinates_each) for p in _TRIANGLE), *more, name="triangle")


def _scene(remark: str, images: dict[str, Element | None], *content: Element, folder: str = "textures") -> bytes:
    library = [E.Image(*([] if a is None else [a]), id=id, href=f"{folder}/{id}.png") for id, a in images.items()]
    root = E.Scene(E.ImageLibrary(*library), *content, version="1")
    root.addprevious(etree.Comment(f" {remark} "))
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _lathe(profile: Sequence[tuple[float, float]], sides: int) -> list[Element]:
    """Polygons around the z axis through each (radius, z). Where the radius is 0 they are triangles."""

    def point(radius: float, z: float, side: int) -> Point:
        turn = 2 * math.pi * side / sides
        return (radius * math.cos(turn), radius * math.sin(turn), z) if radius > 1e-9 else (0, 0, z)

    polygons = []
    for low, high in pairwise(profile):
        for side in range(sides):
            corners = [point(*low, side), point(*low, side + 1), point(*high, side + 1), point(*high, side)]
            polygons.append(E.Polygon(*map(_vertex, dict.fromkeys(corners))))
    return polygons


def good_scenes() -> dict[str, bytes]:
    square = ((0, 0), (1, 0), (1, 1), (0, 1))

    def indexed_wall(name: str, left: float, first_index: int, *functions: Element) -> Element:
        vertices = [
            E.Vertex(_numbers("xyz", (left + u, v, 0)), {"texture-coordinate-index": str(first_index + corner)})
            for corner, (u, v) in enumerate(square)
        ]
        return E.Polygon(*functions, *vertices, name=name)

    sets = [E.TextureCoordinateSet(_coordinate(st), _coordinate(st)) for st in square]
    meridian = [(math.sin(math.pi * step / 8), -math.cos(math.pi * step / 8)) for step in range(9)]
    axes = (0, 0, 0), (0, 0, 1), (1, 0, 0)
    return {
        "one-function": _scene(
            "One function, so each vertex has one texture coordinate.",
            {"brick": None},
            E.Geometry(_function("brick"), _triangle(1), name="wall"),
        ),
        "otw-and-thermal": _scene(
            "A picture for the eye and one for the thermal sensor, so each vertex has two coordinates.",
            {"brick": None, "thermal": None},
            E.Geometry(_function("brick"), _function("thermal", domain="Thermal"), _triangle(2), name="wall"),
        ),
        "coordinate-tables": _scene(
            "Vertices name their coordinates by index. Entries 1 to 4 are single, and 5 to 8 are sets of two.",
            {"brick": None, "thermal": None},
            E.Geometry(
                E.TextureCoordinateTable(*map(_coordinate, square), *sets),
                indexed_wall("cold", 0, 1, _function("brick")),
                indexed_wall("heated", 1.25, 5, _function("brick"), _function("thermal", domain="Thermal")),
                name="walls",
            ),
        ),
        "anchored-features": _scene(
            "Features hold no coordinates. The lake uses its image's anchor, and the yard's function has its own.",
            {"aerial": _anchor((0, 0, 0), (0, 100, 0), (100, 100, 0)), "brick": None},
            E.Feature(
                E.Feature(
                    _function("aerial"),
                    *_locations((10, 20, 0), (55, 8, 0), (66, 60, 0), (42, 92, 0), (6, 70, 0)),
                    name="lake",
                    kind="areal",
                ),
                E.Feature(
                    _function("brick", _anchor((72, 10, 0), (72, 22, 0), (84, 22, 0))),
                    *_locations((72, 10, 0), (96, 10, 0), (96, 46, 0), (72, 46, 0)),
                    name="yard",
                    kind="areal",
                ),
                name="county",
            ),
        ),
        "sphere": _scene(
            "A spherical function needs an anchor (centre, pole, seam) and forbids coordinates.",
            {"aerial": None},
            E.Geometry(
                _function("aerial", _anchor(*axes), projection="spherical"), *_lathe(meridian, 12), name="globe"
            ),
        ),
        "cylinder": _scene(
            "A cylindrical function needs an anchor (centre, top, seam) and forbids coordinates.",
            {"brick": None},
            E.Geometry(
                _function("brick", _anchor(*axes), projection="cylindrical"),
                *_lathe([(1, -1), (1, 1)], 16),
                name="silo",
            ),
        ),
    }


def broken_scenes() -> dict[str, bytes]:
    def scene(remark: str, *content: Element, images: Sequence[str] = ("brick",)) -> bytes:
        return _scene(remark, dict.fromkeys(images), *content, folder="../xml/textures")

    spherical = _function("brick", _anchor((0, 0, -1), (0, 0, 1), (1, 0, -1)), projection="spherical")
    yard = _locations(*_TRIANGLE)
    misspelt = scene(
        "An attribute is misspelt.", E.Geometry(_function("brick", method="decal"), _triangle(1), name="wall")
    )
    return {
        "thermal-without-coordinates": scene(
            "Two functions, and one coordinate on each vertex.",
            E.Geometry(_function("brick"), _function("thermal", domain="Thermal"), _triangle(1), name="wall"),
            images=("brick", "thermal"),
        ),
        "feature-without-anchor": scene(
            "Nothing says where the image goes on the feature.",
            E.Feature(_function("brick"), *yard, name="yard", kind="areal"),
        ),
        "sphere-with-coordinates": scene(
            "A spherical function forbids texture coordinates.", E.Geometry(spherical, _triangle(1), name="dome")
        ),
        "collinear-anchor": scene(
            "The anchor's three corners lie on one line.",
            E.Feature(
                _function("brick", _anchor((0, 0, 0), (0, 1, 0), (0, 2, 0))),
                *_locations(*_TRIANGLE),
                name="yard",
                kind="areal",
            ),
        ),
        "misspelt-attribute": misspelt.replace(b"method=", b"methd="),
    }

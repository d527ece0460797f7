"""Short ways to spell scene XML in tests. The images are `plain` and `anchored`."""

CORNERS = ((0, 0, 0), (0, 1, 0), (1, 1, 0))
AXES = ((0, 0, 0), (0, 0, 1), (1, 0, 0))


def element(tag, *content, **attributes):
    spelt = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f"<{tag}{spelt}>\n{''.join(content)}</{tag}>\n" if content else f"<{tag}{spelt}/>\n"


def locations(points):
    return "".join(element("Location", x=x, y=y, z=z) for x, y, z in points)


def anchor(points=CORNERS):
    return element("ImageAnchor", locations(points))


def function(image="plain", *, anchored=False, projection="planar", **attributes):
    own = [anchor(CORNERS if projection == "planar" else AXES)] if anchored else []
    return element("ImageMappingFunction", *own, image=image, projection=projection, **attributes)


def coordinates(count):
    return element("TextureCoordinate", s=0.25, t=0.5) * count


def vertices(*counts):
    return "".join(element("Vertex", coordinates(n), x=i % 2, y=i // 2, z=0) for i, n in enumerate(counts))


def tack_points(*counts):
    return "".join(element("TackPoint", coordinates(n), x=i % 2, y=i // 2, z=0) for i, n in enumerate(counts))


def triangle(count, *content, name="p", **attributes):
    return element("Polygon", *content, vertices(count, count, count), name=name, **attributes)


def geometry(*content, name="g", **attributes):
    return element("Geometry", *content, name=name, **attributes)


def feature(*content, name="f", kind="areal", **attributes):
    shape = {"kind": kind} if kind else {}
    return element("Feature", *content, locations(CORNERS) if kind else "", name=name, **shape, **attributes)


def property_sets(**sets):
    return element("PropertySetLibrary", *(element("PropertySet", content, id=id) for id, content in sets.items()))


def scene(*content):
    images = element("Image", id="plain", href="wall.png"), element("Image", anchor(), id="anchored", href="wall.png")
    return element("Scene", element("ImageLibrary", *images), *content, version=1)

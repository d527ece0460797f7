"""The SEDRIS constraints other than the mapping rule. Each case has one fault, or comes close to one."""

import flt
import PIL.Image
import pytest
from support import findings, rules, run, stf
from support import scene_xml as xml
from support.scene_xml import element
from support.stf import (
    THERMAL,
    colour,
    environment,
    function,
    group,
    image,
    levels,
    make,
    polygon,
    primitives,
    save,
    world,
)

MISSING, OVERLAP, EMPTY = (
    "missing-presentation-domain",
    "overlapping-presentation-domains",
    "empty-presentation-domain",
)
RANGES, INCOMPLETE = "conflicting-lod-ranges", "incomplete-object"
PICTURE, GREY = image(), image(signature=2, bits={1: 8})
HEIGHTS = image(signature=6, bits={5: 8})
LOOP = (*stf.TRIANGLE, stf.TRIANGLE[0])


def textured(*parts):
    return world(polygon(*parts, count=sum(part.name == "Image Mapping Function" for part in parts)))


def point(*parts):
    return make("Point", stf.location((0, 0, 0)), *parts)


def on_feature(*functions, space=stf.LOCAL):
    return environment(stf.features(make("Point Feature", *functions)), space=space)


def with_sets(index, *tables, **fields):
    sets = stf.set_group(*tables, **fields)
    return make("Property Set Table Library", sets), world(polygon(stf.set_index(sets, index)))


def with_palette(index, size=1):
    palette = make("Colour Table Group", make("Colour Table", stf.primitive_colour((1, 0, 0))), fields=(1, size))
    picked = make("Colour Index", stf.domain(), fields=(b"\1", index, 1.0), to=[palette])
    return make("Colour Table Library", palette), world(polygon(picked))


def library(*parts, **fields):
    return make("Model Library", stf.model(*parts, **fields))


def geodetic_anchor(points=stf.CORNERS, space=stf.GEODETIC):
    return stf.anchor(points, space, "CD 3D Location")


def shared_anchor():
    anchor = stf.anchor()
    return on_feature(function(image(anchor, stf.domain()), anchor))


def anchor_in_a_set():
    sets = stf.set_group([[function(PICTURE, geodetic_anchor())]])
    return make("Property Set Table Library", sets), on_feature(stf.set_index(sets, 1))


# These faults are part of the scene, so they are found again after conversion.
IN_THE_SCENE = {
    "collinear anchor": (on_feature(function(PICTURE, stf.anchor([(n, 0, 0) for n in range(3)]))), "collinear-anchor"),
    "skewed axes": (on_feature(function(PICTURE, stf.anchor(), projection=2)), "non-orthogonal-anchor"),
    "function without a domain": (textured(function(PICTURE, channels=None)), MISSING),
    "inherited domain": (textured(function(PICTURE, channels=None), stf.domain()), None),
    "anchored image without a domain": (on_feature(function(image(stf.anchor()))), MISSING),
    "feature without a domain": (on_feature(function(PICTURE, stf.anchor(), channels=None)), MISSING),
    "functions in one domain": (textured(function(PICTURE), function(GREY, channels=THERMAL | 1)), OVERLAP),
    "a detail function": (textured(function(PICTURE), function(GREY, detail=1)), None),
    "empty domain": (textured(function(PICTURE, channels=0)), EMPTY),
    "polygon on a line": (world(stf.line(primitives(polygon()))), "invalid-nesting"),
    "line on a point": (world(point(primitives(stf.line()))), "invalid-nesting"),
    "sound nesting": (world(polygon(primitives(stf.line(primitives(point(primitives(point()))))))), None),
    "closed line": (world(stf.line(), stf.line(points=LOOP)), "repeated-line-vertex"),
    "lines that meet": (world(stf.line(), stf.line()), None),
    "touching ranges": (environment(levels((100, 200), (0, 100.00001))), None),
    "contained range": (environment(levels((0, 100, 5), (20, 50, 5))), RANGES),
    "equal ranges": (environment(levels((0, 100), (0, 100))), RANGES),
    "overlap": (environment(levels((0, 110, 10), (100, 200))), RANGES),
    "overlap that fades": (environment(levels((0, 110, 10), (100, 200, 10))), None),
    "ranges of features": (environment(levels((0, 9), (5, 20), kind="Features", below=stf.features())), RANGES),
    "inverted range": (environment(levels((0, 50), (100, 50))), "inverted-lod-range"),
    "beyond the parent": (environment(levels((0, 50), below=group(levels((0, 80))))), "lod-beyond-parent-range"),
    "within the parent": (environment(levels((0, 50), below=levels((0, 20), (20, 50)))), None),
    "grey decal": (textured(function(GREY, method=2)), "unsuitable-mapping-method"),
    "colour decal": (textured(function(PICTURE, method=2)), None),
    "modulating heights": (textured(function(HEIGHTS, method=3)), "unsuitable-mapping-method"),
    "replacing heights": (textured(function(HEIGHTS)), None),
}
IN_THE_OBJECTS = {
    "anchor in another frame": (on_feature(function(PICTURE, geodetic_anchor())), "anchor-in-wrong-frame"),
    "the same through a set": (anchor_in_a_set(), "anchor-in-wrong-frame"),
    "the same frame in other angles": (on_feature(function(PICTURE, geodetic_anchor()), space=stf.frame(3)), None),
    "location of another frame": (
        on_feature(function(PICTURE, geodetic_anchor(space=stf.LOCAL))),
        "anchor-in-wrong-frame",
    ),
    "beyond the pole": (
        on_feature(function(PICTURE, geodetic_anchor([(0, 0, 0), (0, 91, 0), (9, 91, 0)])), space=stf.GEODETIC),
        "anchor-in-wrong-frame",
    ),
    "anchor of both": (shared_anchor(), "anchor-shared-with-image"),
    "anchor with two locations": (on_feature(function(PICTURE, stf.anchor(stf.CORNERS[:2]))), INCOMPLETE),
    "colour without a domain": (world(polygon(colour((1, 0, 0), channels=None))), MISSING),
    "colour that inherits one": (world(stf.domain(), polygon(colour((1, 0, 0), channels=None))), None),
    "colour with an empty one": (world(polygon(colour((1, 0, 0), channels=0))), EMPTY),
    "colours in one domain": (world(polygon(colour((1, 0, 0)), colour((0, 1, 0), mapping=9))), OVERLAP),
    "colours for front and back": (world(polygon(colour((1, 0, 0)), colour((0, 1, 0), mapping=8))), None),
    "colour for no use": (world(polygon(colour((1, 0, 0), mapping=0))), INCOMPLETE),
    "nested polyhedron": (world(polygon(primitives(make("Polyhedron")))), "invalid-nesting"),
    "wrong link object": (environment(levels((0, 9), data_type=2)), "wrong-lod-data"),
    "no link object": (environment(make("LOD Related Geometry", primitives(), fields=(1, 1, 1))), "wrong-lod-data"),
    "empty root": (environment(), "empty-environment-root"),
    "model without parts": (library(), "empty-model"),
    "model without a hierarchy": (library(make("Geometry Model")), "empty-model"),
    "placeholder": (library(make("Geometry Model"), make("Classification Data", fields=[1])), None),
    "placeholder that is no root": (
        library(make("Feature Model"), make("Classification Data"), reference=0),
        "empty-model",
    ),
    "half a model": (library(make("Geometry Model", primitives()), make("Feature Model")), "empty-model"),
    "instance of nothing": (environment(make("Geometry Model Instance")), "undefined-instance"),
    "sound tables": (with_sets(2, [[], []], [[], []], regular=1), None),
    "short table": (with_sets(1, [[], []], [[]]), "inconsistent-table"),
    "no such primary table": (with_sets(1, [[]], primary=2), "inconsistent-table"),
    "primary table 0": (with_sets(1, [[]], primary=0), "inconsistent-table"),
    "irregular table": (with_sets(1, [[], [stf.domain()]], regular=1), "inconsistent-table"),
    "set index 0": (with_sets(0, [[]]), "undefined-property-set"),
    "set index too great": (with_sets(2, [[]]), "undefined-property-set"),
    "short colour table": (with_palette(1, size=2), "inconsistent-table"),
    "colour index too great": (with_palette(2), "undefined-colour-index"),
    "function without an image": (textured(function(make("Sound Library"))), "undefined-image"),
    "too few texels": (textured(function(image(size=(2, 3, 1)))), "unreadable-image"),
    "two vertices": (world(polygon(points=stf.TRIANGLE[:2])), INCOMPLETE),
    "vertex without a location": (world(polygon(make("Vertex"), primitives(polygon())), polygon()), INCOMPLETE),
    "empty transformation": (world(make("LSR Transformation"), polygon()), INCOMPLETE),
}


@pytest.mark.parametrize("name", IN_THE_SCENE | IN_THE_OBJECTS)
def test_in_a_transmittal(name, tmp_path):
    parts, rule = (IN_THE_SCENE | IN_THE_OBJECTS)[name]
    path = save(tmp_path, *(parts if isinstance(parts, tuple) else [parts]))
    # `levels` tells its levels apart by how often they repeat one triangle.
    found = findings(path, ignore=["heavier-coarse-lod", "duplicate-polygon"])
    assert [(each.rule, each.count) for each in found] == ([(rule, 1)] if rule else [])
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    if name in IN_THE_SCENE or not rule:
        assert rules(tmp_path / "out.xml") == rules(path)


def test_an_arc_that_starts_at_its_centre(tmp_path):
    arc = make("Arc", stf.location((0, 0, 0)), *stf.vertices(stf.TRIANGLE[:2]))
    assert rules(save(tmp_path, world(arc)), severity="error") == ["repeated-line-vertex"]


def level(near, far, *content, **more):
    return xml.geometry(element("LevelOfDetail", near=near, far=far, **more), *content)


def in_domains(*domains, **more):
    functions = (xml.function(**({} if each is None else {"domain": each})) for each in domains)
    return xml.geometry(xml.triangle(len(domains), *functions), **more)


def models(*content):
    return element("ModelLibrary", element("Model", *content, id="m"))


IN_XML = {
    "no domains at all": (in_domains(None, None), None),
    "only the eye": (in_domains("OTW", None), None),
    "another sensor": (in_domains("Thermal", None), MISSING),
    "another sensor, and an inherited domain": (in_domains("Thermal", None, domain="OTW"), None),
    "one domain twice": (in_domains("OTW NVG", "NVG"), OVERLAP),
    "one inherited domain": (in_domains(None, None, domain="OTW"), OVERLAP),
    "empty domain": (in_domains(""), EMPTY),
    "polygon on a point": (xml.geometry(element("Point", xml.triangle(0), x=0, y=0, z=0)), "invalid-nesting"),
    "polygon on a mesh": (xml.geometry(element("Mesh", xml.triangle(0))), "invalid-nesting"),
    "repeated vertex": (xml.geometry(element("Line", xml.vertices(0, 0), xml.vertices(0))), "repeated-line-vertex"),
    "contained range": (xml.geometry(level(0, "INF"), level(10, 20)), RANGES),
    "overlap at the top": (level(0, 20) + level(10, 30), RANGES),
    "parts with one range": (xml.geometry(level(0, 10), level(0, 10), level(10, 20)), None),
    "additive detail": (xml.geometry(level(0, 100), level(0, 10, additive="true")), None),
    "different things": (xml.geometry(level(0, 100), level(0, 10, centre="5 0 0")), None),
    "inverted range": (level(9, 0), "inverted-lod-range"),
    "beyond the parent in a model": (models(level(10, 20, level(0, 15))), "lod-beyond-parent-range"),
    "empty model": (models(), "empty-model"),
    "model of one polygon": (models(xml.triangle(0)), None),
}


@pytest.mark.parametrize(("content", "rule"), IN_XML.values(), ids=IN_XML)
def test_in_xml(content, rule, write_xml):
    found = findings(write_xml(content), ignore=["unused-texture"])
    assert [(each.rule, each.count) for each in found] == ([(rule, 1)] if rule else [])


def test_the_signature_of_an_image_file_follows_from_its_channels(write_xml, tmp_path):
    path = write_xml(xml.geometry(xml.function(method="decal"), xml.triangle(1)))
    assert rules(path, severity="error") == []
    PIL.Image.new("L", (2, 2)).save(tmp_path / "wall.png")
    assert rules(path, severity="error") == ["unsuitable-mapping-method"]


def test_openflight_keeps_its_own_conventions_when_converted(write, tmp_path):
    source = write(flt.Database().file(*(flt.named(73, 80, "l", far_near=(16, "2d", *x)) for x in ((500, 0), (50, 9)))))
    output = tmp_path / "out.xml"
    assert (run("convert", source, "-o", output).exit_code, rules(source), rules(output)) == (0, [], [])
    output.write_text(output.read_text().replace(' converted-from="openflight"', ""))
    assert rules(output) == [RANGES]

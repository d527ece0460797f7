"""What the objects of a transmittal become in the scene."""

import itertools
import math
import struct

import numpy as np
import PIL.Image
import pytest
import scenelint
from scenelint.schema.nodes import Feature
from support import findings, info, mapping_findings, rules, run, stf
from support.stf import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    Linked,
    colour,
    environment,
    features,
    function,
    group,
    image,
    location,
    make,
    polygon,
    primitives,
    save,
    set_group,
    set_index,
    world,
)

COUNT = "texture-coordinate-count"
SQUARE = ((0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0))
PICTURE = image()


def load(folder, *parts):
    return scenelint.load(save(folder, *parts))


def box(folder, *parts):
    facts = info(save(folder, *parts))
    return [*facts["min"], *facts["max"]]


def from_above(path):
    options = "--size", 40, "--view", "top", "--samples", 1, "--unlit", "--background", "black"
    assert run("preview", path, "-o", path.with_suffix(".png"), *options).exit_code == 0
    return np.asarray(PIL.Image.open(path.with_suffix(".png")).convert("RGB"))


def tack(count):
    return make("Tack Point", location((0, 0, 0)), *stf.coordinates(count))


def vector(direction, kind):
    return make("Reference Vector", fields=(*map(float, direction), kind))


def ellipse(*parts):
    return make("Ellipse", location((1, 1, 0)), vector((0, 1, 0), 9), vector((1, 0, 0), 8), *parts, fields=(4.0, 2.0))


def instance(part, *transformation):
    return make(f"{part.name} Instance", *transformation, to=[part])


def mapping_cases():
    """Each is the components of a transmittal's root, and the mapping rules that it breaks."""
    planar, thermal = function(PICTURE), function(PICTURE, channels=stf.THERMAL)
    sphere = function(PICTURE, stf.anchor(stf.AXES), projection=3)
    sets = set_group([[planar, thermal], []], [[planar], [thermal]], primary=2)
    library = make("Property Set Table Library", sets)
    shared, part = primitives(polygon(count=1)), make("Geometry Model", primitives(polygon(count=1)))
    corners = stf.vertices(count=1)
    twice = [make("Polygon", *corners, *own, fields=[bytes(4)]) for own in ([planar], [planar, thermal])]
    return {
        "own functions replace a union's": ([world(planar, thermal, polygon(planar, count=1))], []),
        "through the primary table": ([library, world(set_index(sets, 1), polygon(count=1))], []),
        "a set's functions count": ([library, world(polygon(set_index(sets, 2)))], [COUNT]),
        "own functions beat a set's": ([library, world(polygon(planar, thermal, set_index(sets, 1), count=2))], []),
        "a set on a feature": (
            [library, environment(features(make("Point Feature", set_index(sets, 1))))],
            ["feature-without-anchor"],
        ),
        "a shared union": ([environment(group(group(planar, shared), group(planar, thermal, shared)))], [COUNT]),
        "a shared polygon": ([environment(group(group(planar, shared), primitives(*shared.parts)))], [COUNT]),
        "shared vertices": ([world(*twice)], [COUNT]),
        "not into a model": (
            [make("Model Library", stf.model(part)), environment(group(planar, instance(part)))],
            [COUNT],
        ),
        "a model that nothing instances": ([make("Model Library", stf.model(part)), world(polygon())], [COUNT]),
        "a nested polygon inherits": ([world(polygon(planar, primitives(polygon()), count=1))], [COUNT]),
        "a nested union's functions": ([world(polygon(primitives(planar, polygon(count=1))))], []),
        "a set beats a nested union": (
            [library, world(polygon(primitives(planar, thermal, polygon(set_index(sets, 1), count=1))))],
            [],
        ),
        "a point": ([world(planar, make("Point", location((0, 0, 0)), *stf.coordinates(2)))], [COUNT]),
        "a line": ([world(planar, stf.line())], [COUNT]),
        "a polyhedron": ([world(make("Polyhedron", planar, *(polygon(count=n > 0) for n in range(4))))], [COUNT]),
        "a sound tack point on a polyhedron": ([world(make("Polyhedron", planar, tack(1), polygon(count=1)))], []),
        "a bad tack point on a polyhedron": ([world(planar, make("Polyhedron", tack(2), polygon(count=1)))], [COUNT]),
        "an ellipse with tack points": ([world(ellipse(planar, tack(1), tack(1), tack(1)))], []),
        "tack points alone": ([world(polygon(planar, tack(1)))], ["tack-points-without-coordinates"]),
        "an anchor alone": ([world(polygon(function(PICTURE, stf.anchor())))], ["anchor-without-coordinates"]),
        "below a sphere": ([world(sphere, polygon(planar, count=1))], ["non-planar-with-coordinates"]),
        "a coarse level": ([environment(group(planar, stf.levels((5, 9), (0, 5))))], [COUNT]),
    }


@pytest.mark.parametrize("name", mapping_cases())
def test_the_mapping_rule_before_and_after_conversion(name, tmp_path):
    parts, expected = mapping_cases()[name]
    path = save(tmp_path, *parts)
    assert rules(path) == expected
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    assert (rules(tmp_path / "out.xml"), mapping_findings(tmp_path / "out.xml")) == (expected, mapping_findings(path))


def test_equal_functions_are_one_and_unequal_ones_stay_apart(tmp_path):
    other = image(name="other")
    variants = [
        lambda: function(PICTURE),
        lambda: function(other),
        lambda: function(PICTURE, method=3),
        lambda: function(PICTURE, channels=stf.THERMAL),
        lambda: function(PICTURE, stf.anchor()),
        lambda: function(PICTURE, stf.anchor(stf.CORNERS[::-1])),
    ]
    scene = load(tmp_path, world(*(polygon(variant()) for _ in range(3) for variant in variants)))
    numbers = scene.primitives.appearance.tolist()
    assert (len(set(numbers)), numbers) == (6, numbers[:6] * 3)


def step(name, axis, amount, *parts):
    return make(name, *parts, fields=(axis, float(amount)))


TURN_AND_SHIFT = (0, -1, 0, 10, 1, 0, 0, 20, 0, 0, 1, 30, 0, 0, 0, 1)


@pytest.mark.parametrize(
    ("name", "parts", "expected"),
    [
        ("LSR", [make("Local 4x4", fields=map(float, TURN_AND_SHIFT)), step("Scale", 3, 9)], [9, 20, 30, 10, 21, 30]),
        (
            "LSR",
            [step("Scale", 0, 2), step("Rotation", 2, math.pi / 2), step("Translation", 1, 5)],
            [-1, 5, 0, 0, 7, 0],
        ),
        ("LSR", [step("Scale", 3, 2), step("Rotation", 4, math.pi / 2, vector((1, 0, 0), 7))], [0, 0, 0, 2, 0, 2]),
        (
            "World",
            [location((10, 20, 30)), make("World 3x3", fields=map(float, (0, -1, 0, 1, 0, 0, 0, 0, 1)))],
            [9, 20, 30, 10, 21, 30],
        ),
    ],
)
def test_transformations(name, parts, expected, tmp_path):
    part = make("Geometry Model", primitives(polygon()))
    placed = instance(part, make(f"{name} Transformation", *parts))
    assert box(tmp_path, make("Model Library", stf.model(part)), environment(placed)) == pytest.approx(expected)


def test_a_library_shows_each_model_that_no_other_places(tmp_path):
    shift = make("LSR Transformation", step("Translation", 0, 5))
    wheel = make("Geometry Model", shift, primitives(polygon()))
    car = make("Geometry Model", group(shift, instance(wheel)))
    assert box(tmp_path, make("Model Library", stf.model(wheel), stf.model(car))) == [10, 0, 0, 11, 1, 0]


@pytest.mark.parametrize(("forward", "up", "top"), [(1, 2, [1, 1, 0]), (5, 1, [1, 0, 1]), (1, 0, [1, 1, 0])])
def test_a_local_frame_is_turned_upright(forward, up, top, tmp_path):
    assert box(tmp_path, environment(primitives(polygon()), space=stf.frame(2, forward, up)))[3:] == top


@pytest.mark.parametrize(("angles", "unit", "west"), [(40, 1, 10), (186, math.pi / 180, 10), (40, 1, 179.995)])
def test_geodetic_locations_become_metres(angles, unit, west, tmp_path):
    east = (west + 0.01 + 180) % 360 - 180
    points = [(lon * unit, lat * unit, 5) for lon, lat in ((west, 59.995), (east, 59.995), (west, 60.005))]
    space = stf.frame(3, angles=angles)
    found = box(tmp_path, environment(primitives(polygon(points=points, kind="CD 3D Location")), space=space))
    assert found == pytest.approx([-279, -557.06, 5, 279, 557.06, 5], abs=0.01)


def test_an_anchored_image_drapes_geodetic_terrain(tmp_path):
    corners = [(8, 50), (8, 50.01), (8.015, 50.01), (8.015, 50)]
    aerial = image(stf.anchor(corners[:3], stf.GEODETIC, "CD Surface Location"), stf.domain())
    terrain = polygon(function(aerial), points=[(*each, 0) for each in corners[::-1]], kind="CD 3D Location")
    pixels = from_above(save(tmp_path, environment(primitives(terrain), space=stf.GEODETIC)))
    assert [tuple(pixels[y, x]) for y in (34, 5) for x in (5, 34)] == [RED, GREEN, BLUE, YELLOW]


@pytest.mark.parametrize(
    "space",
    [
        stf.frame(20, 0.1, 0.0, 0.9996, 5e5, 0.0),
        (186, 142, 11, 0, 0, 2, 341, 250, 6, 32),
        (186, 142, 11, 0, 0, 3, 0, 1),
    ],
    ids=["template", "set", "instance"],
)
def test_projected_locations_stay_as_they_are(space, tmp_path):
    points = [(x + 5e5, y + 5e6, 7) for x, y, _ in SQUARE]
    terrain = primitives(polygon(colour((1, 0, 0)), points=points, kind="TM Augmented 3D Location"))
    assert box(tmp_path, environment(terrain, space=space)) == [*points[0], *points[2]]
    assert (rules(tmp_path), tuple(from_above(tmp_path / "scene.stf")[20, 20])) == ([], RED)


def test_colours(tmp_path):
    table = make("Colour Table", stf.primitive_colour((0, 0, 0)), stf.primitive_colour((1, 0.5, 0)))
    palette = make("Colour Table Group", table, fields=(1, 2))
    choices = {
        (1, 0, 0, 0.75): [colour((1, 0, 0), make("Translucency", fields=[0.25]))],
        (0, 1, 1, 1): [colour((1, 0, 0), kind="CMY Colour", part="Ambient Colour")],
        (0, 0.5, 0, 1): [colour((120, 1, 0.5), kind="HSV Colour")],
        (0.5, 0.25, 0, 1): [make("Colour Index", stf.domain(), fields=(b"\1", 2, 0.5), to=[palette])],
        (0, 0, 1, 1): [colour((1, 1, 1), channels=stf.THERMAL), colour((1, 1, 0), mapping=4), colour((0, 0, 1))],
    }
    polygons = (polygon(*each, points=stf.raised(n)) for n, each in enumerate(choices.values()))
    scene = load(tmp_path, make("Colour Table Library", palette), world(*polygons))
    assert scene.primitives.colour.tolist() == [list(each) for each in choices]
    assert (scene.primitives[4].appearance.blend_colour.g, rules(tmp_path)) == (1, [])


def test_vertices_and_rendering_properties(tmp_path):
    shaded = polygon(make("Rendering Properties", stf.domain(), fields=(1, 2, 0, b"\1", b"\3")), flags=1 << 24)
    shaded.parts[1].parts += [colour((0, 1, 0)), vector((0, 0, 1), 16)]
    first, hidden, round_one = load(tmp_path, world(shaded, polygon(flags=1 << 15), ellipse())).primitives
    assert [(each.normal, each.colour and each.colour.g) for each in first.vertices[:2]] == [
        (None, None),
        ((0, 0, 1), 1),
    ]
    appearance = first.appearance
    assert (appearance.two_sided, appearance.flat_shaded, appearance.roles, hidden.appearance.hidden) == (
        True,
        True,
        ("terrain",),
        True,
    )
    assert [each.location for each in round_one.vertices] == [(1, 1, 0), (3, 1, 0), (1, 2, 0)]


def state(low, high=None):
    return (2, 1, low) if high is None else (2, 3, low, high)


@pytest.mark.parametrize(
    ("name", "fields", "link", "values"),
    [
        ("LOD", [1], "Distance LOD Data", [(9.0, 0.0, 99.0, 0.0), (0.0, 0.0, 9.0, 0.0)]),
        ("LOD", [2], "Index LOD Data", [[2], [1]]),
        ("LOD", [3], "Map Scale LOD Data", [[1e6], [5e4]]),
        ("LOD", [4], "Volume LOD Data", [[1], [0]]),
        ("State", [7, 8, 4], "State Data", [(8, 3), (8, 4)]),
        ("State", [7, *state(50)], "State Data", [state(0, 50), state(50, 100)]),
        ("State", [7, 5, "open"], "State Data", [(5, "shut"), (5, "open")]),
    ],
)
@pytest.mark.parametrize("tree", ["Geometry", "Features"])
def test_one_branch_of_alternatives_is_drawn(name, fields, link, values, tree, tmp_path):
    def branch(rgb):
        if tree == "Geometry":
            return primitives(polygon(colour(rgb), points=SQUARE))
        return features(make("Areal Feature", colour(rgb), to=[stf.face(SQUARE)]))

    for order in (1, -1):
        pairs = zip([(1, 0, 0), (0, 1, 0)], values, strict=True)
        branches = [Linked(branch(rgb), make(link, fields=value)) for rgb, value in pairs][::order]
        path = save(tmp_path, environment(make(f"{name} Related {tree}", *branches, fields=(1, 1, *fields))))
        assert (rules(path), tuple(from_above(path)[20, 20])) == ([], GREEN)


def test_every_branch_of_any_aggregate_is_checked(tmp_path):
    names = "Alternate Hierarchy", "Animation", "Classification", "Continuous LOD", "Octant", "Perimeter", "Time"
    aggregates = [make(f"{name} Related Geometry", primitives(), primitives(polygon(count=1))) for name in names]
    halves = make("Separating Plane Relations", primitives(polygon(count=1)))
    path = save(tmp_path, environment(group(*aggregates, make("Separating Plane Related Geometry", halves))))
    assert [(each.rule, each.count) for each in findings(path, ignore=["content-passed-over"])] == [(COUNT, 8)]


def test_feature_outlines(tmp_path):
    a, b, c, d = SQUARE
    road = make("Linear Feature", to=[stf.along(stf.edge(a, b)), stf.along(stf.edge(d, c, b), forwards=0)])
    tower = make("Point Feature", to=[make("Feature Node", location(c))])
    fields = make("Areal Feature", to=[stf.face(SQUARE, universal=1), stf.face((a, b, c)), stf.face((a, c, d))])
    scene = load(tmp_path, environment(features(road, tower, fields)))
    found = [(node.kind, node.locations) for node in scene.nodes if isinstance(node, Feature) and node.kind]
    assert found == [("linear", SQUARE), ("point", (c,)), ("areal", (a, b, c)), ("areal", (a, c, d))]


@pytest.mark.parametrize("order", [1, -1])
def test_a_face_keeps_its_hole(order, tmp_path):
    island = ((1, 1, 0), (3, 1, 0), (3, 3, 0), (1, 3, 0))
    lake = make("Areal Feature", colour((0, 0, 1)), to=[stf.face(*[SQUARE, island[::order]][::order])])
    pixels = from_above(save(tmp_path, environment(features(lake))))
    seen = [tuple(pixels[y, x]) for y, x in itertools.product((5, 20, 34), repeat=2)]
    assert seen == [BLUE] * 4 + [(0, 0, 0)] + [BLUE] * 4


def texels_of(folder, **fields):
    (only,) = load(folder, make("Image Library", image(**fields))).images.values()
    return only.pixels.read().tolist()


@pytest.mark.parametrize(
    ("scan", "stored"),
    list(enumerate(["123456", "456123", "415263", "635241", "321654", "654321", "142536", "362514"])),
)
def test_scan_directions(scan, stored, tmp_path):
    found = texels_of(tmp_path, texels=bytes(map(int, stored)), size=(3, 2, 1), signature=2, bits={1: 8}, scan=scan)
    assert found == [[[1], [2], [3]], [[4], [5], [6]]]


@pytest.mark.parametrize(
    ("fields", "texel"),
    [
        ({"texels": b"\1\2\3\4", "signature": 10, "bits": dict.fromkeys((0, 2, 3, 4), 8)}, [1, 2, 3, 4]),
        ({"texels": b"\x21\x63", "signature": 8, "bits": {0: 8, 1: 8}, "ranges": {0: (0, 99), 1: (0, 99)}}, [85, 255]),
        ({"texels": b"\xff\0", "signature": 2, "bits": {1: 16}}, [254]),
        ({"texels": b"\xff\0", "signature": 2, "bits": {1: 16}, "little": 1}, [1]),
        ({"texels": b"\0\0\xff", "signature": 2, "bits": {1: 24}, "little": 1}, [254]),
        ({"texels": b"\x80", "signature": 1, "bits": {0: 8}, "type": 1}, [0]),
        ({"texels": struct.pack(">3f", 0, 0.2, 1), "bits": {2: 32, 3: 32, 4: 32}, "type": 3}, [0, 51, 255]),
        ({"texels": b"\xf8\x1f", "bits": {2: 5, 3: 6, 4: 5}}, [255, 0, 255]),
        ({"texels": b"\xff\0\0", "model": 2}, [0, 255, 255]),
        ({"texels": b"\x55\xff\xff", "model": 3}, [0, 255, 0]),
        ({"texels": b"\7\1\2", "signature": 17, "bits": {6: 8, 7: 8, 9: 8}}, [7]),
        ({"texels": b"\x80\x80", "signature": 7, "bits": {}}, [128]),
    ],
)
def test_kinds_of_texel(fields, texel, tmp_path):
    assert texels_of(tmp_path, size=(1, 1, 1), **fields) == [[texel]]


def test_images_get_distinct_ids_and_survive_conversion(tmp_path):
    pictures = [image(name="a wall"), image(name="a wall"), image(name="", texels=bytes(24), size=(2, 2, 2))]
    polygons = (polygon(function(each), count=1, points=stf.raised(n)) for n, each in enumerate(pictures))
    path = save(tmp_path, world(*polygons))
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    for scene in map(scenelint.load, (path, tmp_path / "out.xml")):
        shapes = {id: (each.pixels.read().shape, each.depth) for id, each in scene.images.items()}
        assert shapes == {"a_wall": ((2, 2, 3), 1), "a_wall-2": ((2, 2, 3), 1), "unnamed": ((4, 2, 3), 2)}
    assert rules(tmp_path) == []


def test_an_image_that_a_data_table_uses_is_not_unused(tmp_path):
    grid = make("Property Grid Hook Point", make("Property Grid", function(PICTURE)))
    found = findings(save(tmp_path, make("Image Library", PICTURE, image(name="spare")), environment(grid)))
    assert {each.message for each in found} == {"data tables are not read", "nothing uses 1 image: spare"}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([world(make("Finite Element Mesh", *stf.vertices()))], "finite element meshes"),
        ([world(make("Arc", location((5, 5, 0)), *stf.vertices(stf.TRIANGLE[:2])))], "straight lines"),
        ([world(make("Volume Object"))], "volumes"),
        ([world(polygon(make("Polygon Control Link")))], "control links"),
        ([environment(group(make("Reference Surface"), primitives(polygon())))], "reference surface"),
        ([world(polygon(primitives(make("LSR Transformation", step("Scale", 3, 0.5)), polygon())))], "not applied"),
        ([world(polygon(kind="SEC 3D Location"))], "SEC frames"),
        ([environment(primitives(polygon()), space=stf.frame(length=77))], "another unit"),
        ([world(polygon()), environment(primitives(), space=stf.GEODETIC)], "another reference frame"),
        ([world(polygon(function(image(texels=None)), count=1))], "has no texels"),
        ([world(polygon(function(image(signature=99)), count=1))], "cannot be decoded"),
        ([world(polygon(function(PICTURE, projection=9)))], "does not list"),
    ],
)
def test_what_is_skipped_is_reported(parts, words, tmp_path):
    path = save(tmp_path, *parts)
    (finding,) = findings(path)
    assert (finding.rule, finding.severity, words in finding.message) == ("content-passed-over", "note", True)
    assert finding.message in run("info", path).stdout
    assert run("preview", path, "-o", tmp_path / "out.png", "--size", 16).exit_code == 0
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    assert mapping_findings(tmp_path / "out.xml") == []


def on_the_globe(*parts, west=10.0, east=10.02):
    points = [(west, 59.995, 0), (east, 59.995, 0), (east, 60.005, 0), (west, 60.005, 0)]
    return environment(primitives(polygon(*parts, points=points, kind="CD 3D Location")), space=stf.GEODETIC)


def aerial_image(west, south, east, north):
    corners = [(west, south), (west, north), (east, north)]
    return image(stf.anchor(corners, stf.GEODETIC, "CD Surface Location"), stf.domain())


def test_an_image_of_the_whole_world_leaves_the_map_alone(tmp_path):
    path = save(tmp_path, on_the_globe(function(aerial_image(-180, -90, 180, 90))))
    assert rules(path) == ["anchor-without-coordinates"]
    assert info(path)["max"] == pytest.approx([558, 557.06, 0], abs=0.01)


def test_a_polygon_may_span_the_whole_world(tmp_path):
    assert box(tmp_path, on_the_globe(west=-180, east=180))[3] == pytest.approx(180 * 55_800, rel=1e-4)


@pytest.mark.parametrize(
    ("data", "picture", "metres"),
    [
        ((179.99, -179.99), (179.99, -179.99), (-558, 558)),
        ((-179.99, -179.97), (179.99, -179.97), (-1674, 558)),
        ((179.99, -179.99), (-180, -179.99), (0, 558)),
        ((-0.01, 0.01), (-179, 179), (-179 * 55_800, 179 * 55_800)),
    ],
)
def test_anchors_near_the_antimeridian(data, picture, metres, tmp_path):
    aerial = aerial_image(picture[0], 59, picture[1], 61)
    (loaded,) = load(tmp_path, on_the_globe(function(aerial), west=data[0], east=data[1])).images.values()
    assert [x for x, _, _ in loaded.anchor.locations[1:]] == pytest.approx(metres, rel=1e-4, abs=0.01)


def test_an_image_of_another_transmittal_is_anchored_on_this_map(tmp_path):
    urn, aerial = "urn:x-sedris:test:photos:1", aerial_image(10.01, 60, 12, 62)
    save(tmp_path, make("Image Library", aerial), name="photos.stf", urn=urn, publish={"aerial": aerial})
    (loaded,) = load(tmp_path, on_the_globe(function(stf.Foreign(urn, "aerial")))).images.values()
    assert loaded.anchor.locations[0] == pytest.approx((0, 0, 0), abs=0.01)


@pytest.mark.parametrize(
    ("space", "expected"),
    [
        ((40, 142, 11, 0, 0, 3, 341, 6), []),
        ((40, 142, 11, 0, 0, 3, 341, 4), ["anchor-in-wrong-frame"]),
        ((40, 142, 11, 0, 0, 2, 341, 250, 6, 32), ["anchor-in-wrong-frame"]),
    ],
    ids=["geodetic", "geocentric", "UTM"],
)
def test_an_anchor_may_spell_out_a_frame_that_its_root_names(space, expected, tmp_path):
    anchored = function(PICTURE, stf.anchor(stf.CORNERS, stf.GEODETIC, "CD 3D Location"))
    assert rules(save(tmp_path, environment(features(make("Point Feature", anchored)), space=space))) == expected


@pytest.mark.parametrize("through_a_set", [False, True])
def test_every_use_of_an_anchor_in_another_frame_is_reported(through_a_set, tmp_path):
    anchored = function(PICTURE, stf.anchor(stf.CORNERS, stf.GEODETIC, "CD 3D Location"))
    part = set_index(set_group([[anchored]]), 1) if through_a_set else anchored
    polygons = [polygon(part, points=stf.raised(height)) for height in range(3)]
    path = save(tmp_path, world(*polygons, polygon(points=stf.raised(3))))
    (finding,) = [each for each in scenelint.check(path).findings if each.rule == "anchor-in-wrong-frame"]
    assert finding.count == 3
    assert len({location.address for location in finding.locations}) == 3


def test_objects_that_nothing_leads_to_are_not_judged(tmp_path):
    loop = group()
    loop.parts.append(loop)
    strays = [make("Property Set Index", fields=[1]), make("Colour Index", fields=(b"\1", 1, 1.0)), loop]
    top = make("Transmittal Root", to=[*strays, make("Geometry Model", primitives(polygon(count=1)))])
    writer = stf.Writer(top)
    top.to = []
    path = writer.save(tmp_path / "scene.stf")
    assert (rules(path), info(path)["faces"]) == ([], 0)


def test_models_outside_the_library_are_judged_if_they_are_instanced(tmp_path):
    inner = make("Geometry Model", group(primitives((0, 0, 200)), primitives(polygon(count=1))))
    outer = make("Geometry Model", group(instance(inner)))
    assert rules(save(tmp_path, environment(instance(outer)))) == ["damaged-record", COUNT]


def test_a_wireframe_style_does_not_close_a_line(tmp_path):
    wireframe = make("Rendering Properties", stf.domain(), fields=(1, 1, 0, b"\2", b"\3"))
    across_the_middle = from_above(save(tmp_path, world(wireframe, stf.line(points=SQUARE))))[20]
    assert (across_the_middle[:20].any(), across_the_middle[20:].any()) == (False, True)


@pytest.mark.parametrize(("of_union", "expected"), [([], RED), ([colour((0, 0, 1))], BLUE)])
def test_a_nested_polygon_inherits_the_nearest_colour(of_union, expected, tmp_path):
    nested = primitives(*of_union, polygon(primitives(polygon(points=SQUARE)), points=SQUARE))
    pixels = from_above(save(tmp_path, world(polygon(colour((1, 0, 0)), nested, points=SQUARE))))
    assert tuple(pixels[20, 20]) == expected


def test_texels_that_are_one_byte_short(tmp_path):
    path = save(tmp_path, make("Image Library", image(texels=bytes(191), size=(8, 8, 1))))
    assert rules(path, severity="error") == ["unreadable-image"]


def test_an_image_with_a_foreign_component_keeps_its_texels(tmp_path):
    (loaded,) = load(tmp_path, make("Image Library", image(stf.Foreign("urn:other", "citation")))).images.values()
    assert loaded.pixels.read().shape == (2, 2, 3)

"""What stands where, and which alternatives are drawn. Each case is a square in a column of its own."""

import flt
import pytest
import scenelint
from scenelint.schema import limits
from support.previews import RED, block, cell, cells, columns, group, moved, plan, rectangle, shape
from support.scene_xml import element

FEET, INCHES = 4, 5


def square(db, x, name="p", **fields):
    return db.face(name, rectangle(x, 0, x + 1, 1), **fields)


def level(near, far, *content, **more):
    return group(element("LevelOfDetail", near=near, far=far, **more), *content)


def switch(name, *content, current=0, **masks):
    listed = (element("Mask", name=mask, show=show) for mask, show in masks.items())
    return group(element("Switch", *listed, current=current), *content, name=name)


def test_inner_transforms_apply_first(write_xml):
    turn = element("Transform", element("Scale", x=2), element("Rotate", axis="z", degrees=90))
    assert cells(plan(write_xml(moved(group(turn, cell(1)), x=5, y=1)))) == block(4, 3, 5, 5)


def test_instances_and_copies(write):
    db = flt.Database()
    row = flt.group("row", flt.instance(1), extra=flt.matrix(x=2) + flt.replicate(2))
    big = flt.group("big", flt.instance(1), extra=flt.matrix(y=4, scale=2))
    path = write(db.file(flt.definition(1, square(db, 1)), row, big))
    assert cells(plan(path)) == {(1, 0), (3, 0), (5, 0)} | block(2, 4, 4, 6)


def test_a_file_of_nothing_but_models_shows_them(write_xml):
    assert columns(plan(write_xml(element("ModelLibrary", element("Model", cell(2), id="m"))))) == [2]


def test_a_degree_of_freedom_moves_within_its_frame(write_xml):
    motions = element("Motion", kind="yaw", current=90), element("Motion", kind="translate-x", current=2)
    dof = element("DegreeOfFreedom", *motions, origin="4 4 0", x_axis_point="4 5 0", xy_plane_point="3 4 0")
    assert cells(plan(write_xml(group(dof, cell(5, 4))))) == {(3, 7)}  # a quarter turn to (3, 5), then 2 along y


def test_an_external_is_scaled_by_its_units_and_then_placed(write):
    db = flt.Database(units=INCHES)
    write(db.file(db.face("p", rectangle(0, 0, 24, 36))), "part.flt")
    places = (flt.external("part.flt") + flt.matrix(x, 1) for x in (1, 5))
    assert cells(plan(write(flt.Database(units=FEET).file(*places)))) == block(1, 1, 3, 4) | block(5, 1, 7, 4)


def test_an_external_may_take_one_node(write):
    db = flt.Database()
    write(db.file(flt.group("a", square(db, 1)), flt.group("b", square(db, 2))), "part.flt")
    assert columns(plan(write(flt.Database().file(flt.external("part.flt<b>"))))) == [2]


@pytest.mark.parametrize(
    ("href", "warning"),
    [("gone.flt", "gone.flt is left out"), ("model.flt", "leads back to itself"), ("part.flt<x>", 'no node "x"')],
)
@pytest.mark.parametrize("highlight", [False, True])
def test_an_external_that_cannot_be_drawn_is_a_warning(write, href, warning, highlight):
    db = flt.Database()
    write(db.file(square(db, 5)), "part.flt")
    with pytest.warns(UserWarning, match=".") as said:
        assert columns(plan(write(db.file(square(db, 1), flt.external(href))), highlight=highlight)) == [1]
    assert warning in str(said[0].message)


SWITCHES = (
    switch("door", cell(0), cell(1), cell(2), shut="0", open="1 2", current=1),
    switch("lamp", cell(4), cell(5), cell(6), off="0", on="1", broken="2"),
)


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (None, [1, 2, 4]),
        (0, [0, 4]),
        (2, [1, 2, 6]),
        ("on", [1, 2, 5]),
        ({"door": "shut"}, [0, 4]),
        ({"": 1, "door": 0}, [0, 5]),
    ],
)
def test_switches(write_xml, selection, expected):
    assert columns(plan(write_xml(*SWITCHES), switch=selection)) == expected


@pytest.mark.parametrize("selection", [3, "ajar", {"gate": 0}, {"door": "on"}])
def test_a_mask_that_no_switch_has_is_an_error(write_xml, selection):
    with pytest.raises(ValueError, match="switch: no switch"):
        plan(write_xml(*SWITCHES), switch=selection)


LEVELS = {
    "in any order": (
        [level(500, 900, cell(2)), level(0, 100, cell(0)), level(100, 500, cell(1))],
        [[0], [1], [2], [2]],
    ),
    "by significant size": (
        [level(0, 0, cell(x), significant_size=size) for x, size in ((1, 2), (2, 8), (0, 0.5))],
        [[0], [1], [2]],
    ),
    "overlapping, to fade": (
        [level(0, 110, cell(0)), level(100, 520, cell(1)), level(500, 900, cell(2))],
        [[0], [1], [2]],
    ),
    "beside one for all distances": (
        [level(0, 100, cell(0)), level(100, 900, cell(1)), level(0, 900, cell(5)), cell(6)],
        [[0, 5, 6], [1, 5, 6]],
    ),
    "of two tiles": (
        [level(0, 100, cell(0)), level(100, 900, cell(1)), level(0, 110, cell(4)), level(110, 900, cell(5))],
        [[0, 4], [1, 5]],
    ),
    "in groups apart": ([group(level(0, 100, cell(0))), group(level(100, 900, cell(1)))], [[0], [1], [1]]),
    "nested": (
        [level(500, 900, cell(2)), level(0, 500, level(100, 500, cell(1)), level(0, 100, cell(0)))],
        [[0], [2]],
    ),
    "never near": ([level(50, 100, cell(0)), level(100, 900, cell(1))], [[0], [1]]),
}


@pytest.mark.parametrize("name", LEVELS)
def test_levels_of_detail(write_xml, name):
    levels, expected = LEVELS[name]
    path = write_xml(group(*levels))
    assert [columns(plan(path, lod=lod or None)) for lod in range(len(expected))] == expected


def test_cdb_levels_in_openflight(write):
    db = flt.Database()
    levels = (flt.named(73, 80, "l", size=(72, "d", size)) + flt.children(square(db, size)) for size in (4, 1, 2))
    assert columns(plan(write(db.file(flt.group("g", *levels))))) == [1]


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("site", [1, 2, 3, 4]),
        ("roof", [1, 2, 4]),
        ("shed/roof", [4]),
        ("left", [1]),
        ("hall/roof/right", [2]),
        ("far", [7]),
    ],
)
def test_a_node_is_drawn_alone_where_it_stands(write_xml, node, expected):
    hall = group(group(cell(0, name="left"), cell(1, name="right"), name="roof"), cell(2), name="hall")
    coarse = group(element("LevelOfDetail", near=9), cell(6), name="far")
    site = moved(hall, group(group(cell(3), name="roof"), name="shed"), level(0, 9), coarse, x=1, name="site")
    assert columns(plan(write_xml(site, group(cell(0))), node=node)) == expected


def test_a_named_face_brings_its_subfaces(write_xml):
    path = write_xml(group(shape(rectangle(0, 0, 2, 1), (0, 0, 0), cell(1, 0, RED), name="wall"), cell(5)))
    assert columns(plan(path, node="wall")) == [1]


@pytest.mark.parametrize(("node", "hint"), [("hanger", 'did you mean "hangar"'), ("gar", "no node"), ("", "no node")])
def test_an_unknown_node_is_an_error(write_xml, node, hint):
    with pytest.raises(ValueError, match=hint):
        plan(write_xml(group(cell(0), name="hangar")), node=node)


@pytest.mark.parametrize(("time", "expected"), [(None, [1, 2]), ("day", [1, 2]), ("dusk", [0, 2]), ("night", [0, 1])])
def test_objects_follow_the_time_of_day(write, time, expected):
    db = flt.Database()
    objects = [flt.object_("o", square(db, x), flags=(12, "I", 0x80000000 >> x)) for x in range(3)]
    assert columns(plan(write(db.file(*objects)), time=time)) == expected


@pytest.mark.parametrize(("flags", "expected"), [(0, [0, 1, 2]), (0x40000000, [0]), (0x02000000, [2])])
def test_a_flipbook_shows_its_first_frame(write, flags, expected):
    db = flt.Database()
    assert (
        columns(plan(write(db.file(flt.group("g", *(square(db, x) for x in range(3)), flags=(16, "I", flags))))))
        == expected
    )


def test_hidden_faces_and_lights_that_are_off_are_left_out(write, write_xml):
    db = flt.Database()
    assert columns(plan(write(db.file(square(db, 0, flags=(44, "I", 0x34000000)), square(db, 1))))) == [1]
    systems = (
        group(element("LightPointSystem", state=state), shape([(x, 0.5)], tag="LightPoints"))
        for x, state in ((1.5, "off"), (5.5, "on"))
    )
    assert columns(plan(write_xml(*systems))) == [4, 5, 6]


@pytest.mark.parametrize(
    ("draw_type", "left_out"),
    [(0, set()), (2, block(1, 1, 5, 5)), (3, block(0, 1, 5, 5))],
    ids=["solid", "closed", "open"],
)
def test_wireframe_draw_types_are_lines(write, draw_type, left_out):
    db = flt.Database()
    corners = rectangle(0.4, 0.4, 5.6, 5.6)
    assert cells(plan(write(db.file(db.face("p", corners, draw=(18, "B", draw_type)))))) == block(0, 0, 6, 6) - left_out


def test_an_outlined_face_has_its_edges_in_the_alternate_colour(write):
    db = flt.Database()
    fields = {"draw": (18, "B", 4), "flags": (44, "I", 0x10000000), "alternate": (60, "4B", 255, 0, 0, 255)}
    pixels = plan(write(db.file(db.face("p", rectangle(0.4, 0.4, 5.6, 5.6), **fields))))
    assert (cells(pixels), cells(pixels[..., 1:])) == (block(0, 0, 6, 6), block(1, 1, 5, 5))


def doubling(depth):
    db = flt.Database()
    levels = (flt.definition(n, flt.instance(n - 1), flt.instance(n - 1)) for n in range(1, depth + 1))
    return db.file(flt.definition(0, square(db, 0)), *levels, flt.instance(depth), flt.group("shed", square(db, 3)))


def test_a_scene_past_the_limit_is_refused_but_a_part_of_it_is_not(write):
    path = write(doubling(60))
    with pytest.raises(scenelint.LoadError, match="limit for a preview"):
        plan(path)
    assert columns(plan(path, node="shed")) == [3]


def test_the_limit_counts_the_vertices_of_copies_and_externals(write, write_xml, monkeypatch):
    write(doubling(3), "part.flt")  # nine squares
    path = write_xml(moved(element("External", href="part.flt"), copies=1, y=1))
    monkeypatch.setattr(limits, "PLACED_CORNERS", 2 * 9 * 4)
    assert cells(plan(path)) == {(0, 0), (3, 0), (0, 1), (3, 1)}
    monkeypatch.setattr(limits, "PLACED_CORNERS", 2 * 9 * 4 - 1)
    with pytest.raises(scenelint.LoadError, match="71 vertices"):
        plan(path)


def test_deep_nesting(write):
    db = flt.Database()
    face = square(db, 2)
    assert columns(plan(write(db.file((flt.group("g") + flt.PUSH) * 3000, face, flt.POP * 3000)))) == [2]

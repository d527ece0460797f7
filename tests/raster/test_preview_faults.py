"""Highlighting, the modes, the sheet, and scenes that are damaged."""

import flt
import numpy as np
import pytest
from PIL import Image
from support import UVS
from support.previews import (
    BLACK,
    WHITE,
    block,
    cells,
    colours,
    columns,
    covered,
    group,
    picture,
    plan,
    rectangle,
    shape,
    vertex,
)
from support.scene_xml import element, function, scene

WIDE = {"size": (48, 16), "eye": (24, 8, 9), "target": (24, 8, 0), "ortho": 48}


def panel(number, z=0):
    """One of three that stand in a row in WIDE."""
    return rectangle(16 * number + 3.5, 3.5, 16 * number + 12.5, 12.5, z)


def hue(rgb):
    red, green, blue = rgb
    if max(rgb) - min(rgb) < 16:
        return "dim" if 0 < max(rgb) < 140 else "other"
    if red > 200 and blue < 70:
        return "red" if green < 70 else "amber"
    return "blue" if blue > 200 and red < 80 else "other"


def hues(path, **options):
    return [hue(rgb) for rgb in plan(path, **WIDE, highlight=True, **options)[8, 8::16]]


def mapped(points, repeats=1, image="plain"):
    pairs = zip(points, UVS, strict=True)
    corners = (vertex(point, element("TextureCoordinate", s=s * repeats, t=t * repeats)) for point, (s, t) in pairs)
    return element("Polygon", function(image), *corners)


def unmapped(points, **appearance):
    """It has a function and no coordinates, which is an error."""
    return shape(points, WHITE, function(), **appearance)


lacking_coordinates = pytest.mark.filterwarnings("ignore:.*lack the coordinates")


@lacking_coordinates
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["dim", "red", "amber"]),
        ({"select": "path-case"}, ["dim", "dim", "amber"]),
        ({"ignore": ["path-case"]}, ["dim", "red", "dim"]),
    ],
)
def test_findings_are_painted_by_severity(write, options, expected):
    db = flt.Database("wall.rgb", "WALL.png")
    faces = db.face("sound", panel(0)), db.face("bare", panel(1), 0), db.face("case", panel(2), 1, UVS)
    assert hues(write(db.file(*faces)), **options) == expected


@lacking_coordinates
def test_the_most_severe_finding_decides(write):
    db = flt.Database("WALL.png")
    assert hues(write(db.file(db.face("both", panel(0), 0), db.face("one", panel(1), 0, UVS))))[:2] == ["red", "amber"]


@lacking_coordinates
def test_every_face_of_a_finding_is_painted_in_every_placement_and_file(write):
    db = flt.Database("wall.rgb")
    faces = [db.face(f"p{n}", rectangle(n % 8, n // 8, n % 8 + 1, n // 8 + 1), 0) for n in range(64)]
    write(db.file(*faces), "part.flt")
    path = write(flt.Database().file(*(flt.external("part.flt") + flt.matrix(x, 4) for x in (4, 36))))
    pixels = plan(path, **WIDE, highlight=True)
    assert {hue(rgb) for rgb in colours(pixels[4:12, np.r_[4:12, 36:44]])} == {"red"}


def test_a_finding_on_a_pattern_image_paints_the_surfaces_that_it_fills(write):
    images = element("ImageLibrary", element("Image", id="tile", href="WALL.png"))
    table = element("PatternTable", element("Pattern", index=1, image="tile"))
    surfaces = (
        group(element("Interior", style=style), shape(panel(number), WHITE))
        for number, style in enumerate(["solid", "pattern", "solid"])
    )
    path = write(element("Scene", images, table, *surfaces, version=1), "scene.xml")
    assert hues(path) == ["dim", "amber", "dim"]


def test_a_finding_on_an_external_paints_what_that_one_brings(write):
    db = flt.Database()
    write(db.file(db.face("p", panel(0))), "part.flt")
    places = (flt.external(href) + flt.matrix(x) for href, x in (("part.flt", 0), ("PART.flt", 16), ("part.flt", 32)))
    assert hues(write(flt.Database().file(*places))) == ["dim", "amber", "dim"]


@lacking_coordinates
def test_a_finding_shows_when_it_is_turned_away_covered_or_tiny(write_xml):
    tiny = rectangle(40, 8, 40.001, 8.001)
    path = write_xml(group(unmapped(panel(0)[::-1]), unmapped(panel(1)), shape(panel(1, 1)), unmapped(tiny)))
    assert hues(path) == ["red", "dim", "red"]
    assert hue(plan(path, **WIDE, highlight=True)[3, 24]) == "red"  # the outline of the covered one


def test_a_sound_scene_is_dimmed_with_a_warning(write_xml):
    with pytest.warns(UserWarning, match="nothing is highlighted"):
        assert hues(write_xml(group(*(shape(panel(n), (255, 0, 0)) for n in range(3))))) == ["dim"] * 3


def test_findings_on_what_is_not_drawn_are_a_warning(write_xml):
    levels = [(0, 9, shape(panel(0)) + shape(panel(2))), (9, 99, unmapped(panel(0)) + unmapped(panel(1)))]
    path = write_xml(*(group(element("LevelOfDetail", near=near, far=far), faces) for near, far, faces in levels))
    with pytest.warns(UserWarning, match="not shown on 2 of its primitives"):
        assert hues(path)[0] == "dim"


def test_a_finding_on_a_node_that_draws_nothing_is_a_warning(write):
    db = flt.Database()
    with pytest.warns(UserWarning, match="nothing is highlighted"):
        assert hues(write(db.file(db.face("p", panel(0)), flt.instance(7))))[0] == "dim"


def test_wireframe_shows_the_edges_of_polygons_that_are_not_hidden(write_xml):
    path = write_xml(group(shape(rectangle(0.5, 0.5, 6.5, 6.5)), shape(rectangle(2.5, 2.5, 4.5, 4.5, -1))))
    bright = plan(path, mode="wireframe") > 128
    assert cells(bright) == block(0, 0, 7, 7) - block(1, 1, 6, 6)


def test_the_checker_follows_the_coordinates_and_not_the_image(write_xml):
    def drawn(repeats, side):
        path = write_xml(group(mapped(rectangle(0, 0, 8, 8), repeats)))
        return plan(path, size=side, mode="checker")

    once, twice = drawn(1, 64), drawn(2, 128)
    assert len(colours(once)) >= 16  # the image is black
    assert np.abs(twice - np.tile(once, (2, 2, 1))).max() <= 1


@pytest.mark.parametrize("mode", ["checker", "texel-density"])
def test_what_has_no_texture_is_grey(write_xml, mode):
    pixels = plan(write_xml(group(shape(rectangle(0, 0, 8, 8), (255, 0, 0)))), size=64, mode=mode)
    assert colours(pixels[32:]) == {(140, 140, 140)}


@pytest.mark.parametrize(
    ("units", "repeats", "colour"),
    [
        ("metres", 0.125, (65, 68, 135)),  # 64 texels * 0.125 / 8 m = 1
        ("metres", 2, (34, 168, 132)),  # 16
        ("kilometres", 500, (42, 120, 142)),  # 4
    ],
)
def test_texel_density_is_by_the_metre_and_matches_the_key(write, tmp_path, units, repeats, colour):
    Image.new("RGB", (64, 64)).save(tmp_path / "wall.png")
    text = scene(group(mapped(rectangle(0, 0, 8, 8), repeats))).replace("<Scene", f'<Scene units="{units}"')
    path = write(text, "scene.xml")
    for camera in ({}, {"ortho": None, "eye": (4, 0, 3), "fov": 5}):
        pixels = plan(path, size=(256, 64), mode="texel-density", **camera)
        assert colours(pixels[32:]) == {colour}
    assert colour in colours(plan(path, size=(256, 64), mode="texel-density", ortho=900)[:16])


def test_a_sheet_holds_the_four_views_with_labels(write_xml):
    path = write_xml(group(shape([(0, 0, 0), (5, 1, 0), (1, 2, 3)], two_sided="true")))
    sheet = picture(path, size=(201, 160), sheet=True)[::-1]
    panes = {"iso": sheet[:80, :100], "top": sheet[:80, 100:], "front": sheet[80:, :100], "side": sheet[80:, 100:]}
    labels = set()
    for view, pane in panes.items():
        alone = picture(path, size=pane.shape[1::-1], view=view)[::-1]
        assert np.array_equal(pane[16:-1, 1:-1], alone[16:-1, 1:-1])
        assert covered(alone[16:]).any()
        labels.add(pane[1:15, 1:20].tobytes())
    assert len(labels) == 4


@pytest.mark.parametrize(("content", "reason"), [(None, "was not found"), (b"junk", "cannot be read")])
def test_a_texture_that_is_lost_is_a_magenta_checker(write, content, reason):
    if content:
        write(content, "gone.rgb")
    db = flt.Database("gone.rgb")
    faces = [db.face("p", rectangle(0, 0, 8, 8), 0, UVS, colour=(56, "4B", 255, 0, 255, 0)) for _ in range(2)]
    with pytest.warns(UserWarning, match=f"gone.rgb {reason}") as said:
        pixels = plan(write(db.file(*faces)), size=64)
    assert len(said) == 1
    assert {(255, 0, 255)} < colours(pixels)  # even on a green face
    assert not pixels[..., 1].any()


def test_a_file_that_is_cut_off_is_drawn_as_far_as_it_goes(write):
    db = flt.Database()
    data = db.file(*(db.face("p", rectangle(x, 0, x + 1, 1)) for x in range(3)))
    with pytest.warns(UserWarning, match="cut off"):
        assert columns(plan(write(data[:-50]))) == [0, 1]


@pytest.mark.parametrize("junk", [float("nan"), float("inf"), 1e200])
def test_a_vertex_that_is_nowhere_loses_only_its_face(write, junk):
    db = flt.Database()
    sound, lost = db.face("p", rectangle(0, 0, 1, 1)), db.face("q", [(0, 0, 0), (junk, 0, 0), (0, 9, 0)])
    expected = picture(write(db.file(sound)), size=16)
    with pytest.warns(UserWarning, match="keep 1 of its primitives"):
        assert np.array_equal(picture(write(db.file(lost, sound)), size=16), expected)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("", "nothing to draw"),
        (shape(rectangle(0, 0, 1, 1)[::-1]), "nothing is in sight"),
        (shape([(1, 1, 1)] * 4), "nothing is in sight"),
    ],
)
def test_an_empty_picture_is_explained(write_xml, content, warning):
    with pytest.warns(UserWarning, match=warning):
        assert colours(picture(write_xml(group(content)), size=8)) == {BLACK}

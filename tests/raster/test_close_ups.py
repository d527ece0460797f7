"""The close-up of a finding, in the HTML report and from `preview --finding`."""

import os
import struct

import flt
import numpy as np
import pytest
import scenelint
from PIL import Image
from scenelint.geometry.levels import lod_of
from scenelint.runner.report import pictures
from support import CORPUS, QUAD, UVS, need_corpus, run
from support.close_ups import box, figures, figures_in, paint, shares
from support.polygons import QUAD_STRIP, STRIP, Face, moved, written
from support.previews import WHITE, group, rectangle, shape
from support.previews import moved as translated
from support.projects import INHERIT_ALL, checked, referring, textured, unmapped
from support.scene_xml import element, feature, function

PLAIN_TO_SEE = 0.01  # of the picture
SMALL = rectangle(0, 0, 0.1, 0.1)


@pytest.fixture(autouse=True)
def _small_pictures(in_project, monkeypatch):
    monkeypatch.setattr(pictures, "SIZE", (200, 150))


def faulty(points=SMALL, **appearance):
    return shape(points, WHITE, function(), **appearance)


def the_close_up(*arguments):
    (figure,) = figures(*arguments)
    assert figure.alt.startswith("Close-up")
    return figure


def planted(write, model, choose):
    """A copy of a real model, in which one small face names a texture that the palette lacks."""
    need_corpus()
    path = next(CORPUS.rglob(model))
    scene, data = scenelint.load(path), bytearray(path.read_bytes())
    primitives = scene.primitives
    first_three = primitives.corners.vertex[primitives.corners.start[:-1, None] + np.arange(3)]
    a, b, c = primitives.vertices.location[first_three].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)
    sizes = np.linalg.norm(areas, axis=1)
    is_compact = sizes > 0.2 * np.linalg.norm([b - a, c - a, c - b], axis=2).max(axis=0) ** 2
    rows = np.flatnonzero(choose(scene, areas) & is_compact)
    row = rows[sizes[rows].argmin()]
    assert sizes[row] ** 0.5 < np.ptp(primitives.vertices.location, axis=0).max() / 50
    struct.pack_into(">h", data, primitives.position[row] + 28, 999)
    return write(bytes(data))


def test_one_small_face_at_the_back_of_a_real_model(write):
    path = planted(write, "tank.FLT", lambda scene, areas: (areas[:, 1] > 0) & (areas @ (1, -1, 1) < 0))
    assert shares(the_close_up(path, "--select", "texture-not-in-palette").pixels)["red"] > PLAIN_TO_SEE


def test_one_small_face_in_the_coarsest_level_of_a_real_model(write):
    def is_in_coarsest(scene, areas):
        levels = [index for index, node in enumerate(scene.nodes) if lod_of(node)]
        coarsest = max(levels, key=lambda index: scene.nodes[index].lod.significant_size)
        return np.isin(scene.primitives.node, scene.model_copy(update={"roots": [coarsest]}).parents_first())

    figure = the_close_up(planted(write, "*coronado_bridge.flt", is_in_coarsest), "--select", "texture-not-in-palette")
    assert (shares(figure.pixels)["red"] > PLAIN_TO_SEE, "Level of detail 1" in figure.caption) == (True, True)


@pytest.mark.parametrize("side", range(6))
def test_the_camera_goes_round_to_where_a_face_can_be_seen(write_xml, side):
    walls = box(10)
    centre = np.mean(walls[side], axis=0)
    sign = (np.array(walls[side]) - centre) / 50 + centre * 1.001
    figure = the_close_up(write_xml(group(*map(shape, walls), faulty(sign))))
    assert (shares(figure.pixels)["red"] > 0.03, "seen through" in figure.caption.lower()) == (True, False)


def test_what_encloses_a_face_is_made_see_through(write_xml):
    figure = the_close_up(write_xml(group(*map(shape, box(0.13)), faulty())))
    assert (shares(figure.pixels)["red"] > PLAIN_TO_SEE, "Seen through" in figure.caption) == (True, True)


def test_a_flipped_face_is_seen_from_outside(write):
    walls = box(1)
    faces = [Face(wall[::-1] if number == 0 else wall) for number, wall in enumerate(walls)]
    figure = the_close_up(written(write, "flt", *faces), "--select", "flipped-polygon")
    assert (shares(figure.pixels)["amber"] > 0.1, "through" in figure.caption) == (True, False)


SOUND = group(*map(shape, box(1)))
MASKS = element("Switch", element("Mask", name="whole", show="0"), element("Mask", name="wreck", show="1"))
LIBRARY = element("ModelLibrary", element("Model", faulty(), id="hut"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (group(MASKS, SOUND, group(faulty()), name="damage"), "Switch damage at mask wreck."),
        (group(MASKS, SOUND, SOUND, group(faulty()), name="damage"), "A child that no mask of switch damage shows."),
        (group(element("Animation"), SOUND, group(faulty()), name="flag"), "Frame 1 of flag."),
        (group(group(faulty(), hide_at="day")), "Hidden faces shown."),
        (group(faulty(hidden="true")), "Hidden faces shown."),
        (LIBRARY + SOUND, "at fault"),
        (LIBRARY + translated(element("Instance", model="hut"), x=500, copies=9), "model"),
        (feature(function()), "at fault"),
    ],
    ids=["mask", "no mask", "frame", "night", "hidden", "unplaced model", "copies", "feature"],
)
def test_the_state_that_holds_the_fault_is_drawn(write_xml, content, words):
    figure = the_close_up(write_xml(content), "--select", "mapping")
    assert (shares(figure.pixels)["red"] > PLAIN_TO_SEE, figure.caption.endswith(words)) == (True, True)


def test_of_a_switch_only_the_child_that_no_mask_shows_is_painted(write_xml):
    path = write_xml(group(MASKS, SOUND, SOUND, group(shape(moved(SMALL, 1.5))), name="damage"))
    figure = the_close_up(path, "--select", "unreachable-switch-child")
    assert (list(shares(figure.pixels)), "A child that no mask" in figure.caption) == (["blue"], True)


def test_there_is_an_overview_unless_the_fault_is_the_whole_model(write_xml):
    for content, has_overview in ((group(faulty()), False), (group(faulty(), SOUND), True)):
        figure = the_close_up(write_xml(content))
        is_white = figure.pixels.min(axis=2) > 215
        assert (is_white.any(), "its place in the model" in figure.caption) == (has_overview, has_overview)


def test_each_finding_paints_only_its_own_faces(write):
    db = flt.Database("wall.rgb")
    dent = [(1, 0, 0), (2, 0, 0), (1.2, 0.2, 0), (1, 1, 0)]
    path = write(db.file(db.face("bare", QUAD, 0), db.face("dented", dent)))
    assert [list(shares(each.pixels)) for each in figures(path, "--profile", "strict")] == [["red"], ["amber"]]


def test_both_faces_of_a_pair_are_painted_and_explained(write):
    path = written(write, "flt", Face(), Face(moved(QUAD, 0.5), "red"))
    figure = the_close_up(path, "--select", "coplanar-overlap")
    assert (list(shares(figure.pixels)), "the other face" in figure.caption) == (["amber", "green"], True)


@pytest.mark.parametrize("kind", [STRIP, QUAD_STRIP])
def test_in_a_mesh_only_the_faulty_face_is_painted(write, kind):
    points = [(x, y, 0) for x in range(12) for y in (1, 0)]
    path = written(write, "flt", Face([points[n] for n in (8, 9, 10)]), Face(points, shape=kind))
    columns = paint(the_close_up(path, "--select", "duplicate-polygon").pixels)["amber"][45:].any(axis=0)
    assert 0.1 < columns.mean() < 0.5


def test_of_places_far_apart_the_first_is_framed(write_xml):
    figure = the_close_up(write_xml(group(*(faulty(moved(SMALL, 100 * x)) for x in range(3)))))
    assert (shares(figure.pixels)["red"] > PLAIN_TO_SEE, figure.caption.endswith("1 of the 3 places.")) == (True, True)


@pytest.mark.parametrize("last", [(2, 0, 0), (0, 0, 0), (float("nan"), 0, 0)], ids=["no area", "a line", "nowhere"])
def test_a_face_with_nothing_to_paint_is_marked(write, last):
    path = written(write, "flt", Face(rectangle(-1, -1, 3, 1)), Face([(0, 0, 0), (1, 0, 0), last]))
    assert shares(the_close_up(path, "--select", "zero-area-polygon,non-finite-value").pixels)


def test_a_level_that_holds_only_an_external_paints_that(write, write_xml):
    db = flt.Database()
    write(db.file(db.face("p", QUAD)), "tile.flt")
    path = write_xml(group(group(element("LevelOfDetail", near=9, far=1), element("External", href="tile.flt"))))
    assert shares(the_close_up(path).pixels)["red"] > 0.1


def test_a_masters_own_fault_does_not_load_all_its_tiles(write, write_xml, loaded):
    tiles = [write(textured("wall.rgb"), f"{number}.flt").name for number in range(51)]
    path = write_xml(group(faulty(), *(element("External", href=tile) for tile in tiles)))
    assert "Other externals left out" in the_close_up(path).caption
    assert loaded.count("0.flt") == 1


def test_a_fault_of_a_path_paints_nothing(write):
    (figure,) = figures(write(textured("WALL.rgb")))
    assert (figure.alt, shares(figure.pixels)) == ("Preview of model.flt", {})


def test_the_cap_keeps_the_most_severe_and_a_child_is_drawn_in_its_context(write):
    write(textured("WALL.rgb"), "a.flt"), write(b"junk", "b.flt")
    write(unmapped("roof").replace(b"wall.rgb", b"gone.rgb"), "parts/child.flt")
    write(referring("parts/child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    page = run("check", "--format", "html", "--max-pictures", 2).stdout
    (figure,) = figures_in(page)
    assert (figure.alt, shares(figure.pixels)["red"] > 0.1) == (
        "Close-up of texture-coordinate-count in parts/child.flt",
        True,
    )
    assert ("No picture: this is not an OpenFlight file" in page, "2 of 3 pictures drawn" in page) == (True, True)


@pytest.mark.skipif(os.name == "nt", reason="a spawned worker does not inherit the test's patches")
def test_workers_draw_the_same_pictures_and_one_may_die(write, monkeypatch):
    for number in range(6):
        write(unmapped("roof"), f"{number}.flt")
    alone, parent, draw = figures(), os.getpid(), pictures._close_up

    def dying(scene, *more):
        assert os.getpid() != parent
        return os._exit(1) if scene.source.path.name == "5.flt" else draw(scene, *more)

    monkeypatch.setattr(pictures, "_close_up", dying)
    page = run("check", "--format", "html", "--jobs", 2).stdout
    assert np.array_equal([each.pixels for each in figures_in(page)], [each.pixels for each in alone[:5]])
    assert "the process that was drawing it died" in page


@pytest.fixture
def two_faults(write):
    db = flt.Database("wall.rgb", "WALL.png")
    dent = [(1, 0, 0), (2, 0, 0), (1.2, 0.2, 0), (1, 1, 0)]
    write(db.file(db.face("bare", QUAD, 0), db.face("dented", dent), db.face("case", moved(QUAD, 5), 1, UVS)))


def preview(*flags):
    return run("preview", "model.flt", "-o", "out.png", "--size", "200x150", *flags)


@pytest.mark.usefixtures("two_faults")
def test_preview_draws_one_finding_by_its_fingerprint_or_its_rule():
    (error,) = checked("--select", "mapping")["findings"]
    for wanted, colours in ((error["fingerprint"][:8], ["red"]), ("concave-polygon", ["amber"])):
        assert preview("--highlight", "--finding", wanted).stderr == ""
        with Image.open("out.png") as image:
            assert (image.size, list(shares(np.asarray(image).astype(int)))) == ((200, 150), colours)
    assert "nothing is painted" in preview("--finding", "path-case").stderr


@pytest.mark.usefixtures("two_faults")
@pytest.mark.parametrize(
    ("flags", "complaint"),
    [(["nonsense"], "(path-case at texture 1)"), (["path-case", "--lod", 0], "cannot be used with --lod")],
)
def test_preview_refuses_a_finding_that_it_cannot_draw(flags, complaint):
    result = preview("--finding", *flags)
    assert (result.exit_code, complaint in result.stderr) == (2, True)

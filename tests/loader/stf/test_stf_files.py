"""The container: byte orders, references, finding the files, and damage."""

import random
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
import scenelint
from scenelint.loader.kinds import root_file
from scenelint.loader.stf.cursors import Cursor
from scenelint.schema import limits
from support import errors, findings, info, outline, recase, rules, run, stf
from support.stf import Foreign, Object, environment, function, group, image, make, polygon, primitives, save, world

COUNT = "texture-coordinate-count"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


def town():
    """Enough objects for every form of reference, and lists of every length. The last polygon is at fault."""
    shared = function(image())
    streets = [primitives(*(polygon(shared, count=1) for _ in range(n % 9 + 1))) for n in range(30)]
    return environment(group(*streets, stf.levels((10, 20), (0, 10)), primitives(polygon(shared))))


@pytest.fixture
def root(tmp_path):
    return save(tmp_path, world(polygon(function(image()), count=1)))


@pytest.fixture
def content(root):
    return root.with_name("scene_00000.stf")


def patch(path, offset, data):
    old = bytearray(path.read_bytes())
    old[offset : offset + len(data) or None] = data
    path.write_bytes(old)


def the_finding(path):
    (finding,) = findings(path)
    return finding.rule, finding.message


@pytest.mark.parametrize(
    ("data", "unsigned", "signed"),
    [("3F", 63, 63), ("7F", 127, -1), ("C000", 64, 64), ("D47D", 16084, -300), ("FFFFFFFF0F", 2**32 - 1, -1)],
)
def test_numbers(data, unsigned, signed):
    assert (Cursor(bytes.fromhex(data), "<").uvar(), Cursor(bytes.fromhex(data), "<").svar()) == (unsigned, signed)


@pytest.mark.parametrize(
    "options",
    [
        {"order": ">"},
        {"compress": False},
        {"slots": 3},
        {"slots": 20, "blocks": 9, "order": ">"},
        {"spare": b"\xff\x90"},
    ],
    ids=["big-endian", "uncompressed", "far blocks", "many files", "unused bytes"],
)
def test_the_encoding_does_not_change_the_scene(options, tmp_path):
    plain, other = save(tmp_path, town()), save(tmp_path, town(), name="other.stf", **options)
    assert outline(scenelint.load(other)) == outline(scenelint.load(plain))
    assert info(other)["objects"] == info(plain)["objects"]
    assert scenelint.load(other).images["quadrants"].pixels.read().tolist()[1][0] == list(stf.BLUE)
    assert rules(other) == [COUNT]


def test_a_finding_gives_the_path_and_the_address(tmp_path):
    bad = polygon(function(image()))
    (finding,) = findings(
        save(tmp_path, environment(group(primitives(), primitives(polygon(), bad))), slots=4, blocks=2)
    )
    assert finding.node == "Environment Root/Union Of Geometry Hierarchy/Union Of Primitive Geometry 2/Polygon 2"
    assert (finding.address, finding.offset, bad.at) == ("1,1,0", None, "1,1,0")
    assert finding.message.endswith(f"(see the vertex at {bad.parts[0].at})")


def test_fingerprints_outlast_a_change_of_addresses(tmp_path):
    def scene():
        return environment(primitives(polygon(function(image())), make("Point")), stf.features(function(image())))

    before, after = (findings(save(tmp_path, scene(), slots=slots)) for slots in (256, 2))
    assert len(before) == 3
    assert {each.fingerprint for each in before} == {each.fingerprint for each in after}


def test_a_content_file_leads_to_its_root(root, content, tmp_path):
    assert [Path(file.file).name for file in scenelint.check([content, root, tmp_path]).files] == [root.name]
    assert info(content)["faces"] == 1
    renamed = root.rename(tmp_path / "renamed.stf")
    assert (root_file(content), root_file(renamed), rules(tmp_path)) == (str(renamed), str(renamed), [])


def test_a_root_may_be_named_like_a_content_file(root, tmp_path):
    tile = save(tmp_path, world(polygon()), name="scene_00007.stf")
    assert (root_file(tile), scenelint.check(tmp_path).summary.files) == (str(tile), 2)


def test_an_orphan_content_file(root, content):
    root.unlink()
    assert the_finding(content) == (
        "unreadable-file",
        "this is an STF content file, and no root file in its folder lists it",
    )


def test_a_content_file_in_another_letter_case_is_found(root, content, tmp_path):
    recase(content, "SCENE_00000.STF")
    assert (scenelint.check(tmp_path).summary.files, errors(tmp_path)) == (1, [])
    assert [fault.rule for fault in scenelint.load(root).faults] == ["path-case"]


def test_a_transmittal_in_an_archive(root, content, tmp_path):
    with zipfile.ZipFile(tmp_path / "delivery.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in (root, content):
            archive.write(path, f"models/{path.name}")
    report = scenelint.check(tmp_path / "delivery.zip")
    assert (report.summary.files, report.findings) == (1, ())
    scene = scenelint.load(tmp_path / "delivery.zip" / "models" / content.name)
    assert scene.images["quadrants"].pixels.read().tolist()[0][0] == list(stf.RED)


def test_a_missing_content_file(root, content):
    content.unlink()
    assert the_finding(root) == ("unreadable-file", "content file scene_00000.stf is missing")


@pytest.mark.parametrize(
    ("in_root", "offset", "data", "rule", "words"),
    [
        (True, 2, b"\4\0", "unreadable-file", "version 4.0"),
        (False, 1, b"\4\0", "unreadable-file", "scene_00000.stf is in STF version 4.0"),
        (True, 0, b"text", "unreadable-file", "not a SEDRIS transmittal"),
        (False, 0, b"text", "damaged-record", "does not start as"),
        (True, 0, LFS_POINTER, "lfs-pointer", "Git LFS"),
        (False, 0, LFS_POINTER, "lfs-pointer", "scene_00000.stf"),
        (True, 637, b"../", "damaged-record", "not a bare file name"),
        (True, 68, b"\7", "damaged-record", "Transmittal Root"),
        (True, 72, b"\1", "damaged-record", "Transmittal Root"),
        (True, 81, b"\xff\xff\xff\xff", "damaged-record", "cut off or damaged"),
        (False, 15, b"\0\0", "damaged-record", "no valid slot table"),
        (False, 290, b"damage", "damaged-record", "corrupt"),
        (False, -4, struct.pack("<I", 300), "damaged-record", "inflates past its stated size"),
        (False, -4, struct.pack("<I", 2**32 - 1), "damaged-record", "less than its stated size"),
    ],
)
def test_bad_headers_and_blocks(in_root, offset, data, rule, words, root, content):
    patch(root if in_root else content, offset, data)
    found = the_finding(root)
    assert (found[0], words in found[1]) == (rule, True), found
    assert run("info", root).exit_code == 1


@pytest.mark.parametrize("in_root", [True, False])
def test_a_file_cut_off_anywhere_gets_one_finding(in_root, root, content, tmp_path):
    path = root if in_root else content
    whole = path.read_bytes()
    for length in [0, 1, 3, *range(10, len(whole), 67), len(whole) - 1]:
        path.write_bytes(whole[:length])
        assert rules(tmp_path) in (["damaged-record"], ["unreadable-file"])


def test_a_block_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STF_BLOCK_BYTES", 10_000)
    big = image(texels=bytes(30_000), size=(100, 100, 1))
    assert rules(save(tmp_path, world(polygon(function(big), count=1)))) == ["limit-exceeded"]


def test_a_lost_block_hides_only_what_depends_on_it(tmp_path, monkeypatch):
    def scene():
        shared = function(image(stf.anchor(), stf.domain()))
        inheriting = primitives(shared, polygon(count=1), polygon(stf.colour((1, 0, 0)), count=1))
        lake = make("Areal Feature", shared, to=[stf.face(stf.TRIANGLE)])
        return environment(group(inheriting, stf.levels((0, 5))), stf.features(lake))

    compress = zlib.compress
    for lost in range(1, len(stf.Writer(scene()).parents)):
        numbers = iter(range(1000))
        monkeypatch.setattr(zlib, "compress", lambda data, _, n=numbers, k=lost: compress(data)[next(n) == k :])
        bad = world(polygon(count=1))
        found = rules(save(tmp_path, scene(), bad, slots=1))
        assert found == ["damaged-record", COUNT], lost


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ((0, 0, 100), "holds no object"),
        ((0, 200, 0), "holds no object"),
        (Object(400), "class that STF 4.1 does not have"),
        (Object("Polygon", raw=b"\x07\xff\xff\xff\x7f"), "do not fit"),
        (Object("Polygon", raw=b"\x02\x10\x00"), "do not fit"),
        (Object("Polygon", raw=b"\x80\x70"), "do not fit"),
        (make("Point", make("LSR 3D Location", fields=[1.0])), "LSR 3D Location are cut off"),
        (function(make("Image", fields=["name", 1, stf.Unsigned(2**31)])), "Image are cut off"),
    ],
)
def test_a_damaged_object(part, words, tmp_path):
    rule, message = the_finding(save(tmp_path, world(polygon(), part)))
    assert (rule, words in message) == ("damaged-record", True), message


def test_component_cycles_are_cut_and_the_rest_is_checked(tmp_path):
    union, base = primitives(polygon(count=1)), polygon()
    top = group(group(union))
    top.parts[0].parts.append(top)
    base.parts.append(primitives(base))
    union.parts.append(base)
    path = save(tmp_path, environment(top))
    assert rules(path) == ["hierarchy-cycle", "hierarchy-cycle", COUNT]
    assert {each.address for each in findings(path, select=["hierarchy-cycle"])} == {top.parts[0].at, base.parts[-1].at}
    assert info(path)["faces"] == 2


def test_a_model_that_instances_itself(tmp_path):
    part = make("Geometry Model")
    part.parts.append(group(primitives(polygon()), make("Geometry Model Instance", to=[part])))
    path = save(tmp_path, make("Model Library", stf.model(part)))
    assert the_finding(path) == ("hierarchy-cycle", "model house contains itself, so drawing it would never end")


def test_nesting_thousands_deep(tmp_path):
    subface = polygon()
    for _ in range(1200):
        subface = make("Polygon", *subface.parts[:3], primitives(subface), fields=subface.fields)
    node = primitives(subface)
    for _ in range(5000):
        node = group(node)
    path = save(tmp_path, environment(group(function(image()), node)))
    assert [(each.rule, each.count) for each in findings(path)] == [(COUNT, 1201)]


def test_a_deep_tree_converts(tmp_path):
    node = primitives(polygon(count=1))
    for _ in range(2000):
        node = group(node)
    assert run("convert", save(tmp_path, environment(node)), "-o", tmp_path / "out.xml").exit_code == 0
    assert rules(tmp_path / "out.xml") == [COUNT]


def test_a_subtree_shared_along_a_trillion_paths_is_judged_once(tmp_path):
    node = primitives(polygon(count=1))
    for _ in range(40):
        node = group(group(node), group(node))
    path = save(tmp_path, environment(node))
    assert ([(each.rule, each.count) for each in findings(path)], info(path)["triangles"]) == ([(COUNT, 1)], 2**40)


def test_nested_primitives_that_multiply_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STF_REPEATS", 10_000)
    union = primitives(polygon())
    for _ in range(40):
        union = primitives(polygon(union), polygon(union))
    assert rules(save(tmp_path, environment(union))) == ["limit-exceeded"]


@pytest.mark.parametrize("parts", [[function(image())] * 33, [make("Tack Point", *stf.coordinates(33))]])
def test_too_many_layers(parts, tmp_path):
    assert rules(save(tmp_path, world(polygon(*parts)))) == ["limit-exceeded"]


def test_what_depends_on_another_transmittal_is_noted_and_not_judged(tmp_path):
    elsewhere = Foreign("urn:x-sedris:test:library.stf:1", "thing")
    geometry = group(
        primitives(elsewhere, polygon(count=1)),
        primitives(polygon(elsewhere, points=stf.TRIANGLE[:2], count=2)),
        make("Geometry Model Instance", to=[elsewhere]),
        primitives(stf.set_index(elsewhere, 1), polygon(count=1)),
    )
    path = save(tmp_path, environment(geometry, stf.features(make("Point Feature", function(elsewhere)))))
    assert [(each.rule, each.count) for each in findings(path)] == [("unresolved-reference", 5)]
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    assert rules(tmp_path / "out.xml") == []


def test_an_image_is_taken_from_a_transmittal_beside_this_one(tmp_path):
    urn, published = "urn:x-sedris:test:library.stf:1", image()
    path = save(tmp_path, environment(stf.features(make("Point Feature", function(Foreign(urn, "logo"))))))
    for stated, expected in [
        (None, "unresolved-reference"),
        ("urn:other", "unresolved-reference"),
        (urn, "feature-without-anchor"),
    ]:
        if stated:
            save(
                tmp_path, make("Image Library", published), name="library.stf", urn=stated, publish={"logo": published}
            )
        assert rules(path) == [expected]
    assert scenelint.load(path).images["quadrants"].pixels.read().shape == (2, 2, 3)
    assert rules(tmp_path / "library.stf") == []


def test_random_damage_never_ends_in_a_traceback(tmp_path):
    sets = stf.set_group([[function(image(stf.anchor()), stf.anchor(stf.AXES), projection=3)]])
    solid = primitives(polygon(stf.colour((1, 0, 0)), primitives(stf.line()), stf.set_index(sets, 1)))
    lake = make("Areal Feature", to=[stf.face(stf.TRIANGLE)])
    scene = environment(stf.levels((0, 9), below=solid), stf.features(lake))
    root = save(tmp_path, scene, make("Property Set Table Library", sets), compress=False)
    content, chance = tmp_path / "scene_00000.stf", random.Random(1)
    whole, seen = content.read_bytes(), set()
    for _ in range(200):
        content.write_bytes(whole)
        for _ in range(3):
            patch(
                content,
                chance.choice([chance.randrange(277, 340), chance.randrange(570, len(whole))]),
                chance.randbytes(1),
            )
        seen.update(errors(root))
        assert run("convert", root, "-o", tmp_path / "out.xml").exit_code in (0, 1)
    assert {"damaged-record", "incomplete-object"} <= seen

"""The masks of a switch and the frames of an animation are alternatives."""

import flt
import pytest
from scenelint.schema import limits
from support import QUAD, findings, run
from support import scene_xml as xml
from support.scene_xml import element

DB = flt.Database()
FACE = DB.face("p", QUAD)
TRIANGLE = xml.triangle(0)


def switch(masks, *parts, current=0):
    fields = {"masks": (16, f"3i{len(masks)}I", current, len(masks), 1, *masks)}
    return flt.named(96, 28 + 4 * len(masks), "sw", **fields) + flt.children(*parts)


def lod(near, far, *parts):
    return flt.named(73, 80, "l", range=(16, "2d", far, near)) + flt.children(*parts)


def test_each_misfit_of_a_switch_has_its_own_fingerprint(write):
    def misfits(masks, current=0):
        found = findings(write(DB.file(switch(masks, FACE, FACE, current=current))), select=["switch-mask-mismatch"])
        return {each.fingerprint: each.message for each in found}

    one, two, three = misfits([5, 2]), misfits([5, 2, 24]), misfits([5, 2, 24], current=7)
    assert one.items() < two.items() < three.items()
    assert sorted(three.values()) == [
        "switch shows child 2 in mask 0, but its children are 0 to 1",
        "switch shows children 3 and 4 in mask 2, but its children are 0 to 1",
        "switch starts with mask 7, but its masks are 0 to 2",
    ]


def over(write, path, rule, most):
    write(f"[thresholds]\n{rule}.most = {most}", "scenelint.toml")
    return sorted(each.rule for each in findings(path, select=[rule]))


COUNTS = {
    "states": (switch([1, 2, 4], FACE, FACE, FACE), 2),
    "a mask of several children": (switch([1, 6], FACE, FACE, FACE), 4),
    "a child in no mask": (switch([1], FACE, flt.group("g", FACE * 5)), 2),
    "two switches": (switch([1, 2], FACE, FACE) * 2, 4),
    "nested switches": (switch([1, 2], FACE, switch([1, 6], FACE, FACE, FACE)), 4),
    "frames": (flt.group("a", FACE, flt.group("g", FACE * 3), FACE, flags=(16, "I", 0x40000000)), 6),
    "instances": (flt.definition(1, switch([1, 2], FACE, FACE)) + flt.instance(1) * 3, 6),
    "levels in a state": (switch([3, 4], lod(0, 9, FACE * 3), lod(9, 99, FACE), FACE), 6),
    "the last of many levels": (b"".join(lod(2**n, 2 ** (n + 1), FACE * (1 + n // 39)) for n in range(40)), 4),
}


@pytest.mark.parametrize(("content", "count"), COUNTS.values(), ids=COUNTS)
def test_the_budget_counts_the_heaviest_state(write, tmp_path, content, count):
    source = write(DB.file(content))
    run("convert", source, "-o", tmp_path / "out.xml")
    for path in source, tmp_path / "out.xml":
        assert over(write, path, "too-many-triangles", count) == []
        assert over(write, path, "too-many-triangles", count - 1) == ["too-many-triangles"]


def test_levels_that_were_not_counted_are_reported(write, monkeypatch):
    monkeypatch.setattr(limits, "LEVEL_NODES", 0)
    path = write(DB.file(COUNTS["the last of many levels"][0]))
    assert over(write, path, "too-many-triangles", 1) == ["limit-exceeded", "too-many-triangles"]


def test_an_extent_that_was_not_measured_is_reported(write, monkeypatch):
    monkeypatch.setattr(limits, "ORIENTATIONS", 2)
    path = write(DB.file(flt.group("g", FACE, extra=flt.matrix(scale=2) + flt.replicate(5))))
    assert over(write, path, "too-large-extent", 1) == ["limit-exceeded"]


@pytest.mark.parametrize(
    ("near", "far", "is_heavier"),
    [(["0 1", "2 3"], ["0", "1"], False), (["0", "1"], ["0 1", "2"], True), (["0 1"], ["0 1", "2 3"], False)],
)
def test_levels_are_compared_by_their_heaviest_masks(write_xml, near, far, is_heavier):
    def level(masks, **range):
        states = xml.geometry(element("Switch", *(element("Mask", show=show) for show in masks)), TRIANGLE * 4)
        return xml.geometry(element("LevelOfDetail", **range), states)

    path = write_xml(xml.geometry(level(near, far=50), level(far, near=50, far=500)))
    assert bool(findings(path, select=["heavier-coarse-lod"])) == is_heavier

"""Levels of detail, switches, degrees of freedom, matrices and empty nodes: one fault each, or close to one."""

import flt
import pytest
from support import QUAD, findings, run, stf
from support import scene_xml as xml
from support.scene_xml import element

DB = flt.Database()
FACE = DB.face("p", QUAD[:3])
OVERLAP, GAP, HEAVIER = "overlapping-lod-ranges", "lod-range-gap", "heavier-coarse-lod"
MASKS, LIMITS, FRAME = "switch-mask-mismatch", "dof-outside-limits", "degenerate-dof-frame"


def reported(path):
    return [each.rule for each in findings(path, select=["levels-of-detail", "nodes"])]


def lod(near, far, *parts, x=0, fade=0, size=0, flags=0):
    fields = {"range": (16, "2d", far, near), "flags": (36, "I", flags), "rest": (40, "5d", x, 0, 0, fade, size)}
    return flt.named(73, 80, "l", **fields) + flt.children(*parts or [FACE])


def switch(masks, *parts, current=0):
    fields = {"masks": (16, f"3i{len(masks)}I", current, len(masks), 1, *masks)}
    return flt.named(96, 28 + 4 * len(masks), "sw", **fields) + flt.children(*parts or [FACE, FACE])


def dof(points=(0, 0, 0, 1, 0, 0, 0, 1, 0), yaw=(0, 0, 0), limited=0x04000000):
    fields = {f"scale{n}": (280 + 32 * n, "3d", 1, 1, 1) for n in range(3)}
    fields |= {"points": (16, "9d", *points), "yaw": (248, "3d", *yaw), "flags": (376, "I", limited)}
    return flt.named(14, 384, "d", **fields) + flt.children(FACE)


def moved(*linear, w=1):
    rows = (*linear[:3], 0, *linear[3:6], 0, *linear[6:], 0, 5, 5, 5, w)
    return flt.group("g", FACE, extra=flt.record(49, 68, rows=(4, "16f", *rows)))


IN_OPENFLIGHT = {
    "touching levels": (lod(100, 500) + lod(0, 100, FACE * 2), None),
    "inverted": (lod(0, 100) + lod(500, 100, FACE * 2) + lod(500, 900), "inverted-lod-range"),
    "overlap": (lod(0, 200) + lod(100, 500), OVERLAP),
    "overlap with computed centres": (lod(0, 200) + lod(100, 500, x=0.4), OVERLAP),
    "slight overlap": (lod(0, 120) + lod(100, 500), None),
    "overlap within the transition": (lod(0, 200) + lod(100, 500, fade=100), None),
    "added detail": (lod(0, 500, FACE * 2) + lod(0, 50), None),
    "additive level": (lod(0, 200, flags=0x40000000) + lod(100, 500), None),
    "parts that switch apart": (lod(0, 100) + lod(100, 300) + lod(0, 200) + lod(200, 900), None),
    "different things": (lod(0, 200) + lod(100, 500, x=80) + lod(600, 700, x=160), None),
    "levels as states": (switch([1, 2], lod(0, 200), lod(100, 500)), None),
    "gap": (lod(0, 100) + lod(150, 500), GAP),
    "gap of rounding": (lod(0, 99.99) + lod(100, 500), None),
    "gap within the transition": (lod(0, 100, fade=50) + lod(150, 500), None),
    "gap under a longer level": (lod(0, 100) + lod(150, 500) + lod(0, 500), None),
    "gap filled by another group": (flt.group("a", lod(0, 100), lod(500, 900)) + flt.group("b", lod(100, 500)), None),
    "gap beside a whole thing": (
        flt.group("a", lod(0, 100), lod(500, 900)) + flt.group("b", lod(0, 100), lod(100, 500), lod(500, 900)),
        GAP,
    ),
    "only a far level": (lod(500, 900), None),
    "heavier": (lod(0, 100) + lod(100, 500, FACE * 2), HEAVIER),
    "heavier by instances": (
        flt.definition(1, FACE) + lod(0, 100) + lod(100, 500, flt.instance(1) * 2),
        HEAVIER,
    ),
    "heavier by significant size": (lod(0, 0, FACE * 2, size=80) + lod(0, 0, size=10), HEAVIER),
    "lighter by significant size": (lod(0, 0, size=80) + lod(0, 0, FACE * 2, size=10), None),
    "fine level in parts": (lod(0, 100) + lod(0, 100) + lod(100, 500, FACE * 2), None),
    "fine part in another group": (lod(0, 100) + lod(100, 500, FACE * 2) + flt.group("b", lod(0, 100)), None),
    "fine level in another file": (lod(0, 100, FACE, flt.external("a.flt")) + lod(100, 500, FACE * 2), None),
    "nested coarse levels": (lod(0, 100) + lod(100, 900, lod(100, 500), lod(500, 900)), None),
    "coarse level with states": (lod(0, 100) + lod(100, 500, switch([1, 2])), None),
    "all off and all on": (switch([0, 0xFFFFFFFF]), None),
    "mask of a deleted child": (switch([1, 4]), MASKS),
    "no such current mask": (switch([1, 2], current=2), MASKS),
    "no masks": (switch([]), MASKS),
    "child in no mask": (switch([1]), "unreachable-switch-child"),
    "at the limit": (dof(yaw=(-30, 30, 30.000001)), None),
    "past the limit": (dof(yaw=(-30, 30, 45)), LIMITS),
    "past a limit that is off": (dof(yaw=(-30, 30, 45), limited=0xFB800000), None),
    "limits backwards": (dof(yaw=(30, -30, 0)), LIMITS),
    "frame of one point": (dof([0] * 9), FRAME),
    "frame on a line": (dof((0, 0, 0, 0.1, 0.2, 0.3, 0.3, 0.6, 0.9)), FRAME),
    "frame never placed": (dof((-1e8, -1e8, -1e8, 1, 0, 0, 0, 1, 0)), FRAME),
    "small frame far out": (dof((1e6, 0, 0, 1e6 + 0.001, 0, 0, 1e6, 0.001, 0)), None),
    "flattened": (moved(1, 0, 0, 0, 1, 0, 0, 0, 0), "singular-matrix"),
    "flattened aslant": (moved(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), "singular-matrix"),
    "scaled to nothing": (moved(*[0] * 9), "singular-matrix"),
    "no last column": (moved(1, 0, 0, 0, 1, 0, 0, 0, 1, w=0), "singular-matrix"),
    "tiny and mirrored": (moved(-1e-9, 0, 0, 0, 1e-9, 0, 0, 0, 1e-9), None),
    "thin": (moved(1000, 0, 0, 0, 0.01, 0, 0, 0, 0.01), None),
    "not a number": (moved(float("nan"), *[0] * 8), None),
    "empty group": (flt.group("outer", flt.group("inner")), "empty-node"),
    "marker": (flt.group("hook", extra=flt.matrix(x=1)) + flt.group("zone", extra=flt.text(31, "door")), None),
    "blank state": (switch([1, 2], FACE, flt.group("off")), None),
    "light source": (flt.named(101, 64, "sun"), None),
}


@pytest.mark.parametrize(("content", "rule"), IN_OPENFLIGHT.values(), ids=IN_OPENFLIGHT)
def test_in_openflight(content, rule, write):
    assert reported(write(DB.file(content))) == ([rule] if rule else [])


@pytest.mark.parametrize("name", ["overlap", "gap", "heavier", "added detail", "no masks", "past the limit"])
def test_conversion_keeps_the_finding(name, write, tmp_path):
    source = write(DB.file(IN_OPENFLIGHT[name][0]))
    run("convert", source, "-o", tmp_path / "out.xml")
    assert reported(tmp_path / "out.xml") == reported(source)


@pytest.mark.parametrize(
    ("name", "setting", "expected"),
    [
        ("slight overlap", f"{OVERLAP}.percent = 5", [OVERLAP]),
        ("gap", f"{GAP}.percent = 40", []),
        ("heavier", f"{HEAVIER}.ratio = 2", []),
    ],
)
def test_thresholds(name, setting, expected, write):
    write(f"[thresholds]\n{setting}", "scenelint.toml")
    assert reported(write(DB.file(IN_OPENFLIGHT[name][0]))) == expected


def test_a_gap_keeps_its_fingerprint_when_the_distances_change(write):
    before, after = (findings(write(DB.file(lod(0, 100), lod(near, 500))), select=[GAP]) for near in (150, 160))
    assert before[0].fingerprint == after[0].fingerprint


TRIANGLE = xml.triangle(0)


def level(near, far, triangles=1):
    return xml.geometry(element("LevelOfDetail", near=near, far=far), TRIANGLE * triangles)


def with_part(*part, **attributes):
    return xml.geometry(element(*part, **attributes), TRIANGLE)


IN_XML = {
    "overlap": (level(0, 200) + level(100, 500), "conflicting-lod-ranges"),
    "gap": (level(0, 100) + level(150, "INF"), GAP),
    "heavier": (level(0, 100) + level(100, "INF", 2), HEAVIER),
    "mask": (with_part("Switch", element("Mask", show="0 3")), MASKS),
    "limit": (with_part("DegreeOfFreedom", element("Motion", kind="roll", current=5, max=1, limited="true")), LIMITS),
    "frame": (with_part("DegreeOfFreedom", xy_plane_point="2 0 0"), FRAME),
    "scale": (with_part("Transform", element("Scale", y=0)), "singular-matrix"),
    "empty geometry": (xml.geometry(), "empty-node"),
    "feature": (xml.feature(), None),
    "child that is undefined": (xml.geometry(element("Use", ref="gone")), None),
}


@pytest.mark.parametrize(("content", "rule"), IN_XML.values(), ids=IN_XML)
def test_in_xml(content, rule, write_xml):
    assert reported(write_xml(content)) == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (stf.levels((0, 100), (150, 500), below=stf.primitives(stf.polygon())), [GAP]),
        (stf.levels((0, 100), (100, 500)), [HEAVIER]),
        (stf.levels((100, 500), (0, 100)), []),
    ],
    ids=["gap", "heavier", "lighter"],
)
def test_in_a_transmittal(levels, expected, tmp_path):
    assert reported(stf.save(tmp_path, stf.environment(levels))) == expected

"""Budgets are off until set, and then allow exactly what they say."""

import flt
import PIL.Image
import pytest
from support import QUAD, UVS, findings, stf
from support import scene_xml as xml


@pytest.fixture
def over(write):
    def over(path, rule, most):
        write(f"[thresholds]\n{rule}.most = {most}", "scenelint.toml")
        return [each.rule for each in findings(path) if each.rule.startswith("too-")] == [rule]

    return over


@pytest.mark.parametrize(
    ("rule", "size"),
    [("too-many-triangles", 4), ("too-much-texture-memory", 0.25), ("too-many-nodes", 6), ("too-large-extent", 3.048)],
)
def test_a_budget(rule, size, over, write, tmp_path):
    PIL.Image.new("RGB", (256, 256)).save(tmp_path / "a.png")
    db = flt.Database("a.png", "./a.png", "wall.png", units=4)
    fine = flt.instance(1) + flt.instance(1) + flt.matrix(y=9)
    levels = [
        flt.named(73, 80, "l", range=(16, "2d", far, near)) + flt.children(content)
        for near, far, content in [(0, 50, fine), (50, 500, db.face("far", QUAD, 1, UVS))]
    ]
    path = write(db.file(flt.definition(1, db.face("p", QUAD, 0, UVS)), *levels))
    assert findings(path, select=["budgets"]) == []
    assert not over(path, rule, size)
    assert over(path, rule, size * 0.99)


def test_nested_instances_are_counted_without_being_expanded(over, write):
    db = flt.Database()
    nested = [flt.definition(number, flt.instance(number - 1) * 2) for number in range(1, 41)]
    path = write(db.file(flt.definition(0, db.face("p", QUAD)), *nested, flt.instance(40)))
    assert over(path, "too-many-triangles", 2**41 - 1)
    assert not over(path, "too-many-triangles", 2**41)
    assert not over(path, "too-many-nodes", 200)


def test_other_formats(over, write_xml, tmp_path):
    transmittal = stf.save(tmp_path, stf.world(stf.polygon(stf.function(stf.image()), count=1)))
    for path in (transmittal, write_xml(xml.geometry(xml.function(), xml.triangle(1)))):
        for rule in ("too-many-triangles", "too-much-texture-memory", "too-many-nodes", "too-large-extent"):
            assert over(path, rule, 0)

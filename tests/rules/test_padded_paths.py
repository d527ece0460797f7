"""White space at either end of a path."""

import flt
import pytest
from support import QUAD, findings, rules
from support.projects import referring, textured
from support.scene_xml import element

PADDINGS = pytest.mark.parametrize(
    ("padding", "where"), [(" {}", "the start"), ("{} ", "the end"), ("\t{}\r\n", "both ends")]
)


@PADDINGS
def test_a_texture(padding, where, write):
    href = padding.format("wall.rgb")
    (finding,) = findings(write(textured(href)))
    assert (finding.rule, finding.message) == (
        "padded-path",
        f'texture "{href}" has white space at {where} of its path',
    )


@PADDINGS
@pytest.mark.parametrize("target", ["child.flt", "child.flt<door>"])
def test_an_external(padding, where, target, write):
    write(textured("wall.rgb"), "child.flt")
    (finding,) = findings(write(referring(padding.format(target), target)))
    assert (finding.rule, finding.count) == ("padded-path", 1)
    assert where in finding.message


def test_a_space_before_the_node(write):
    write(textured("wall.rgb"), "child.flt")
    assert rules(write(referring("child.flt <door>"))) == ["padded-path"]


def test_scene_xml(write, write_xml):
    write(textured("wall.rgb"), "child.flt")
    assert len(findings(write_xml(element("External", href=" child.flt")), select=["padded-path"])) == 1


def test_a_path_that_is_unused_or_leads_nowhere_has_one_fault(write):
    db = flt.Database(" wall.rgb")
    assert rules(write(db.file(db.face("p", QUAD)))) == ["unused-texture"]
    assert rules(write(textured(" gone.rgb"))) == ["missing-texture"]

"""A limit that a rule meets is one finding, and the other rules still report theirs."""

from functools import cached_property

import flt
import pytest
import scenelint
from scenelint.rules.engine.context import RuleContext, cached_view
from scenelint.schema import limits
from scenelint.schema.visits import Visits
from support import QUAD, UVS, findings, rules, run
from support.scene_xml import element, geometry, triangle

EXTENT = "[thresholds]\ntoo-large-extent.most = 1000"
EVERY_BUDGET = f"{EXTENT}\ntoo-many-triangles.most = 1000"


@pytest.fixture
def replicated(write):
    """A face whose texture is missing, placed more than 10^100 times."""
    db = flt.Database("lost.rgb")
    node = db.face("p", QUAD, 0, UVS)
    for _ in range(42):
        node = flt.group("g", node, extra=flt.matrix() + flt.replicate(255))
    return write(db.file(node))


@pytest.fixture
def extent(write):
    return write(EXTENT, "extent.toml")


def test_a_limit_that_no_rule_meets_is_not_reported(replicated):
    assert rules(replicated) == ["missing-texture"]


def test_a_limit_leaves_the_findings_of_other_rules(replicated, extent):
    found = {each.rule: each for each in findings(replicated, config=extent)}
    assert sorted(found) == ["limit-exceeded", "missing-texture"]
    assert found["limit-exceeded"].message.endswith("10^100 times, so too-large-extent could not finish")


def test_ignoring_the_limit_does_not_pass_the_file(replicated, extent):
    result = run("check", replicated, "--config", extent, "--ignore", "limit-exceeded")
    assert result.exit_code == 1
    assert "missing-texture" in result.output
    assert "limit-exceeded" not in result.output


def test_a_limit_does_not_make_a_known_finding_count_as_fixed(replicated, extent, tmp_path):
    baseline = tmp_path / "baseline.json"
    run("check", replicated, "--write-baseline", baseline)
    assert "1 known, 0 " in run("check", replicated, "--config", extent, "--baseline", baseline).output


@pytest.fixture
def shared(write_xml):
    """A node that inherits twenty different things, above a polygon and a reference to a missing file."""
    part = geometry(triangle(0), element("External", href="lost.xml", name="annex"), name="part", id="part")
    users = [geometry(element("Use", ref="part"), name=f"user{n}", priority=n) for n in range(20)]
    return write_xml(element("NodeLibrary", part), geometry(*users, name="site"))


@pytest.fixture(params=["REVISITED_NODES", "REVISITED_PRIMITIVES"])
def low_limit(request, monkeypatch):
    monkeypatch.setattr(limits, request.param, 5)


@pytest.mark.usefixtures("low_limit")
def test_a_limit_that_many_rules_meet_is_one_finding(shared):
    found = findings(shared, select=["all"])
    assert [each.count for each in found if each.rule == "limit-exceeded"] == [1]
    assert {"missing-external", "internal-error"} & {each.rule for each in found} == {"missing-external"}


@pytest.mark.usefixtures("low_limit")
def test_the_work_up_to_a_limit_is_done_once(shared, write, monkeypatch):
    calls = []

    def counting(function):
        def counted(*arguments):
            calls.append(function.__name__)
            return function(*arguments)

        return counted

    uses = cached_property(counting(Visits.uses.func))
    uses.__set_name__(Visits, "uses")
    monkeypatch.setattr(Visits, "uses", uses)
    monkeypatch.setattr(Visits, "__init__", counting(Visits.__init__))
    write(EVERY_BUDGET, "scenelint.toml")
    findings(shared, select=["all"])
    assert calls in (["__init__"], ["__init__", "uses"])


def test_a_node_has_the_same_path_past_the_limit(shared, monkeypatch):
    def paths():
        return [each.node for each in findings(shared) if each.rule == "missing-external"]

    assert paths() == ["site/user0/part/annex"]
    monkeypatch.setattr(limits, "REVISITED_NODES", 5)
    assert rules(shared) == ["limit-exceeded", "missing-external", "unused-texture"]
    assert paths() == ["site/user0/part/annex"]


def test_views_of_one_name_are_cached_apart(write_xml):
    first, second = cached_view(lambda context: [1]), cached_view(lambda context: [2])
    context = RuleContext(scenelint.load(write_xml()))
    assert (first(context), second(context)) == ([1], [2])
    assert first(context) is first(context)


def test_a_known_finding_of_a_rule_that_could_not_finish_is_not_fixed(replicated, extent, write, tmp_path):
    deep, db = replicated.read_bytes(), flt.Database()
    write(db.file(db.face("p", [(0, 0, 0), (5000, 0, 0), (0, 1, 0)])))
    run("check", replicated, "--config", extent, "--write-baseline", tmp_path / "baseline.json")
    write(deep)
    result = run("check", replicated, "--config", extent, "--baseline", tmp_path / "baseline.json")
    assert "0 known, 0 fixed" in result.output


def test_a_limit_that_is_ignored_still_counts_in_the_summary(replicated, extent):
    assert scenelint.check(replicated, config=extent, ignore=["limit-exceeded"]).summary.unchecked == 1

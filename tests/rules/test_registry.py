"""What `@rule` refuses, and how a rule's formats decide where it runs."""

import dataclasses
import json

import flt
import pytest
from scenelint.rules import RULES
from scenelint.rules.engine import engine
from scenelint.rules.engine.engine import FileEngine
from scenelint.rules.engine.registry import PRECONDITIONS, rule
from scenelint.runner.commands.check import _DANGLING
from scenelint.runner.report.summary import _STOPPING_RULES
from support import SAMPLES, findings, rules, run, stf
from support.scene_xml import element, geometry, triangle


def restrict(monkeypatch, name, *formats):
    monkeypatch.setitem(RULES, name, dataclasses.replace(RULES[name], formats=formats))
    monkeypatch.setattr(engine, "_not_idle", engine._not_idle.__wrapped__)  # which remembers the real formats


def converted_from(origin, path):
    if origin:
        path.write_text(path.read_text().replace("<Scene ", f'<Scene converted-from="{origin}" '))
    return path


def test_a_name_that_is_taken_is_refused():
    def missing_texture(context):
        """Mine."""
        return []

    built_in = RULES["missing-texture"]
    with pytest.raises(ValueError, match='"missing-texture" already'):
        rule("note", family="mine")(missing_texture)
    assert RULES["missing-texture"] is built_in


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        (None, "conflicting-lod-ranges"),
        ("stf", "conflicting-lod-ranges"),
        ("openflight", "overlapping-lod-ranges"),
        (" openflight ", "overlapping-lod-ranges"),
    ],
)
def test_the_origin_decides_which_rules_run(origin, expected, write_xml):
    levels = [geometry(element("LevelOfDetail", near=near, far=far)) for near, far in ((0, 200), (100, 300))]
    path = converted_from(origin, write_xml(geometry(*levels)))
    assert [each.rule for each in findings(path, select=["levels-of-detail"])] == [expected]


@pytest.mark.parametrize("origin", [None, "stf", "openflight"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (element("Geometri"), "invalid-xml"),
        (geometry(triangle(1, element("ImageMappingFunction", image="nothing"))), "undefined-image"),
        (geometry(triangle(0, property_sets="nothing")), "undefined-property-set"),
        (
            geometry(triangle(0, element("Interior", element("SurfaceColour", type="indexed", index=65535)))),
            "colour-index-out-of-range",
        ),
    ],
    ids=["invalid", "image", "property set", "pex"],
)
def test_what_can_be_written_into_xml_is_found_whatever_its_origin(origin, content, expected, write_xml):
    assert rules(converted_from(origin, write_xml(content)), severity="error") == [expected]
    assert RULES[expected].formats == ("openflight", "stf", "xml")


def test_formats_never_hide_a_fault_that_a_loader_recorded(monkeypatch, tmp_path):
    restrict(monkeypatch, "empty-environment-root", "xml")
    assert rules(stf.save(tmp_path, stf.environment())) == ["empty-environment-root"]


def test_formats_never_hide_a_refusal(monkeypatch, write):
    restrict(monkeypatch, "unreadable-file", "xml")
    assert rules(write(b"hello")) == ["unreadable-file"]


def test_formats_never_hide_that_a_file_was_cut_off(monkeypatch, write):
    restrict(monkeypatch, "damaged-record", "xml")
    path = write(flt.Database().file(flt.named(73, 80, "l"))[:-10])
    assert [each.rule for each in findings(path, select=["path-case"])] == ["damaged-record"]


def test_the_json_list_has_the_formats():
    formats = {each["name"]: each["formats"] for each in json.loads(run("rules", "--format", "json").stdout)}
    assert formats["path-case"] == ["openflight", "stf", "xml"]
    assert formats["invalid-nesting"] == ["stf", "xml"]
    assert formats["trailing-data"] == ["openflight"]


def test_explain_names_the_formats_of_a_restricted_rule_only():
    assert "only scenes made in STF or scene XML." in run("explain", "invalid-nesting").stdout
    assert "converted from OpenFlight is left out." in " ".join(run("explain", "invalid-nesting").stdout.split())
    assert "only scenes made in OpenFlight." in run("explain", "trailing-data").stdout
    assert "Formats:" not in run("explain", "path-case").stdout


def test_the_rules_that_are_skipped_would_find_nothing(monkeypatch):
    some = findings(SAMPLES / "broken", SAMPLES / "xml", select=["all"])
    monkeypatch.setattr(FileEngine, "_rules_to_run", lambda self, context: self.policy.rules)
    assert findings(SAMPLES / "broken", SAMPLES / "xml", select=["all"]) == some
    assert {RULES[each.rule].reads_scene for each in some} == {True, False}


def test_a_family_is_skipped_for_a_scene_that_has_nothing_for_it(write, monkeypatch):
    ran, run_rule = set(), FileEngine._run_rule

    def noting(self, name, context):
        ran.add(RULES[name].family)
        return run_rule(self, name, context)

    monkeypatch.setattr(FileEngine, "_run_rule", noting)
    findings(write(flt.Database().file(flt.group("g"))), select=["all"])
    assert "mapping" in ran
    assert ran.isdisjoint(PRECONDITIONS)
    assert {each.family for each in RULES.values()} >= PRECONDITIONS.keys() >= {"pex", "levels-of-detail"}


def test_the_rules_that_the_runner_names_exist():
    """It cannot ask the rules, since a run that the cache answers does not import them."""
    assert RULES.keys() >= _DANGLING | _STOPPING_RULES

import json

import rule_examples
from scenelint.rules import RULES
from support import ROOT, run

EXAMPLES = json.loads((ROOT / "reports" / "console" / "examples.json").read_bytes())
# These judge what only scene XML and transmittals can hold. And no model is known to cause an internal error.
OTHER_FAMILIES = {"anchors", "pex", "texture-maps"}
OTHER_RULES = {
    "anchor-without-coordinates",
    "conflicting-property-sets",
    "feature-without-anchor",
    "internal-error",
    "invalid-xml",
    "non-planar-with-coordinates",
    "non-planar-without-anchor",
    "tack-points-without-coordinates",
    "undefined-image",
    "undefined-mapping",
    "undefined-property-set",
    "undefined-table-index",
}


def test_the_examples_are_what_check_reports():
    assert rule_examples.examples() == EXAMPLES, "run `make docs`"


def test_each_default_rule_for_openflight_has_an_example():
    by_default = [rule for rule in RULES.values() if rule.profile == "default" and "openflight" in rule.formats]
    assert {rule.name for rule in by_default if rule.family not in OTHER_FAMILIES} - OTHER_RULES == set(EXAMPLES)


def test_explain_shows_the_finding_the_threshold_and_the_fix():
    text = run("explain", "reversed-normals").stdout
    assert "\n  warning[reversed-normals]: face has normals that point out of its back" in text
    assert "\n    at db/hangar/roof/p1 (byte " in text
    assert all(part in text for part in ("`reversed-normals.degrees = 120`", "`scenelint fix --unsafe`"))

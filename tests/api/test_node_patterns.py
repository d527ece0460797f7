"""Patterns that must match a node itself."""

import pytest
from scenelint.schema.patterns import node_matcher


@pytest.mark.parametrize(
    ("pattern", "matched", "not_matched"),
    [
        ("turret", ["turret", "db/hull/Turret"], ["db/turret/gun", "db/turrets"]),
        ("turret/", ["db/turret"], ["db/turret/gun"]),
        ("dmg*", ["db/dmg", "db/dmg/DMG_2"], ["db/dmg/burnt"]),
        ("**/turret/gun", ["turret/gun", "db/turret/gun"], ["db/turret/gun/sight/gun", "db/turret/mount/gun"]),
        ("turret/gun", ["turret/gun"], ["db/turret/gun"]),
        ("./db", ["db"], ["top/db", "db/db"]),
        ("db/*", ["db/hull"], ["db", "db/hull/turret"]),
        ("**/turret/**", ["db/turret/gun", "db/turret/gun/sight"], ["db/turret"]),
        ("db/**/gun", ["db/gun", "db/a/b/gun"], ["db/gun/a"]),
        ("wheel[1-3]", ["db/wheel2"], ["db/wheel4"]),
        ("wheel?", ["db/wheel2"], ["db/wheel"]),
        (r"\#1", ["db/#1"], ["db/1"]),
    ],
)
def test_a_pattern_matches_the_node_and_nothing_below_it(pattern, matched, not_matched):
    assert list(filter(node_matcher(pattern), matched + not_matched)) == matched


@pytest.mark.parametrize("pattern", ["", "/", "#1", "!gun", "gun\\", "[z-a]"])
def test_a_pattern_that_can_match_nothing_is_refused(pattern):
    with pytest.raises(ValueError, match="pattern"):
        node_matcher(pattern)

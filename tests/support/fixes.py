"""Helpers for the tests of fixes."""

import scenelint


def fix(path, *rules, **options):
    """With the unsafe fixes, and only these rules if any are given."""
    chosen = {"select": list(rules)} if rules else {}
    return scenelint.fix([path], unsafe=True, backup=False, profile="strict", **chosen, **options)


def assert_becomes(path, expected, *rules):
    """Gives the changes in words."""
    report = fix(path, *rules)
    assert path.read_bytes().hex(" ", -4) == expected.hex(" ", -4), report.not_fixed
    return [each.message for each in report.fixes]


def refusal(path, rule):
    """Why a file stays as it is."""
    before = path.read_bytes()
    (refused,) = (each for each in fix(path, rule).not_fixed if each.rule == rule)
    assert path.read_bytes() == before
    return refused.reason


def is_marked(path, rule):
    """Whether `check` calls a file's one finding of a rule fixable."""
    (finding,) = scenelint.check([path], select=[rule], profile="strict").findings
    return finding.fix is not None

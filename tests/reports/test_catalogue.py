import dataclasses
import json

import pytest
from scenelint.rules import RULES
from support import run


@pytest.mark.parametrize("fix", ["safe", "unsafe", None])
def test_every_form_says_whether_a_rule_has_a_fix(fix, monkeypatch):
    monkeypatch.setitem(RULES, "empty-node", dataclasses.replace(RULES["empty-node"], fix=fix))

    def line_in(format):
        return next(line for line in run("rules", "--format", format).stdout.splitlines() if "empty-node" in line)

    assert line_in("text").endswith(f"[{fix} fix]" if fix else "[strict]")
    assert f"| strict | {fix or ''} |" in line_in("markdown")
    assert {each["name"]: each["fix"] for each in json.loads(run("rules", "--format", "json").stdout)}[
        "empty-node"
    ] == fix
    explained = run("explain", "empty-node").stdout
    assert (f"Fix: {fix}" in explained, "Fix:" in explained) == (bool(fix), bool(fix))

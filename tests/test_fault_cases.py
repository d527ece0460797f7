"""Small files that each make one point, against the results that come with them."""

import json
import shutil

import numpy as np
import pytest
import scenelint
from support import CORPUS, findings, need

FAULTS = CORPUS.parent / "faults"
CASES = json.loads((FAULTS / "expected.json").read_text(encoding="utf-8")) if FAULTS.is_dir() else {"no corpus": {}}
ORANGE, GREEN = (200, 90, 30), (40, 160, 80)


@pytest.fixture
def case(name, tmp_path, monkeypatch):
    need(FAULTS.is_dir(), "the test corpus is not in ../shared")
    shutil.copytree(FAULTS / name, tmp_path / name, copy_function=shutil.copyfile)
    (tmp_path / "scenelint.toml").write_text(CASES[name].get("settings", ""), encoding="utf-8")
    monkeypatch.chdir(tmp_path / name)
    return CASES[name]


@pytest.mark.parametrize("name", CASES)
def test_findings(case):
    path, verdict = case.get("path", "model.flt"), case.get("verdict")
    found = findings(path, profile=case.get("profile", "strict" if verdict == "note" else "default"))
    severities = {finding.severity for finding in found}
    if verdict == "error":
        assert "error" in severities
    elif verdict == "warning":
        assert severities & {"error", "warning"}
    elif verdict == "note":
        assert found
    elif verdict == "clean":
        assert [finding.message for finding in found if finding.severity != "note"] == []
    for text in case.get("mentions", ()):
        assert any(text in finding.message for finding in found), text
    assert [finding.rule for finding in found if finding.rule in case.get("absent", ())] == []


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "preview" in case])
def test_previews(case):
    picture = np.asarray(scenelint.render("model.flt", view="top", unlit=True, size=256))
    expected = GREEN if str(GREEN) in case["preview"] else ORANGE
    assert str(expected) in case["preview"]
    assert picture[128, 128].tolist() == pytest.approx(expected, abs=2)

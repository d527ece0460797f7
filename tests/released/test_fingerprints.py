"""A fingerprint keeps its value, since users' baselines hold it.

`fingerprint-cases.tar.xz` has a folder for each case: small faulty scenes, and settings that select the rules that it
pins. Between them the cases draw out each wording of a cause. `fingerprints.tsv` lists what the first release reported
for them, with the cause that went into each fingerprint as a JSON string.

Neither file may be edited or made afresh. If a test fails, give the fault its old cause again; its message is free to
change.
"""

import tarfile
from pathlib import Path

import pytest
import scenelint
from support import ALLOWS_ONE_MORE_LEVEL

HERE = Path(__file__).parent
RULES_RELEASED = 162
NOT_PINNED = {"internal-error": "only a bug in scenelint gives it"}
# False alarms of the first release, by case, rule and fingerprint. They must stay gone.
CORRECTED = {
    ("cdb-deprecated-texture-name-03", "cdb-deprecated-texture-name", "a077c87ed3f1c1fa"): (
        "501_GTModelTexture is the folder that Volume 1 gives for D511 textures"
    ),
}


def _read_pins():
    pins = {}
    for line in (HERE / "fingerprints.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        case, file, rule, fingerprint, cause = line.split("\t")
        pins.setdefault(case, {})[file, rule, fingerprint] = cause
    return pins


PINS = _read_pins()


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(HERE / "fingerprint-cases.tar.xz") as archive:
        for member in archive:
            path = folder / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    for case in folder.iterdir():
        (case / ".git").mkdir()  # or a repository above would be the root that file names are hashed from
    return folder


@pytest.mark.parametrize("case", PINS)
def test_released_fingerprints_are_still_reported(cases, case, monkeypatch):
    if case == "limit-exceeded-07" and ALLOWS_ONE_MORE_LEVEL:
        pytest.skip("its XML is within the depth that this libxml2 allows")
    monkeypatch.chdir(cases / case)
    reported = {(each.file, each.rule, each.fingerprint) for each in scenelint.check(".").findings}
    lost = [
        f"{file}: {rule} had the cause {cause}"
        for (file, rule, fingerprint), cause in PINS[case].items()
        if (file, rule, fingerprint) not in reported and (case, rule, fingerprint) not in CORRECTED
    ]
    assert not lost, "\n".join(lost)
    assert not {(case, rule, fingerprint) for _, rule, fingerprint in reported} & CORRECTED.keys()


def test_every_corrected_result_was_pinned():
    assert CORRECTED.keys() <= {(case, rule, value) for case, pins in PINS.items() for _, rule, value in pins}


def test_every_case_has_pins(cases):
    assert {case.name for case in cases.iterdir()} == set(PINS)


def test_every_released_rule_is_pinned():
    """They are counted, because a rule that is added later has no released value."""
    names = {line.split()[1] for line in (HERE.parent / "rule-names.txt").read_text().splitlines()}
    covered = {rule for pins in PINS.values() for _, rule, _ in pins} | NOT_PINNED.keys()
    assert covered <= names
    assert len(covered) == RULES_RELEASED

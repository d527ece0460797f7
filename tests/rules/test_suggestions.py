"""The names that are suggested for many missing nodes at once."""

from difflib import SequenceMatcher

import flt
import pytest
from scenelint.schema.wording import nearest_of_each
from support import findings
from support.projects import referring

NAMES = [f"tile_{row:02}_building_{column:02}" for row in range(40) for column in range(25)]


@pytest.mark.parametrize(
    "misspell",
    [
        str.upper,
        lambda name: name[1:],
        lambda name: name + "x",
        lambda name: name.replace("building", "biulding"),
        lambda name: name.replace("_", "-", 1),
        lambda name: "old_" + name,
    ],
    ids=["case", "first letter", "last letter", "middle", "separator", "prefix"],
)
def test_each_typo_gets_its_name_in_a_few_comparisons(misspell, monkeypatch):
    compared, set_seq1 = [], SequenceMatcher.set_seq1
    monkeypatch.setattr(SequenceMatcher, "set_seq1", lambda self, a: compared.append(a) or set_seq1(self, a))
    assert nearest_of_each([*map(misspell, NAMES)], NAMES) == {misspell(name): name for name in NAMES}
    assert len(compared) < 20 * len(NAMES)


def test_a_name_like_no_other_gets_no_suggestion():
    assert nearest_of_each(["zzz", "q", ""], NAMES) == {"zzz": None, "q": None, "": None}


def test_many_references_to_missing_nodes(write):
    write(flt.Database().file(*map(flt.group, NAMES)), "child.flt")
    parent = write(referring(*(f"child.flt<{name}s>" for name in NAMES)))
    helps = {each.help for each in findings(parent, select=["missing-external-node"])}
    assert helps == {f'did you mean "{name}"?' for name in NAMES}

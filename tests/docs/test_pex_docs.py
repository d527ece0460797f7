import re

import pytest
from scenelint.schema.pex import words
from support import ROOT, findings
from support.shading import BLUE, as_picture, assert_close, photograph

PAGE = (ROOT / "docs" / "pex.md").read_text(encoding="utf-8")


def test_the_example_looks_as_its_comment_says(tmp_path, write):
    as_picture([[BLUE]]).save(tmp_path / "brick.png")
    path = write(re.search("```xml\n(.*?)```", PAGE, re.DOTALL)[1], "example.xml")
    assert findings(path) == []
    assert_close(photograph(path, 2), [(0, 0, 0.8), (0.8, 0, 0)])


@pytest.mark.parametrize("field", words.ENUMERATIONS)
def test_the_page_names_the_values_that_the_xsd_leaves_open(field):
    assert [value for value in words.ENUMERATIONS[field].supported if f"`{value}`" not in PAGE] == []

import os
import stat

import pytest
from support import SAMPLES, run


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(mode, write):
    report = write("old", "report.json")
    report.chmod(mode)
    run("check", SAMPLES / "xml", "--format", "json", "-o", report)
    assert ("findings" in report.read_text(), stat.S_IMODE(report.stat().st_mode)) == (True, mode)

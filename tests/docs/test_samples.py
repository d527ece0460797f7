from pathlib import Path

import make_samples
import pytest
import scenelint
from support import SAMPLES, findings

BROKEN = {
    "collinear-anchor.xml": "collinear-anchor",
    "feature-without-anchor.xml": "feature-without-anchor",
    "hangar-cut-off.flt": "damaged-record",
    "hangar-lost-uvs.flt": "texture-coordinate-count",
    "hangar-missing-texture.flt": "missing-texture",
    "hangar-wrong-case.flt": "path-case",
    "missing-external.flt": "missing-external",
    "misspelt-attribute.xml": "invalid-xml",
    "sphere-with-coordinates.xml": "non-planar-with-coordinates",
    "thermal-without-coordinates.xml": "texture-coordinate-count",
}


@pytest.fixture(params=["committed", "made afresh"])
def samples(request, tmp_path):
    if request.param == "committed":
        return SAMPLES
    make_samples.main(tmp_path)
    return tmp_path


def test_good_samples_are_silent(samples):
    report = scenelint.check([samples / "airfield", samples / "xml"])
    assert (report.summary.files, report.findings) == (8, ())


def test_only_the_wrong_vehicle_breaks_the_standard(samples):
    assert findings(samples / "vehicles" / "good", profile="strict") == []
    assert len({finding.rule for finding in findings(samples / "vehicles" / "wrong")}) == 5


def test_each_broken_sample_has_its_one_fault(samples):
    assert [(Path(finding.file).name, finding.rule) for finding in findings(samples / "broken")] == list(BROKEN.items())

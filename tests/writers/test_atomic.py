import os
import stat

import pytest
from scenelint.writers.atomic import atomic_write_bytes
from support import SAMPLES, run


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(mode, write):
    report = write("old", "report.json")
    report.chmod(mode)
    run("check", SAMPLES / "xml", "--format", "json", "-o", report)
    assert ("findings" in report.read_text(), stat.S_IMODE(report.stat().st_mode)) == (True, mode)


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(write):
    path = write(b"old", "out.txt")

    def interrupted():
        with atomic_write_bytes(path) as out:
            out.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (path.read_bytes(), list(path.parent.glob(".*.tmp"))) == (b"old", [])


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
@pytest.mark.parametrize("name", ["link.txt", "linked/out.txt"])
def test_links_stay_links(name, tmp_path):
    (tmp_path / "linked").symlink_to("real")
    (tmp_path / "link.txt").symlink_to("real/out.txt")
    for data in (b"first", b"second"):
        with atomic_write_bytes(tmp_path / name) as out:
            out.write(data)
        assert (tmp_path / "real" / "out.txt").read_bytes() == data
    assert (tmp_path / "link.txt").is_symlink()

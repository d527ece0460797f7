"""The pages on deliveries and plugins, followed step by step."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from support import ROOT, SAMPLES, run

OWN_SETTINGS = 'exclude = ["*.flt"]\nignore = ["all"]\nfail-on = "never"\nbaseline = "b.json"\nplugins = ["theirs.py"]'


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)


def follow(block):
    """Runs the command, whose output must be as shown, with anything in place of `...`."""
    command, _, shown = block.partition("\n")
    result = run(*shlex.split(command.removeprefix("$ scenelint ")))
    assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), result.stdout, re.DOTALL), result.output
    return result


@pytest.fixture(autouse=True)
def _beside_the_vehicles(tmp_path, in_project):
    shutil.copytree(SAMPLES / "vehicles", tmp_path / "samples" / "vehicles")


def test_accepting_a_delivery_whatever_settings_it_brings():
    theirs = Path("samples/vehicles/wrong")
    run("check", theirs, "--no-cache", "--write-baseline", theirs / "b.json")
    (theirs / "scenelint.toml").write_text(OWN_SETTINGS)
    (theirs / "theirs.py").write_text("open('ran', 'w').close()")
    pack, check, settings = blocks("deliveries.md", "console")
    zipfile.main(shlex.split(pack.removeprefix("$ python -m zipfile ")))
    assert follow(check).exit_code == 1
    report = Path("report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("Failed: 6 errors", "too-few-lods", "data:image/jpeg"))
    assert "standard.vehicles.min-lods = 3" in follow(settings).stdout

    shutil.unpack_archive("delivery.zip", "unpacked")
    assert run("check", "unpacked").exit_code == 0
    result = run("check", "unpacked", "--config", "samples/vehicles/scenelint.toml", "--no-cache", "--allow-plugins")
    assert (result.exit_code, "Failed: 6 errors in 1 file." in result.stdout) == (1, True)
    assert not Path("ran").exists()


def test_from_nothing_to_a_tested_rule():
    plugin, test = blocks("plugins.md", "python")
    (settings,) = blocks("plugins.md", "toml")
    assert len((plugin + settings + test).splitlines()) <= 20
    Path("house_rules.py").write_text(plugin), Path("scenelint.toml").write_text(settings)
    assert follow(*blocks("plugins.md", "console")).exit_code == 1
    defined = {}
    exec(test, defined)
    defined["test_the_last_level_of_the_tank_ends_too_far"]()


@pytest.mark.parametrize("text", blocks("standards.md", "toml"), ids=["every key", "parts"])
def test_the_standards_that_are_shown_apply(text):
    Path("ours.toml").write_text(text)
    result = run("check", "samples/vehicles/good", "--config", "ours.toml")
    assert result.output == "Passed: no findings in 1 file.\n"

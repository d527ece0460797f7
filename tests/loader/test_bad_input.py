"""Short, seeded runs of what tests/fuzz.py does at length."""

import random
import warnings

import flt
import pytest
import scenelint
from scenelint.runner.commands.convert import convert
from scenelint.runner.commands.info import describe
from scenelint.schema.stages import finished
from support import ROOT, SAMPLES, bad_input, images, stf
from support.mutations import mutated


@pytest.fixture
def trials(kind, tmp_path):
    return bad_input.Trials(kind, tmp_path)


@pytest.fixture
def whole(kind, tmp_path):
    if kind == "stf":
        scene = stf.world(stf.polygon(stf.function(stf.image()), stf.colour((1, 0, 0)), count=1), stf.line())
        return bad_input.seed_from(stf.save(tmp_path, scene, compress=False))
    files = {"flt": SAMPLES / "airfield" / "tower.flt", "xml": ROOT / "tests" / "data" / "pex.xml"}
    made = {"attr": flt.attr(4, 2)[:100], "image": images.noise(size=(8, 8))}
    return files[kind].read_bytes().rstrip() if kind in files else made[kind]


@pytest.mark.parametrize("kind", bad_input.FILES)
def test_damage_gives_findings_and_no_traceback(kind, whole, trials):
    chance = random.Random(0)
    for number in range(40):
        data = mutated(kind, whole, whole, chance)
        finished(trials.read(data))
        trials.run(bad_input.COMMANDS[number % len(bad_input.COMMANDS)], data, whole)


@pytest.mark.parametrize("kind", ["flt", "stf", "xml"])
def test_a_cut_off_file_never_passes(whole, trials):
    for size in random.Random(0).sample(range(len(whole)), 40):
        report = trials.check(whole[:size])
        assert {"damaged-record", "unbalanced-hierarchy", "unreadable-file"} & {each.rule for each in report.findings}


@pytest.mark.parametrize("kind", ["flt", "stf", "xml"])
def test_a_sound_file_gives_the_commands_work(whole, trials):
    assert [name for name in bad_input.COMMANDS if name != "fix" and not trials.run(name, whole, whole)] == []


@pytest.mark.parametrize("kind", ["flt"])
def test_short_palette_entries_can_be_compared_at_the_end_of_a_file(trials):
    original = flt.Database().file()
    data = original + b"".join(flt.with_body(opcode, bytes(4)) for opcode in (97, 102, 128, 129, 133))
    assert trials.run("info", data, original)
    trials.run("diff", data, original)


def test_a_scene_converts_after_it_has_been_checked_and_drawn(tmp_path):
    scene = scenelint.load(ROOT / "tests" / "data" / "pex.xml", isolated=True)
    describe(scene, "pex.xml", tree=True)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        scenelint.render(scene, size=16, samples=1, highlight=True, isolated=True)
    convert(scene, tmp_path / "converted.xml")
    assert "<TextureMapping " in (tmp_path / "converted.xml").read_text()

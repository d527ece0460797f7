"""A project has one report, however it is asked for. The projects are random graphs of files, edited between runs."""

import json
import os
import random
from pathlib import Path

import flt
import pytest
from support import QUAD, run
from support.projects import INHERIT_ALL, OWN_ALL, checked, settle
from support.scene_xml import element

FOLDERS = ["", "a/", "b/", "a/deep/"]
NAMES = [f"{folder}{name}" for folder in FOLDERS for name in ("w.flt", "x.flt", "y.xml")]
IMAGES = [f"{folder}{name}" for folder in FOLDERS for name in ("s.rgb", "t.rgb")]
UVS = [(0, 0), (4, 0), (4, 4), (0, 4)]


def href(chance, source, target):
    """Mostly the right path; sometimes one that only the folder of a file above can lead to."""
    right = Path(os.path.relpath(target, os.path.dirname(source) or ".")).as_posix()
    return chance.choice([right, right, target, os.path.basename(target)])


def random_scene(chance, name):
    if chance.random() < 0.05:
        return b"junk"
    images = [href(chance, name, image) for image in chance.sample(IMAGES, chance.randrange(3))]
    # Most references lead to later files, so that there are deep chains as well as cycles.
    others = NAMES[NAMES.index(name) + 1 :] if chance.random() < 0.9 else NAMES
    children = [href(chance, name, child) for child in chance.sample(others, min(chance.randrange(4), len(others)))]
    if name.endswith(".xml"):
        library = element("ImageLibrary", *(element("Image", id=id, href=path) for id, path in enumerate(images)))
        inherits = [{}, {"inherits": "images"}]
        externals = [element("External", href=child, **chance.choice(inherits)) for child in children]
        return element("Scene", library, *externals, version=1).encode()
    db = flt.Database(*images, units=chance.choice([0, 0, 0, 4]))
    faces = [db.face(f"p{index}", QUAD, index, UVS) for index in chance.sample(range(2), chance.randrange(2))]
    nodes, flags = ["", "", "", "<p0>"], [INHERIT_ALL, INHERIT_ALL, OWN_ALL]
    return db.file(*faces, *(flt.external(child + chance.choice(nodes), chance.choice(flags)) for child in children))


def put_image(chance, name, write, texture):
    for path, contents in ((name, [texture, texture, b"junk"]), (f"{name}.attr", [flt.attr(4, 2, 1), flt.attr(4, 2)])):
        if chance.random() < 0.6:
            write(chance.choice(contents), path)
        else:
            Path(path).unlink(missing_ok=True)


def merged_shards(arguments):
    names = [f"shard{number}.json" for number in (1, 2, 3)]
    for number, name in enumerate(names, 1):
        run("check", *arguments, "--shard", f"{number}/3", "--format", "json", "-o", name)
    return json.loads(run("merge", *names, "--format", "json").stdout)


@pytest.mark.usefixtures("in_project")
@pytest.mark.parametrize("seed", range(20))
def test_one_report_for_any_order_any_number_of_jobs_and_any_state_of_the_cache(
    seed, write, texture, tmp_path, monkeypatch
):
    monkeypatch.setattr("scenelint.runner.execute.workers._WORK_WORTH_A_PROCESS", 1)  # or no worker would start
    chance = random.Random(seed)
    write("", "scenelint.toml")
    for name in NAMES:
        write(random_scene(chance, name), name)
    for name in IMAGES:
        put_image(chance, name, write, texture)
    for edits in range(4):
        settle(tmp_path)
        paths = chance.sample(NAMES, chance.choice([1, 4, len(NAMES)]))
        expected = checked(*paths, "--no-cache", "--jobs", 1)
        for _ in range(2):  # with what the cache had before the edit, and then with all
            chance.shuffle(paths)
            assert checked(*paths, "--jobs", 1) == expected
        if edits == seed % 4:
            assert checked(*paths, "--no-cache", "--jobs", chance.choice([2, 3])) == expected
            assert merged_shards([*paths, "--jobs", 1]) == expected
        name = chance.choice(NAMES)
        write(random_scene(chance, name), name)
        put_image(chance, chance.choice(IMAGES), write, texture)

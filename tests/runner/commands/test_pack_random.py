"""In random graphs of files, each placement of each scene is drawn with the same images after packing."""

import os
import random
import shutil
from pathlib import Path

import flt
import pytest
import scenelint
from support import QUAD, UVS
from support.images import noise
from support.packs import file_findings, pack, put
from support.projects import INHERIT_ALL, OWN_ALL

FOLDERS = ["a", "b", "a/deep", "lib"]
SCENES = [f"{folder}/{name}.flt" for name in "wxy" for folder in FOLDERS]
IMAGES = [f"{folder}/{name}.png" for name in "st" for folder in FOLDERS[:2]]


def spelt(chance, source, target):
    right, name = Path(os.path.relpath(target, os.path.dirname(source))).as_posix(), os.path.basename(target)
    # Only `a` and `b` have images, so the other folders find a bare name in the folder of a file above.
    return chance.choice([right, right.upper(), right.replace("/", "\\"), name, f"C:\\work\\{name}"])


def random_scene(chance, name):
    db = flt.Database(*(spelt(chance, name, image) for image in chance.sample(IMAGES, 2)))
    later = [scene for scene in SCENES if scene[-5] > name[-5]]
    children = [spelt(chance, name, child) for child in chance.sample(later, min(len(later), 3))]
    externals = [flt.external(child, chance.choice([INHERIT_ALL, OWN_ALL, OWN_ALL])) for child in children]
    return db.file(db.face(name, QUAD, chance.randrange(2), UVS), *externals)


def drawn(scene):
    images = [scene.images[each.functions[0].image] for each in scene.primitives.appearances if each.functions]
    below = [drawn(scene.load_external(external)) for external in scene.externals.values()]
    return list(scene.primitives.names), [image.file.path.read_bytes() for image in images], below


@pytest.mark.usefixtures("in_project")
@pytest.mark.parametrize("seed", range(4))
def test_a_pack_draws_what_its_sources_drew(seed):
    chance = random.Random(seed)
    put({f"src/{name}": random_scene(chance, name) for name in SCENES})
    put({f"src/{name}": noise(size=(side, 1)) for side, name in enumerate(IMAGES, 1)})
    put({"src/top.flt": flt.Database().file(flt.external("a/w.flt"), flt.external("b/w.flt"))})
    before = drawn(scenelint.load("src/top.flt"))
    pack("src/top.flt", "-o", "out")
    shutil.rmtree("src")
    assert drawn(scenelint.load("out/top.flt")) == before
    assert file_findings("out") == []

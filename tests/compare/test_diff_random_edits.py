"""One random edit gives exactly that change, and a new save gives none."""

import shutil
from random import Random

import flt
import pytest
import scenelint
from PIL import Image
from support import CORPUS, need_corpus
from support.diff_edits import EDITS, Expected
from support.diff_models import generated, parse, save_anew

NO_RULES = ["unreadable-file"]  # the rules take half of the time
# Between them they have every kind of node, several layers, meshes and externals.
REAL = ["osg-written/nodes.flt", "osg-written/external.flt", "**/platest.flt", "**/handL.flt", "**/tank.FLT"]


def changes(old, new):
    result = scenelint.diff(old, new, select=NO_RULES)
    assert not result.trouble
    return result.changes


def assert_edit_is_told(write, data, edit, random):
    """False if this model has nothing to make the edit on. The edit comes with a new save, as it does in life."""
    header, renumber = parse(data), random.random() < 0.5
    if not (expected := edit(header, random)):
        return False
    save_anew(header, random, renumber)
    (change,) = changes(write(data, "old.flt"), write(header.dump(), "new.flt"))
    assert Expected(change.kind, expected.node if renumber else change.node, change.breaking) == expected
    return True


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_to_a_generated_model(write, edit):
    for seed in range(2):
        random = Random(f"{edit.__name__} {seed}")
        assert assert_edit_is_told(write, generated(random), edit, random)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_to_a_real_model(write, edit):
    need_corpus()
    random = Random(edit.__name__)
    paths = (next(CORPUS.glob(pattern)) for pattern in random.sample(REAL, len(REAL)))
    assert any(assert_edit_is_told(write, path.read_bytes(), edit, random) for path in paths)


@pytest.mark.parametrize("source", [*range(4), *REAL])
def test_a_new_save_is_no_change(write, source):
    if source in REAL:
        need_corpus()
    random = Random(source)
    data = next(CORPUS.glob(source)).read_bytes() if source in REAL else generated(random)
    save_anew(header := parse(data), random)
    assert header.dump() != data
    result = scenelint.diff(write(data, "old.flt"), write(header.dump(), "new.flt"))
    assert (result.changes, result.new_findings, result.gone_findings, result.exit_status()) == ((), (), (), 0)


def file_added(folder, model, texture, random):
    (folder / "extra.flt").write_bytes(generated(random))
    return "file-added", "extra.flt", False


def file_removed(folder, model, texture, random):
    model.unlink()
    return "file-removed", model.name, True


def file_renamed(folder, model, texture, random):
    save_anew(header := parse(model.read_bytes()), random)
    model.unlink()
    (folder / "renamed.flt").write_bytes(header.dump())
    return "file-renamed", "renamed.flt", True


def image(folder, model, texture, random):
    with Image.open(texture) as opened:
        picture = opened.copy()
    place = random.randrange(picture.width), random.randrange(picture.height)
    picture.paste(picture.crop((*place, place[0] + 1, place[1] + 1)).point(lambda value: value ^ 64), place)
    picture.save(texture, opened.format)
    return "image", texture.relative_to(folder).as_posix(), False


def image_attributes(folder, model, texture, random):
    attr = texture.with_name(f"{texture.name}.attr")
    if attr.exists() and random.random() < 0.5:
        attr.unlink()
    else:
        attr.write_bytes(flt.attr(3, 3, wrap=1, environment=random.choice([2, 3])))
    return "image-attributes", attr.relative_to(folder).as_posix(), False


@pytest.mark.parametrize("edit", [file_added, file_removed, file_renamed, image, image_attributes])
@pytest.mark.parametrize("is_real", [False, True])
def test_an_edit_to_the_files_of_a_model(tmp_path, write, texture, edit, is_real):
    random, old, new = Random(f"{edit.__name__} {is_real}"), tmp_path / "old", tmp_path / "new"
    if is_real:
        need_corpus()
        real = next(CORPUS.glob("**/handL.flt"))
        for path in (*real.parent.glob("tex_hand_06.*"), real):
            model = write(path.read_bytes(), f"old/{path.name}")
    else:
        model = write(generated(random), "old/model.flt")
        for name, content in {"a.rgb": texture, "b.rgb": texture, "a.rgb.attr": flt.attr(4, 2)}.items():
            write(content, f"old/{name}")
    shutil.copytree(old, new)
    model = new / model.relative_to(old)
    textures = sorted(each.file.path for each in scenelint.load(model).images.values())
    kind, file, breaking = edit(model.parent, model, random.choice(textures), random)
    (change,) = changes(old, new)
    assert (change.kind, new / change.file, change.breaking) == (kind, model.parent / file, breaking)

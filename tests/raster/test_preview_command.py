import subprocess
import sys
import warnings

import numba
import numpy as np
import pytest
import scenelint
from PIL import Image
from scenelint.raster.pipeline.jit import on_first_compilation
from support import CORPUS, SAMPLES, info, need_corpus, run
from support.previews import RED, cell, colours, group, rectangle, shape
from support.scene_xml import element

AIRFIELD = SAMPLES / "airfield" / "airfield.flt"
SLATE = (0x2B, 0x32, 0x3C)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.png"


@pytest.fixture
def tile(write_xml):
    return write_xml(group(shape(rectangle(0, 0, 1, 1), RED)))


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)


def test_the_defaults(tile, output):
    result = run("preview", tile, "-o", output)
    assert (result.exit_code, result.stdout, "warning" in result.stderr) == (0, "", False)
    drawn = pixels(output)
    assert (drawn.shape, tuple(drawn[0, 0])) == ((768, 1024, 3), SLATE)
    assert len(colours(drawn)) == 5  # the face covers none to four of a pixel's samples


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--view TOP --ortho 90 --unlit --samples 1", {"view": "top", "ortho": 90, "unlit": True, "samples": 1}),
        (
            "--eye -90,-80,40 --target 0,50,0 --up 1,0,2 --fov 50",
            {"eye": (-90, -80, 40), "target": (0, 50, 0), "up": (1, 0, 2), "fov": 50},
        ),
        (
            "--node hangar --mode checker --background white",
            {"node": "hangar", "mode": "checker", "background": "#fff"},
        ),
        ("--sheet --background transparent", {"sheet": True, "background": "transparent"}),
    ],
)
def test_the_command_and_the_function_draw_the_same(output, flags, options):
    assert run("preview", AIRFIELD, "-o", output, "--size", "80x64", *flags.split()).exit_code == 0
    for scene in (str(AIRFIELD), scenelint.load(AIRFIELD)):
        assert np.array_equal(pixels(output), scenelint.render(scene, size=(80, 64), **options))


def test_the_flags_that_choose_what_is_drawn(write_xml, output):
    masks = element("Switch", element("Mask", show="0"), element("Mask", name="open", show="1"))
    levels = [group(element("LevelOfDetail", near=9 * n, far=9 * n + 9), cell(0, 0, (0, 90 * n, 1))) for n in (0, 1)]
    door = group(masks, cell(1), cell(1, 0, RED), name="door")
    path = write_xml(door, group(*levels), group(cell(2, 0, (9, 9, 9), hide_at="day")))
    flags = "--size 3x1 --view top --ortho 3 --unlit --switch door=open --lod 1 --time night"
    assert run("preview", path, "-o", output, *flags.split()).exit_code == 0
    assert pixels(output).tolist() == [[[0, 90, 1], [255, 0, 0], [9, 9, 9]]]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--size 0", "--size"),
        ("--size 8193x1", "8192"),
        ("--size big", "800x600"),
        ("--size 32 --sheet", "--size"),
        ("--samples 0", "--samples"),
        ("--samples 65", "64"),
        ("--eye 1,2", "three numbers"),
        ("--eye nan,0,0", "--eye"),
        ("--target 1e300,0,0", "--target"),
        ("--eye 1,1,1 --target 1,1,1", "same point"),
        ("--view top --up 0,0,1", "--up"),
        ("--view top --eye 1,1,1", "cannot be used"),
        ("--sheet --view top", "cannot be used"),
        ("--ortho 2 --fov 30", "cannot be used"),
        ("--ortho 0", "--ortho"),
        ("--fov 180", "--fov"),
        ("--background dusky", "--background"),
        ("--domain sonar", "Thermal"),
        ("--lod -1", "--lod"),
        ("--node nowhere", "nowhere"),
        ("--switch 1", "--switch"),
        ("--select mapping", "--highlight"),
        ("--highlight --select no-such-rule", "no-such-rule"),
    ],
)
def test_a_wrong_option_is_exit_status_2(tile, output, flags, complaint):
    result = run("preview", tile, "-o", output, *flags.split())
    assert (result.exit_code, complaint in result.stderr, output.exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["out.jpg", "scene.xml/out.png", "wall.png"])
def test_an_output_that_will_not_do_is_exit_status_2(write_xml, tmp_path, name):
    path = write_xml(group(element("ImageMappingFunction", image="anchored"), cell(0)))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert run("preview", path, "-o", tmp_path / name, "--size", "8").exit_code == 2
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_unreadable_file_is_exit_status_1(write, output):
    result = run("preview", write(b"no scene"), "-o", output)
    assert (result.exit_code, "error[unreadable-file]" in result.stderr, output.exists()) == (1, True, False)


@pytest.mark.parametrize("name", ["hangar-cut-off.flt", "hangar-missing-texture.flt", "missing-external.flt"])
def test_damage_is_a_warning_and_exit_status_0(output, name):
    result = run("preview", SAMPLES / "broken" / name, "-o", output, "--size", "16")
    assert (result.exit_code, "warning: " in result.stderr, pixels(output).shape) == (0, True, (16, 16, 3))


def test_doubling_instances_are_exit_status_1(output):
    need_corpus()
    result = run("preview", CORPUS / "cases" / "instances-doubling" / "model.flt", "-o", output)
    assert (result.exit_code, "error[limit-exceeded]" in result.stderr, output.exists()) == (1, True, False)


@pytest.mark.parametrize("options", [{"colour": "red"}, {"size": (1, 2, 3)}, {"view": "below"}, {"eye": "here"}])
def test_the_function_names_a_wrong_option(tile, options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))}: "):
        scenelint.render(tile, **options)


def test_another_process_writes_the_same_bytes_without_compiling(output, tmp_path):
    flags = "preview", str(AIRFIELD), "--size", "96", "-o"
    run(*flags, output)
    said = python("from scenelint.cli import main; main()", *flags, tmp_path / "again.png").stderr
    assert (said, (tmp_path / "again.png").read_bytes()) == ("", output.read_bytes())


def test_compiling_is_announced_once():
    said = []
    with on_first_compilation(lambda: said.append("compiling")):
        assert [numba.njit(lambda number: number + 1)(number) for number in (1, 1.5)] == [2, 2.5]
    assert said == ["compiling"]


def test_check_does_not_import_numba():
    code = """
import sys, scenelint
from scenelint.cli import main
scenelint.check(sys.argv[1])
main(["check", sys.argv[1], "--no-cache", "--jobs", "1"], standalone_mode=False)
print("numba" in sys.modules)
"""
    assert python(code, SAMPLES).stdout.splitlines()[-1] == "False"


def drawn_share(path, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        image = scenelint.render(path, size=48, samples=1, background="transparent", **options)
    return np.count_nonzero(np.asarray(image)[..., 3]) / 48**2


@pytest.mark.parametrize("folder", ["public", "osg-written"])
def test_every_real_file_with_faces_shows_something(folder):
    need_corpus()
    paths = sorted((CORPUS / folder).rglob("*.flt"))
    assert paths
    assert [path.name for path in paths if drawn_share(path) < 0.01 and info(path)["faces"]] == []


@pytest.mark.parametrize("options", [{"highlight": True}, {"mode": "wireframe"}, {"mode": "texel-density"}])
def test_every_faulty_case_is_drawn_or_refused(options):
    need_corpus()
    refused = set()
    for path in (CORPUS / "cases").glob("*/model.flt"):
        try:
            drawn_share(path, **options)
        except scenelint.LoadError:
            refused.add(path.parent.name)
    assert refused == {"empty-file", "instances-doubling", "lfs-pointer"}

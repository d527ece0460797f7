"""Each distinct image is decoded once, and not again while the cache knows it."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scenelint
from scenelint.loader.images import verification
from scenelint.runner.execute import workers
from support import needs_dask, run
from support.images import noise, overwritten
from support.projects import INHERIT_ALL, found, referring, settle, textured

pytestmark = pytest.mark.usefixtures("in_project")

CORRUPT = [("bad0.flt", "corrupt-image"), ("bad1.flt", "corrupt-image")]


@pytest.fixture
def decoded(monkeypatch):
    """The names of the images that this process has decoded."""
    names, verify = [], verification._verify
    monkeypatch.setattr(verification, "_verify", lambda path, header: names.append(path.name) or verify(path, header))
    return names


@pytest.fixture
def project(write, tmp_path):
    write('select = ["corrupt-image"]', "scenelint.toml")
    for number in range(2):
        write(noise(), f"good{number}.png"), write(overwritten(noise()), f"bad{number}.png")
        write(textured(f"bad{number}.png", "wall.png"), f"bad{number}.flt")
    for number in range(6):
        write(textured(f"good{number % 2}.png"), f"good{number}.flt")
    settle(tmp_path)


def kinds(names):
    return sorted(name[:-5] for name in names)


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_copies_are_decoded_once_and_unused_images_never(flags, decoded):
    assert (found(*flags), kinds(decoded)) == (CORRUPT, ["bad", "good"])


@pytest.mark.usefixtures("project")
def test_nothing_is_decoded_where_the_rule_is_off(decoded, write):
    assert (found("--ignore", "corrupt-image"), decoded) == ([], [])
    write('select = ["corrupt-image"]\n[per-file-ignores]\n"bad*" = ["corrupt-image"]', "scenelint.toml")
    assert (found(), kinds(decoded)) == ([], ["good"])


@pytest.mark.usefixtures("project")
def test_only_an_edited_image_is_decoded_again(decoded, write, tmp_path):
    found(), decoded.clear()
    write(textured("bad0.png"), "bad0.flt"), write(textured("good1.png"), "good0.flt"), settle(tmp_path)
    assert (found(), decoded) == (CORRUPT, [])
    write(noise(mode="L"), "bad0.png"), settle(tmp_path)
    assert (found(), decoded) == (CORRUPT[1:], ["bad0.png"])


@pytest.mark.usefixtures("project")
def test_a_copy_of_the_project_decodes_nothing(decoded, tmp_path, tmp_path_factory, monkeypatch):
    found(), decoded.clear()
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("elsewhere") / "copy")
    monkeypatch.chdir(copy)
    assert (found("--extend-select", "oversized-image"), decoded) == (CORRUPT, [])


@pytest.mark.usefixtures("project")
def test_processes_are_asked_for_each_image_once(monkeypatch, decoded):
    from scenelint.runner.execute.processes import ProcessPool

    asked, submit = [], ProcessPool.submit

    def noting(self, task, method, requests):
        asked.extend(Path(request.path).name for request in requests if method == "decode")
        return submit(self, task, method, requests)

    monkeypatch.setattr(ProcessPool, "submit", noting)
    monkeypatch.setattr(workers, "_WORK_WORTH_A_PROCESS", 1)
    assert (found("--jobs", 2, "--no-cache"), kinds(asked), decoded) == (CORRUPT, ["bad", "good"], [])


@pytest.mark.usefixtures("project")
@needs_dask
def test_a_dask_worker_decodes_each_image_once(decoded):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        assert (found("--scheduler", cluster.scheduler_address), kinds(decoded)) == (CORRUPT, ["bad", "good"])


@pytest.mark.usefixtures("project")
def test_shards_find_the_same():
    assert sorted(each for shard in ("1/2", "2/2") for each in found("--shard", shard, "--no-cache")) == CORRUPT


@pytest.mark.usefixtures("project")
def test_a_run_that_the_cache_answers_imports_no_numpy():
    found()
    code = "import sys, scenelint.cli\ntry: scenelint.cli.main(['check'])\nfinally: print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert any("bad0.png" in word for word in words)
    assert not {"numpy", "PIL"}.intersection(words)


@pytest.mark.usefixtures("project")
def test_a_lack_of_memory_is_said_and_not_remembered(monkeypatch):
    def fail(path, header):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(verification, "_verify", fail)
        assert found("good0.flt") == [("good0.flt", "limit-exceeded")]
    assert found("good0.flt") == []


@pytest.mark.filterwarnings("ignore:.*magenta")
def test_a_parents_image_is_decoded_for_its_child_and_painted_there(write, decoded):
    write('select = ["corrupt-image"]', "scenelint.toml")
    write(noise("JPEG")[:2000] + b"\xff\xd9", "bad.jpg"), write(textured(), "child.flt")
    write(referring("child.flt", textures=["bad.jpg"], flags=INHERIT_ALL))
    picture = scenelint.render("model.flt", highlight=True, view="top", size=32)
    red, green, blue = np.asarray(picture)[16, 16].tolist()
    assert (red - blue > 100, green < 100, decoded) == (True, True, ["bad.jpg"])
    assert run("check").exit_code == 1

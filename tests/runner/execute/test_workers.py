import json
import multiprocessing
import os
import subprocess
import sys

import pytest
from scenelint.loader.loading import Loader
from support import run
from support.projects import INHERIT_ALL, checked, referring, settle, textured

pytestmark = pytest.mark.usefixtures("in_project")
FILES = 60


@pytest.fixture(autouse=True)
def _many_files(write):
    for number in range(FILES // 2):
        write(textured(), f"child{number}.flt")
        write(referring(f"child{number}.flt", textures=["gone.rgb"], flags=INHERIT_ALL), f"parent{number}.flt")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_give_the_same_report(method):
    code = f"import multiprocessing as m, scenelint.cli as c; m.set_start_method('{method}'); c.main()"
    command = [sys.executable, "-c", code, "check", "--jobs", "3", "--no-cache", "--format", "json"]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert report == checked("--jobs", "1", "--no-cache")
    assert report["summary"] == {"files": FILES, "errors": FILES // 2, "warnings": 0, "notes": 0}


def test_a_small_run_starts_no_process(monkeypatch):
    monkeypatch.setattr("scenelint.runner.execute.processes.ProcessPoolExecutor", None)
    assert checked("parent0.flt", "parent1.flt", "--jobs", "8")["summary"]["files"] == 4
    with pytest.raises(TypeError):
        run("check", "--jobs", "8")


@pytest.mark.parametrize(("jobs", "failure"), [(1, "1 / 0"), (2, "1 / 0"), (2, "os._exit(9)")])
@pytest.mark.skipif(not hasattr(os, "fork"), reason="the workers must inherit the planted bug")
def test_one_file_that_breaks_scenelint_does_not_stop_the_rest(jobs, failure, write, tmp_path, monkeypatch):
    write(textured("wall.rgb"), "bad.flt"), settle(tmp_path)
    monkeypatch.delenv("SCENELINT_DEBUG")
    code = f"""
import multiprocessing, os, scenelint.cli, {Loader.__module__} as loader
multiprocessing.set_start_method("fork")
stages_of = loader.Loader.stages_of
loader.Loader.stages_of = lambda self, at: {failure} if at.path.name == "bad.flt" else stages_of(self, at)
scenelint.cli.main()"""
    flags = ["--jobs", str(jobs), "--format", "json", "--report", "sarif:a.sarif", "--fail-on", "never"]
    result = subprocess.run([sys.executable, "-c", code, "check", *flags], capture_output=True)
    first, *others = json.loads(result.stdout)["findings"]
    assert (result.returncode, result.stderr) == (2, b"")
    assert (first["file"], first["rule"], len(others)) == ("bad.flt", "internal-error", FILES // 2)
    assert checked()["findings"] == others  # the failure was not cached

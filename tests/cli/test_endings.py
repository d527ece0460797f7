"""A run that is interrupted, or cannot write something, ends cleanly and loses no more than it must."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import run
from support.projects import textured

pytestmark = pytest.mark.usefixtures("in_project")

# It raises the signal as a module is imported. Extension modules turn any error there into an ImportError.
INTERRUPTED = """
import signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException:
                raise ImportError("could not import")

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
from scenelint.__main__ import run
run()
"""


@pytest.mark.parametrize("module", ["click", "scenelint.cli.check", "pydantic_core", "numpy", "PIL.Image"])
def test_ctrl_c_during_start_up(module, write):
    write(textured("wall.png"))
    result = subprocess.run([sys.executable, "-c", INTERRUPTED.format(module=module), "check"], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


@pytest.mark.parametrize("first", [["--report", "junit:wall.png/a.xml"], ["--write-baseline", "wall.png/a.json"]])
def test_an_output_that_cannot_be_written_does_not_lose_the_others(first, write):
    write(textured("gone.rgb"))
    result = run("check", *first, "--report", "json:b.json", "--format", "concise")
    assert (result.exit_code, "cannot write wall.png" in result.stderr) == (2, True)
    assert ("missing-texture" in result.stdout, json.loads(Path("b.json").read_text())["summary"]["errors"]) == (
        True,
        1,
    )


KERNEL = """
from scenelint.raster.pipeline.jit import kernel, on_first_compilation

@kernel("int64(int64)")
def twice(number):
    return 2 * number

with on_first_compilation(lambda: print("Compiling")):
    assert twice(2) == 4
"""


def test_a_compiled_kernel_is_kept_for_the_user_and_may_be_damaged(write, tmp_path):
    script = write(KERNEL, "script.py")
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME" if sys.platform == "linux" else "NUMBA_CACHE_DIR"] = str(tmp_path / "home")

    def compiles():
        result = subprocess.run([sys.executable, script], capture_output=True, env=environment)
        assert result.returncode == 0, result.stderr
        return b"Compiling" in result.stdout

    assert compiles()
    for pattern in ("*.nbi", "*.nbc"):  # the index, and the code
        for file in (tmp_path / "home").rglob(pattern):
            file.write_bytes(b"")
        assert compiles()
    assert not compiles()


def test_a_cache_folder_that_cannot_be_written_to_is_never_given_to_numba(tmp_path, write, monkeypatch):
    import numba
    from scenelint.raster.pipeline.jit import kernel

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "wall.png" / "cache"))
    monkeypatch.setattr("numba.core.dispatcher.Dispatcher.enable_caching", None)
    assert kernel("int64(int64)")(lambda number: number + 1)(1) == 2

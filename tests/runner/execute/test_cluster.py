"""A real Dask scheduler and two worker processes, all on the loopback interface."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from support import needs_dask
from support.projects import INHERIT_ALL, SCENELINT, checked, referring, textured

pytestmark = pytest.mark.usefixtures("in_project")

# Loaded into a worker: it stops in the middle of its first file, so that the test can end it there.
STALL = """
import pathlib, time
from scenelint.loader.loading import Loader

def stall(self, context):
    pathlib.Path({marker!r}).touch()
    time.sleep(600)

Loader.stages_of = stall
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(*command, **options):
            options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
            stack.callback(process.kill)
            return process

        yield start


def stalled_run(start, home):
    """The scheduler, its one worker, a way to start another, and a check that waits for that worker."""
    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", home / "scheduler.json"]
    scheduler = start(*dask, "scheduler", "--port", 0, *local, cwd=home)
    wait_for(lambda: (home / "scheduler.json").exists() and (home / "scheduler.json").read_text().endswith("}"))
    address = json.loads((home / "scheduler.json").read_text())["address"]
    worker = [*dask, "worker", *local, "--no-nanny", "--nthreads", 1, "--local-directory", home]
    (home / "stall.py").write_text(STALL.format(marker=str(home / "stalled")))
    doomed = start(*worker, "--preload", home / "stall.py", cwd=home)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    check = start(*SCENELINT, "check", "--format", "json", "--scheduler", address, "--no-cache", **pipes)
    wait_for((home / "stalled").exists)
    return scheduler, doomed, lambda: start(*worker, cwd=home), check


@needs_dask
def test_a_scheduler_that_is_lost(start, write, tmp_path_factory):
    write(textured("wall.rgb"))
    scheduler, _, _, check = stalled_run(start, tmp_path_factory.mktemp("dask"))
    scheduler.kill()
    output, errors = check.communicate(timeout=120)
    assert (check.returncode, output, errors.count(b"\n"), b"was lost" in errors) == (2, b"", 1, True), errors


@needs_dask
def test_a_worker_that_dies_loses_nothing(start, write, tmp_path, tmp_path_factory):
    for number in range(30):
        write(textured(), f"child{number}.flt")
        write(referring(f"child{number}.flt", textures=[f"{number}.rgb"], flags=INHERIT_ALL), f"parent{number}.flt")
    write('severity.missing-texture = "warning"', "scenelint.toml"), write(b"junk", "junk.flt")
    _, doomed, start_worker, check = stalled_run(start, tmp_path_factory.mktemp("dask"))
    start_worker()
    assert check.poll() is None
    doomed.kill()
    output, errors = check.communicate(timeout=120)
    assert (check.returncode, errors) == (1, b"")
    assert json.loads(output) == checked("--jobs", 1, "--no-cache")
    assert json.loads(output)["summary"] == {"files": 61, "errors": 1, "warnings": 30, "notes": 0}


@needs_dask
@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}"])
def test_a_scheduler_that_cannot_be_reached(address, write):
    write(textured("wall.rgb"))
    code = "import scenelint.cli, scenelint.runner.execute.cluster as c; c.CONNECT_SECONDS = 1; scenelint.cli.main()"
    with socket.socket() as unheard:  # it holds a port on which nothing listens
        unheard.bind(("127.0.0.1", 0))
        address = address.format(port=unheard.getsockname()[1])
        result = subprocess.run([sys.executable, "-c", code, "check", "--scheduler", address], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1), result.stderr
    assert f"scheduler at {address} cannot be reached" in result.stderr.decode()


def test_without_dask(write):
    code = "import sys, scenelint.cli; sys.modules['distributed'] = None; scenelint.cli.main()"
    result = subprocess.run([sys.executable, "-c", code, "check", "--scheduler", "unused"], capture_output=True)
    assert (result.returncode, b'"cluster" extra' in result.stderr) == (2, True)

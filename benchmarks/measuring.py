"""What the benchmarks share. They need Linux, and the `make-terrain` and `osg-peer` tools."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SCENELINT = (sys.executable, "-m", "scenelint")
RELEASE = "fa4f483"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: str


def measure(*command: str | Path, folder: Path | None = None) -> Run:
    """The whole process: wall time, and the peak resident memory of it or of its largest child."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        environment = os.environ | {"OSG_NOTIFY_LEVEL": "FATAL"}
        process = subprocess.Popen(command, stdout=output, env=environment, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, process.returncode, output.read())


def summarise(name: str, runs: list[Run]) -> tuple[float, float]:
    times = [run.seconds for run in runs]
    seconds, megabytes = statistics.median(times), max(run.megabytes for run in runs)
    print(f"{name:24} {seconds:6.2f} s ({min(times):.2f} to {max(times):.2f}) {megabytes:7.0f} MB")
    return seconds, megabytes


def report(targets: dict[str, bool]) -> int:
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return 0 if all(targets.values()) else 1


def in_turn(runs: int, **commands: tuple[str | Path, ...]) -> dict[str, list[Run]]:
    """Each command once per round, so that a busy spell slows them all. One that takes minutes runs only once."""
    results: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            if not any(run.seconds > 120 for run in results[name]):
                results[name].append(measure(*command))
    return results


def arguments(description: str | None, runs: int = 3) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tools", type=Path, default=Path(__file__).parents[2] / "shared" / "tools")
    parser.add_argument("--runs", type=int, default=runs)
    return parser


def released_scenelint(scratch: Path) -> tuple[str | Path, ...]:
    """The command for the first release, which is installed from Git's history beside today's libraries."""
    source, target = scratch / "release-source", scratch / "release"
    subprocess.check_call(["git", "clone", "--quiet", "--no-checkout", Path(__file__).parents[1], source])
    subprocess.check_call(["git", "-C", source, "checkout", "--quiet", "--detach", RELEASE])
    subprocess.check_call([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target, source])
    return "env", f"PYTHONPATH={target}", *SCENELINT


def peer_program(tools: Path) -> str:
    """Without its wrapper script, which would be timed too."""
    return subprocess.check_output([tools / "osg-peer", "which"], text=True).strip()

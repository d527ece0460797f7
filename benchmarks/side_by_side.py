"""Times `scenelint check` beside OpenSceneGraph's loader on a generated terrain, in one run.

    python benchmarks/side_by_side.py [--tools FOLDER] [--triangles N] [--runs N]

Needs Linux, and the `make-terrain` and `osg-peer` tools. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FAULTS = 25
SCENELINT = (sys.executable, "-m", "scenelint")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: str


def measure(*command: str | Path) -> Run:
    """The whole process: wall time and peak resident memory."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | {"OSG_NOTIFY_LEVEL": "FATAL"})
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, process.returncode, output.read())


def summarise(name: str, runs: list[Run]) -> tuple[float, float]:
    times = [run.seconds for run in runs]
    seconds, megabytes = statistics.median(times), max(run.megabytes for run in runs)
    print(f"{name:18} {seconds:6.2f} s ({min(times):.2f} to {max(times):.2f}) {megabytes:7.0f} MB")
    return seconds, megabytes


def report(targets: dict[str, bool]) -> int:
    for target, met in targets.items():
        print("met   " if met else "MISSED", target)
    return 0 if all(targets.values()) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tools", type=Path, default=Path(__file__).parents[2] / "shared" / "tools")
    parser.add_argument("--triangles", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    peer = subprocess.check_output([options.tools / "osg-peer", "which"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        terrain = Path(folder, "terrain.flt")
        subprocess.check_call([options.tools / "make-terrain", terrain, str(options.triangles), f"--faults={FAULTS}"])
        checks, loads = [], []
        for _ in range(options.runs):  # in turn, so that a busy spell slows both
            checks.append(measure(*SCENELINT, "check", terrain, "--format", "json", "--no-cache"))
            loads.append(measure(peer, "load", terrain))
    if any(run.status for run in loads):
        sys.exit("the peer could not load the terrain")

    load_seconds, _ = summarise("osg-peer load", loads)
    check_seconds, check_megabytes = summarise("scenelint check", checks)
    found = [(finding["rule"], finding["count"]) for finding in json.loads(checks[0].output)["findings"]]
    ratio = load_seconds / check_seconds
    targets = {
        f"check finds the {FAULTS} faults and nothing else": found == [("texture-coordinate-count", FAULTS)],
        f"check is {ratio:.1f} times as fast as the peer's load (at least 3)": ratio >= 3,
        f"check takes {check_megabytes:.0f} MB (under 1000)": check_megabytes < 1000,
    }
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

"""Times `scenelint check` beside the first release, on the inputs of the other benchmarks.

    python benchmarks/since_release.py [--tools FOLDER] [--runs N]

Needs Linux, Git, `make-terrain` and the corpus. Exits with 1 if today's is slower by more than the noise.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from many_files import make_terrains
from measuring import RELEASE, SCENELINT, Run, arguments, measure, released_scenelint, report, summarise
from small_and_xml import SMALL
from stf import LARGE

NOISE = 1.05


def main() -> int:
    options = arguments(__doc__, runs=7).parse_args()
    targets = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        programs = {RELEASE: released_scenelint(scratch), "today": SCENELINT}
        for file, triangles in (("large.flt", "1000000"), ("medium.flt", "100000")):
            subprocess.check_call([options.tools / "make-terrain", scratch / file, triangles])
        subprocess.check_call([*SCENELINT, "convert", scratch / "medium.flt", "-o", scratch / "medium.xml"])
        make_terrains(scratch / "many", 2000, options.tools)
        inputs = {
            "1,000,000 triangles": (scratch / "large.flt", "--no-cache"),
            "one small model": (SMALL, "--no-cache"),
            "XML of 100,000 polygons": (scratch / "medium.xml", "--no-cache"),
            "a large transmittal": (LARGE, "--no-cache"),
            "2,000 files, first": (scratch / "many",),
            "2,000 files, cached": (scratch / "many",),
        }
        for what, given in inputs.items():
            runs: dict[str, list[Run]] = {version: [] for version in programs}
            for _ in range(options.runs):  # in turn, so that a busy spell slows both
                for version, program in programs.items():
                    if what.endswith("first"):
                        shutil.rmtree(scratch / version, ignore_errors=True)
                    runs[version].append(measure(*program, "check", *given, "--cache-dir", scratch / version))
            print(what)
            before, now = (summarise(f"  {version}", each)[0] for version, each in runs.items())
            statuses = {run.status for each in runs.values() for run in each}
            targets[f"{what}: {now / before:.2f} times the time of {RELEASE}"] = now / before <= NOISE and statuses <= {
                0,
                1,
            }
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

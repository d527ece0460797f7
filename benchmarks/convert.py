"""Times `scenelint convert` of a generated terrain to scene XML beside the first release, and compares the outputs.

    python benchmarks/convert.py [--tools FOLDER] [--triangles N] [--runs N]

Needs Linux, Git and `make-terrain`. Exits with 1 if a target is missed.
"""

import filecmp
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import RELEASE, SCENELINT, arguments, in_turn, released_scenelint, report, summarise


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--triangles", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        terrain, old, new = scratch / "terrain.flt", scratch / "old.xml", scratch / "new.xml"
        subprocess.check_call([options.tools / "make-terrain", terrain, str(options.triangles)])
        runs = in_turn(
            options.runs,
            released=(*released_scenelint(scratch), "convert", terrain, "-o", old),
            today=(*SCENELINT, "convert", terrain, "-o", new),
        )
        if any(run.status for each in runs.values() for run in each):
            sys.exit("a command failed")
        same = filecmp.cmp(old, new, shallow=False)

    speed = summarise(RELEASE, runs["released"])[0] / summarise("today", runs["today"])[0]
    targets = {
        f"{speed:.1f} times as fast as {RELEASE} (at least 5)": speed >= 5,
        "the same output, byte for byte": same,
    }
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

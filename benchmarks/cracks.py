"""Times `crack-between-files` on a terrain of 400 tiles, and on one of ten times as many.

    python benchmarks/cracks.py [--tools FOLDER] [--runs N] [--triangles-per-tile N]

Needs Linux and `make-terrain`. Exits with 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import SCENELINT, arguments, in_turn, report, summarise

RULE, CRACKS = "crack-between-files", 7
SIDES = {"400 tiles": 20, "4,096 tiles": 64}


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--triangles-per-tile", type=int, default=800)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        commands = {}
        for name, side in SIDES.items():
            master = Path(scratch, str(side), "master.flt")
            sizes = str(side**2 * options.triangles_per_tile), "--tiles", str(side), "--cracks", str(CRACKS)
            subprocess.check_call([options.tools / "make-terrain", master, *sizes])
            # By itself, since the other rules would hide how it grows.
            commands[name] = (*SCENELINT, "check", master, "--select", RULE, "--no-cache", "--format", "json")
        runs = in_turn(options.runs, **commands)

    (small, _), (large, megabytes) = (summarise(name, each) for name, each in runs.items())
    found = [[each["rule"] for each in json.loads(run.output)["findings"]] for some in runs.values() for run in some]
    return report(
        {
            f"every run finds the {CRACKS} cracks and nothing else": all(each == [RULE] * CRACKS for each in found),
            f"4,096 tiles take {large / small:.1f} times as long as 400 (at most 12)": large / small <= 12,
            f"and {megabytes:.0f} MB in the largest process (under 500)": megabytes < 500,
        }
    )


if __name__ == "__main__":
    sys.exit(main())

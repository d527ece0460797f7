"""Times `scenelint check` beside the first release, on generated terrains and on real models.

    python benchmarks/since_release.py [--tools FOLDER] [--runs N]

Needs Linux, Git, `make-terrain` and the corpus. Exits with 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from many_files import make_terrains
from measuring import RELEASE, SCENELINT, Run, arguments, in_turn, released_scenelint, report, summarise
from small_and_xml import SMALL
from stf import LARGE

NO_SLOWER = 0.95  # as far as the noise lets one tell
TERRAIN, MOST_MEGABYTES = "1,000,000 triangles", 400


def files_checked(run: Run) -> int:
    return json.loads(run.output)["summary"]["files"] if run.status < 2 else 0


def main() -> int:
    options = arguments(__doc__, runs=5).parse_args()
    targets = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        released = released_scenelint(scratch)
        for file, triangles in (("large.flt", "1000000"), ("medium.flt", "100000")):
            subprocess.check_call([options.tools / "make-terrain", scratch / file, triangles])
        subprocess.check_call([*SCENELINT, "convert", scratch / "medium.flt", "-o", scratch / "medium.xml"])
        make_terrains(scratch / "many", 2000, options.tools)
        # Each input, and how many times as fast as the release its check must be.
        inputs = {
            TERRAIN: (scratch / "large.flt", 2),
            "2,000 files": (scratch / "many", 2),
            "the real models": (options.tools.parent / "corpus" / "flt" / "public", NO_SLOWER),
            "one small model": (SMALL, NO_SLOWER),
            "XML of 100,000 polygons": (scratch / "medium.xml", NO_SLOWER),
            "a large transmittal": (LARGE, NO_SLOWER),
        }
        for what, (path, least) in inputs.items():
            check = "check", path, "--no-cache", "--isolated", "--format", "json"
            runs = in_turn(options.runs, released=(*released, *check), today=(*SCENELINT, *check))
            print(what)
            before, _ = summarise(f"  {RELEASE}", runs["released"])
            now, megabytes = summarise("  today", runs["today"])
            counts = {files_checked(run) for each in runs.values() for run in each}
            if len(counts) > 1 or 0 in counts:
                sys.exit("a command failed, or the two did not check the same files")
            targets[f"{what}: {before / now:.2f} times as fast as {RELEASE} (at least {least})"] = before / now >= least
            if what == TERRAIN:
                targets[f"{what}: {megabytes:.0f} MB (under {MOST_MEGABYTES})"] = megabytes < MOST_MEGABYTES
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

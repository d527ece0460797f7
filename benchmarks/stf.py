"""Times `scenelint check` on a transmittal of two million objects.

    python benchmarks/stf.py [ROOT.stf] [--runs N]

Needs Linux. Exits with 1 if the check finds anything, or takes 1 GB or more. The time is a guide and no target.
"""

import argparse
import json
import sys
from pathlib import Path

from measuring import SCENELINT, measure, report, summarise

LARGE = Path(__file__).parents[2] / "shared" / "corpus" / "stf" / "large" / "large.stf"
GUIDE_SECONDS = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path, nargs="?", default=LARGE)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    described = measure(*SCENELINT, "info", options.root, "--format", "json")
    if described.status:
        sys.exit(f"{options.root} could not be read")
    facts = json.loads(described.output)
    print(f"{sum(facts['objects'].values()):,} objects, {facts['triangles']:,} triangles")

    checks = [measure(*SCENELINT, "check", options.root, "--format", "json", "--no-cache") for _ in range(options.runs)]
    seconds, megabytes = summarise("scenelint check", checks)
    targets = {
        "check finds nothing": all(not run.status and not json.loads(run.output)["findings"] for run in checks),
        f"check takes {megabytes:.0f} MB (under 1000)": megabytes < 1000,
    }
    print(f"guide  check takes {seconds:.1f} s (about {GUIDE_SECONDS})")
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

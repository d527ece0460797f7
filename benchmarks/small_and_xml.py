"""Times `scenelint check` on a small model and on large XML, each beside its floor. Exits with 1 on a miss."""

import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import SCENELINT, arguments, in_turn, report, summarise

POLYGONS = 100_000
SMALL = Path(__file__).parents[1] / "samples" / "airfield" / "tower.flt"
IMPORTS = "import numpy, click; from pydantic import BaseModel"
PARSE = "import sys; from lxml import etree; etree.parse(sys.argv[1])"


def ratio(name: str, runs: int, file: Path, *floor: str | Path) -> float:
    results = in_turn(runs, ours=(*SCENELINT, "check", file, "--no-cache"), floor=(sys.executable, "-c", *floor))
    if any(run.status for each in results.values() for run in each):
        sys.exit("a command failed")
    return summarise(f"check, {name}", results["ours"])[0] / summarise(f"floor, {name}", results["floor"])[0]


def main() -> int:
    options = arguments(__doc__, runs=5).parse_args()
    small = ratio("small model", 3 * options.runs, SMALL, IMPORTS)
    with tempfile.TemporaryDirectory() as folder:
        terrain, scene = Path(folder, "terrain.flt"), Path(folder, "terrain.xml")
        subprocess.check_call([options.tools / "make-terrain", terrain, str(POLYGONS)])
        subprocess.check_call([*SCENELINT, "convert", terrain, "-o", scene])
        xml = ratio("XML", options.runs, scene, PARSE, scene)
    return report(
        {
            f"a small model takes {small:.1f} times as long as the bare imports (at most 2.5)": small <= 2.5,
            f"XML of {POLYGONS:,} polygons takes {xml:.1f} times as long as a bare parse (at most 4)": xml <= 4,
        }
    )


if __name__ == "__main__":
    sys.exit(main())

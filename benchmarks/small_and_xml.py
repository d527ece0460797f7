"""Times `scenelint check` on a small model and on large XML, and takes its memory. Exits with 1 on a miss."""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from measuring import SCENELINT, arguments, in_turn, measure, report, summarise

POLYGONS = 100_000
SMALL = Path(__file__).parents[1] / "samples" / "airfield" / "tower.flt"
IMPORTS = "import numpy, click; from pydantic import BaseModel"
PARSE = "import sys; from lxml import etree; etree.parse(sys.argv[1])"


def ratio(name: str, runs: int, file: Path, *floor: str | Path) -> float:
    results = in_turn(runs, ours=(*SCENELINT, "check", file, "--no-cache"), floor=(sys.executable, "-c", *floor))
    if any(run.status for each in results.values() for run in each):
        sys.exit("a command failed")
    return summarise(f"check, {name}", results["ours"])[0] / summarise(f"floor, {name}", results["floor"])[0]


def write_compact(file: Path, polygons: int, ending: str = "") -> None:
    """As few bytes to a triangle as a person would write."""
    side = round((polygons / 2) ** 0.5)
    halves = ((0, 0), (1, 0), (1, 1)), ((0, 0), (1, 1), (0, 1))
    with file.open("w") as out:  # a line at a time, as a child process's peak starts from this one's
        out.write('<Scene version="1"><Geometry>\n')
        for x, y, corners in product(range(side), range(side), halves):
            vertices = "".join(f'<Vertex x="{x + right}" y="{y + up}" z="0"/>' for right, up in corners)
            out.write(f"<Polygon>{vertices}</Polygon>\n")
        out.write(f"</Geometry>{ending}</Scene>\n")


def memory_targets(converted: Path) -> dict[str, bool]:
    """The peak beyond that for a scene of two triangles, as a multiple of the file's size."""
    tiny = converted.with_name("tiny.xml")
    write_compact(tiny, 2)
    files = {"converted": (converted, 0)}
    for name, ending, status in (
        ("compact", "", 0),
        ("referring", '<External href="tiny.xml"/>', 0),
        ("invalid", "<Geometri/>", 1),
    ):
        files[name] = converted.with_name(f"{name}.xml"), status
        write_compact(files[name][0], POLYGONS, ending)
    start_up = measure(*SCENELINT, "check", tiny, "--no-cache").megabytes
    targets = {}
    for name, (file, status) in files.items():
        run = measure(*SCENELINT, "check", file, "--no-cache")
        if run.status != status:
            sys.exit("a command failed")
        times = (run.megabytes - start_up) * 1e6 / file.stat().st_size
        targets[f"{name} XML takes {times:.1f} times its size in memory (under 8)"] = times < 8
    return targets


def main() -> int:
    options = arguments(__doc__, runs=5).parse_args()
    small = ratio("small model", 3 * options.runs, SMALL, IMPORTS)
    with tempfile.TemporaryDirectory() as folder:
        terrain, scene = Path(folder, "terrain.flt"), Path(folder, "terrain.xml")
        subprocess.check_call([options.tools / "make-terrain", terrain, str(POLYGONS)])
        subprocess.check_call([*SCENELINT, "convert", terrain, "-o", scene])
        xml = ratio("XML", options.runs, scene, PARSE, scene)
        memory = memory_targets(scene)
    return report(
        {
            f"a small model takes {small:.1f} times as long as the bare imports (at most 2.5)": small <= 2.5,
            f"XML of {POLYGONS:,} polygons takes {xml:.1f} times as long as a bare parse (at most 4)": xml <= 4,
            **memory,
        }
    )


if __name__ == "__main__":
    sys.exit(main())

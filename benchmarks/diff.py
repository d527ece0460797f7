"""Times `scenelint diff` on terrains that differ in one vertex, beside a first `check` of one of them.

    python benchmarks/diff.py [--tools FOLDER] [--triangles N] [--side N] [--runs N]

Needs Linux, `make-terrain` and 1 GB of disk. Exits with 1 if a target is missed.
"""

import json
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import SCENELINT, arguments, in_turn, report, summarise

TRIANGLES_PER_TILE = 5000
VERTEX_OPCODES = range(68, 72)


def raise_a_vertex(file: Path) -> None:
    """The first, which is a corner of the terrain, and so is in only one object."""
    data, at = bytearray(file.read_bytes()), 0
    while int.from_bytes(data[at : at + 2]) not in VERTEX_OPCODES:
        at += int.from_bytes(data[at + 2 : at + 4])
    (height,) = struct.unpack_from(">d", data, at + 24)
    struct.pack_into(">d", data, at + 24, height + 0.4)
    file.write_bytes(data)


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--triangles", type=int, default=1_000_000)
    parser.add_argument("--side", type=int, default=20, help="of the database, in tiles")
    options = parser.parse_args()
    tiled = str(options.side**2 * TRIANGLES_PER_TILE), "--tiles", str(options.side)
    # The arguments of make-terrain, the file to edit, and how many times a check the comparison may take.
    kinds = {
        f"{options.triangles:,} triangles": ((str(options.triangles),), "terrain.flt", 3),
        f"{options.side**2} tiles": (tiled, "tiles/tile_1_1.flt", 1),
    }
    targets = {}
    for kind, (sizes, edited, most) in kinds.items():
        with tempfile.TemporaryDirectory() as folder:
            old, new = Path(folder, "old"), Path(folder, "new")
            subprocess.check_call([options.tools / "make-terrain", old / "terrain.flt", *sizes])
            raise_a_vertex(shutil.copytree(old, new) / edited)
            check = *SCENELINT, "check", new / "terrain.flt", "--format", "json", "--no-cache"
            diff = *SCENELINT, "diff", old / "terrain.flt", new / "terrain.flt", "--format", "json"
            runs = in_turn(options.runs, check=check, diff=diff)
        ratio = summarise(f"diff, {kind}", runs["diff"])[0] / summarise(f"check, {kind}", runs["check"])[0]
        changes = [(change["kind"], change["file"]) for change in json.loads(runs["diff"][0].output)["changes"]]
        targets[f"{kind}: diff finds the one change"] = changes == [("geometry", edited)]
        targets[f"{kind}: diff takes {ratio:.2f} times a first check (under {most})"] = ratio < most
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

"""Times `scenelint check` on a folder of small terrains, with and without its cache, beside OpenSceneGraph's loader.

    python benchmarks/many_files.py [--tools FOLDER] [--files N] [--runs N]

Needs Linux, and the `make-terrain` and `osg-peer` tools. Exits with 1 if a target is missed.
"""

import json
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import SCENELINT, arguments, measure, peer_program, report, summarise

TRIANGLES, FILES_PER_FOLDER = 200, 100
PUSH, VERTEX_OPCODES = 10, range(68, 72)


def moved_east(terrain: bytes, metres: float) -> bytes:
    data, at = bytearray(terrain), 0
    while (opcode := int.from_bytes(data[at : at + 2])) != PUSH:
        if opcode in VERTEX_OPCODES:
            (x,) = struct.unpack_from(">d", data, at + 8)
            struct.pack_into(">d", data, at + 8, x + metres)
        at += int.from_bytes(data[at + 2 : at + 4])
    return bytes(data)


def make_terrains(top: Path, count: int, tools: Path) -> list[Path]:
    """One terrain in many places, so that no two files are the same."""
    files = [top / f"tile{number // FILES_PER_FOLDER}" / f"{number}.flt" for number in range(count)]
    for file in files[::FILES_PER_FOLDER]:
        file.parent.mkdir(parents=True)
        subprocess.check_call([tools / "make-terrain", file, str(TRIANGLES)])  # for the texture beside it
    terrain = files[0].read_bytes()
    for number, file in enumerate(files):
        file.write_bytes(moved_east(terrain, 100 * number))
    time.sleep(0.1)  # a file that was written a moment ago is not cached
    return files


def main() -> int:
    parser = arguments(__doc__, runs=5)
    parser.add_argument("--files", type=int, default=2000)
    options = parser.parse_args()
    peer = peer_program(options.tools)
    firsts, seconds, loads = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder, "terrains")
        files = make_terrains(top, options.files, options.tools)
        for run in range(options.runs):  # in turn, so that a busy spell slows both
            command = *SCENELINT, "check", top, "--format", "json", "--cache-dir", Path(folder, f"cache{run}")
            firsts.append(measure(*command))
            seconds.append(measure(*command))
            loads.append(measure(peer, "load", *files))
    if any(run.status for run in (*firsts, *seconds, *loads)):
        sys.exit("a command failed")

    load_seconds, _ = summarise("osg-peer load", loads)
    first, cached = (
        load_seconds / summarise(*each)[0] for each in (("first check", firsts), ("cached check", seconds))
    )
    same = len({run.output for run in (*firsts, *seconds)}) == 1
    checked = json.loads(firsts[0].output)["summary"]["files"]
    return report(
        {
            f"every run gives the same report, of {checked:,} files": same and checked == options.files,
            f"a first run is {first:.2f} times as fast as the peer's load (at least 1)": first >= 1,
            f"a cached run is {cached:.1f} times as fast (at least 5)": cached >= 5,
        }
    )


if __name__ == "__main__":
    sys.exit(main())

"""Times `scenelint fix` on a folder of small terrains with one wrong path each, beside a first `check` of them.

    python benchmarks/fix.py [--tools FOLDER] [--files N] [--runs N]

Needs Linux, and the `make-terrain` tool. Exits with 1 if a target is missed.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from many_files import make_terrains
from measuring import SCENELINT, arguments, measure, report, summarise

TEXTURE_RECORD = re.compile(rb"\x00\x40\x00\xd8(.{200})", re.DOTALL)


def make_first_path_absolute(file: Path) -> None:
    data = file.read_bytes()
    record = TEXTURE_RECORD.search(data)
    path = b"C:/art/" + os.path.basename(record[1].rstrip(b"\0"))
    file.write_bytes(data[: record.start(1)] + path.ljust(200, b"\0") + data[record.end(1) :])


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--files", type=int, default=2000)
    options = parser.parse_args()
    checks, fixes = [], []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "terrains")
        for file in make_terrains(source, options.files, options.tools):
            make_first_path_absolute(file)
        for run in range(options.runs):
            for command, runs in (("check", checks), ("fix", fixes)):
                copy = shutil.copytree(source, Path(folder, f"{command}{run}"))
                os.sync()  # or `fix` would wait for the copy to reach the disk
                runs.append(measure(*SCENELINT, command, "--format", "json", folder=copy))

    ratio = summarise("fix", fixes)[0] / summarise("first check", checks)[0]
    reports = [json.loads(run.output) for run in fixes]
    is_done = all(len(each["fixes"]) == options.files and not each["findings"] for each in reports)
    return report(
        {
            f"each run fixes {options.files:,} paths, and leaves no finding": is_done,
            f"fixing, with backups, takes {ratio:.2f} times a first check (at most 3)": ratio <= 3,
        }
    )


if __name__ == "__main__":
    sys.exit(main())

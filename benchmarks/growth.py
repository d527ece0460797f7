"""Shows how the time and memory of `scenelint check` grow from 2,000 to 20,000 small files. Exits with 1 on a miss.

It uses one process, so that the peak memory is that of the whole run.
"""

import json
import sys
import tempfile
from pathlib import Path

from many_files import make_terrains
from measuring import SCENELINT, arguments, measure, report, summarise

COUNTS = (2000, 6000, 20_000)


def main() -> int:
    options = arguments(__doc__, runs=1).parse_args()
    each, targets = {}, {}
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            make_terrains(Path(folder, "terrains"), count, options.tools)
            command = *SCENELINT, "check", Path(folder, "terrains"), "--format", "json", "--jobs", "1"
            runs = [measure(*command, "--cache-dir", Path(folder, f"cache{run}")) for run in range(options.runs)]
        seconds, megabytes = summarise(f"{count:,} files", runs)
        each[count], checked = seconds / count, json.loads(runs[0].output)["summary"]["files"]
        targets[f"{checked:,} files take {megabytes:.0f} MB (under 500)"] = megabytes < 500 and checked == count
    growth = each[COUNTS[-1]] / each[COUNTS[0]]
    targets[f"a file among the most takes {growth:.2f} times as long as among the fewest (at most 1.2)"] = growth <= 1.2
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

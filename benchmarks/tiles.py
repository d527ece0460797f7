"""Times `scenelint check` on a terrain of 400 tiles under one master file, beside the first release.

    python benchmarks/tiles.py [--tools FOLDER] [--runs N]

Needs Linux, Git, `make-terrain` and 3.5 GB of disk. Exits with 1 if a target is missed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from measuring import RELEASE, SCENELINT, Run, arguments, measure, released_scenelint, report, summarise

SIDE, TEN_TIMES_SIDE, TRIANGLES_PER_TILE, FAULTS = 20, 64, 5000, 5
CACHE = ".scenelint_cache"


def make_terrain(top: Path, side: int, tools: Path) -> Path:
    sizes = str(side**2 * TRIANGLES_PER_TILE), "--tiles", str(side), "--faults", str(FAULTS)
    subprocess.check_call([tools / "make-terrain", top / "master.flt", *sizes])
    (top / "scenelint.toml").touch()
    return top


def check(top: Path, *arguments: str, program: tuple[str | Path, ...] = SCENELINT, cached: bool = False) -> Run:
    if not cached:
        shutil.rmtree(top / CACHE, ignore_errors=True)
    time.sleep(0.1)  # a file that was written a moment ago is not cached
    return measure(*program, "check", *arguments, "--format", "json", folder=top)


def findings_in(run: Run) -> list[tuple[str, str, int]]:
    """Without the keys that reports have gained since the release."""
    return [(each["file"], each["fingerprint"], each["count"]) for each in json.loads(run.output)["findings"]]


def main() -> int:
    options = arguments(__doc__).parse_args()
    runs: dict[str, list[Run]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        release, top = released_scenelint(scratch), make_terrain(scratch / "terrain", SIDE, options.tools)
        large = make_terrain(scratch / "large", TEN_TIMES_SIDE, options.tools)
        for _ in range(options.runs):  # in turn, so that a busy spell slows them all
            for target in ("master.flt", "."):
                runs[f"{RELEASE}, {target}"].append(check(top, target, program=release))
                runs[f"first, {target}"].append(check(top, target))
            with (top / "tiles" / "tile_7_7.flt").open("ab") as tile:
                tile.write(bytes(4))  # padding, which is no fault
            runs["one tile changed"].append(check(top, "master.flt", cached=True))
            copy = shutil.copytree(top, scratch / "copy", copy_function=shutil.copyfile)  # with new times
            runs["a copy elsewhere"].append(check(copy, "master.flt", cached=True))
            shutil.rmtree(copy)
            runs["ten times the tiles"].append(check(large, "master.flt"))
        parts = [scratch / f"shard{number}.json" for number in range(1, 5)]
        for number, part in enumerate(parts, 1):
            runs["one of four shards"].append(check(top, "master.flt", "--shard", f"{number}/4"))
            part.write_text(runs["one of four shards"][-1].output)
        merged = measure(*SCENELINT, "merge", *parts, "--format", "json", folder=top)

    seconds = {name: summarise(name, each)[0] for name, each in runs.items()}
    first, shards, tenfold = (
        seconds["first, master.flt"],
        runs.pop("one of four shards"),
        runs.pop("ten times the tiles"),
    )
    released = [run for name in list(runs) if name.startswith(RELEASE) for run in runs.pop(name)]
    reports = {run.output for each in runs.values() for run in each}
    has_all_faults = sum(finding["count"] for finding in json.loads(merged.output)["findings"]) == FAULTS
    targets = {
        "every run, and the merged shards, give one report with all faults": reports == {merged.output}
        and has_all_faults,
        f"{RELEASE} finds the same": all(findings_in(run) == findings_in(merged) for run in released),
    }
    for target in ("master.flt", "."):
        gain = seconds[f"{RELEASE}, {target}"] / seconds[f"first, {target}"]
        targets[f"a first `check {target}` is {gain:.2f} times as fast as {RELEASE} (at least 1.5)"] = gain >= 1.5
    for name, least, aim in (("one tile changed", 4, 10), ("a copy elsewhere", 2, 5)):
        gain = first / seconds[name]
        targets[f"{name} is {gain:.1f} times as fast as the first (at least {least}, aiming at {aim})"] = gain >= least
    sizes = [json.loads(run.output)["summary"]["files"] for run in shards]
    targets[f"the shards have {sizes} files (50 to 200)"] = all(50 <= size <= 200 for size in sizes)
    growth, megabytes = seconds["ten times the tiles"] / first, max(run.megabytes for run in tenfold)
    targets[f"{TEN_TIMES_SIDE**2:,} tiles take {growth:.1f} times as long (at most 12)"] = growth <= 12
    targets[f"and {megabytes:.0f} MB in the largest process (under 500)"] = megabytes < 500
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

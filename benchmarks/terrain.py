"""Times `scenelint check` on large generated terrains, beside OpenSceneGraph's loader. Exits with 1 on a miss."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import SCENELINT, Run, arguments, in_turn, peer_program, report, summarise

# The flags of make-terrain, its planted faults, and how many times as fast as the peer a check must be.
KINDS = {
    "plain": ([], 25, 4),
    "two layers": (["--layers=2"], 1000, 3),
    "small objects": (["--faces-per-object=8"], 0, 3),
}


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--triangles", type=int, default=1_000_000)
    parser.add_argument("--times", type=int, default=10, help="the size of the largest terrain; 0 leaves it out")
    options = parser.parse_args()
    peer, targets = peer_program(options.tools), {}
    with tempfile.TemporaryDirectory() as folder:
        terrain = Path(folder, "terrain.flt")
        check = *SCENELINT, "check", terrain, "--format", "json", "--no-cache"

        def make(triangles: int, flags: list[str], faults: int) -> None:
            command = options.tools / "make-terrain", terrain, str(triangles), *flags, f"--faults={faults}"
            subprocess.check_call(command)

        figures = {}
        for kind, (flags, faults, least) in KINDS.items():
            make(options.triangles, flags, faults)
            runs = in_turn(options.runs, ours=check, peer=(peer, "load", terrain))
            if any(run.status for run in runs["peer"]):
                sys.exit("the peer could not load the terrain")
            figures[kind] = summarise(f"check, {kind}", runs["ours"])
            ratio = summarise(f"peer, {kind}", runs["peer"])[0] / figures[kind][0]
            targets[f"{kind}: check finds the {faults} faults and nothing else"] = finds_only(faults, runs["ours"][0])
            targets[f"{kind}: check is {ratio:.1f} times as fast as the peer (at least {least})"] = ratio >= least
        seconds, megabytes = figures["plain"]
        targets[f"plain: check takes {megabytes:.0f} MB (under 700)"] = megabytes < 700
        if options.times:
            make(options.triangles * options.times, [], 25)
            large = in_turn(options.runs, ours=check)["ours"]
            large_seconds, large_megabytes = summarise("check, large", large)
            longer, larger = large_seconds / seconds, large_megabytes / megabytes
            most = 1.2 * options.times
            targets["large: check finds the 25 faults and nothing else"] = finds_only(25, large[0])
            targets[f"large: {longer:.1f} times the time (at most {most:g})"] = longer <= most
            targets[f"large: {larger:.1f} times the memory (at most {most:g})"] = larger <= most
    return report(targets)


def finds_only(faults: int, run: Run) -> bool:
    found = [(finding["rule"], finding["count"]) for finding in json.loads(run.output)["findings"]]
    return found == [("texture-coordinate-count", faults)] * bool(faults)


if __name__ == "__main__":
    sys.exit(main())

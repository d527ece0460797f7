"""Times `scenelint preview` beside OpenSceneGraph on a generated terrain, in one run.

    python benchmarks/preview.py [--tools FOLDER] [--triangles N] [--runs N]

Needs Linux, and the `make-terrain` and `osg-peer` tools. On a million triangles the peer takes minutes to start
drawing. Exits with 1 if a target is missed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import arguments, measure, peer_program, report, summarise

SIDE, FRAMES = 1024, 100  # the two cannot take turns, so each must outlast a busy spell


def seconds_per_frame(terrain: Path, camera: dict[str, Any]) -> float:
    """As the peer times it: the mean of some frames after the first, with the scene loaded and the camera set."""
    # Imported this late because a child's peak memory, as `measure` reads it, starts at that of its parent.
    import scenelint
    from scenelint.raster.options import Options
    from scenelint.raster.pipeline.frame import camera_for, draw_frame
    from scenelint.raster.scene.assembly import assemble

    scene, options = scenelint.load(terrain), Options.of(size=SIDE, samples=1, unlit=True, up=(0, 1, 0), **camera)
    mesh = assemble(scene, options, None, [])
    if mesh is None:
        sys.exit("the terrain has nothing to draw")
    view, times = camera_for(mesh, options), []
    for _ in range(1 + FRAMES):
        started = time.perf_counter()
        draw_frame(mesh, view, scene.lights, options)
        times.append(time.perf_counter() - started)
    return statistics.mean(times[1:])


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--triangles", type=int, default=1_000_000)
    options = parser.parse_args()
    wrapper = options.tools / "osg-peer"
    peer = peer_program(options.tools)
    with tempfile.TemporaryDirectory() as folder:
        terrain, picture = Path(folder, "terrain.flt"), Path(folder, "terrain.png")
        subprocess.check_call([options.tools / "make-terrain", terrain, str(options.triangles)])
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, "kernels"))  # empty, so that the first run compiles
        command = sys.executable, "-m", "scenelint", "preview", terrain, "-o", picture, f"--size={SIDE}", "--samples=1"
        first, previews, loads = measure(*command), [], []
        for _ in range(options.runs):  # in turn, so that a busy spell slows both
            previews.append(measure(*command))
            loads.append(measure(peer, "load", terrain))
        if any(run.status for run in (first, *previews, *loads)):
            sys.exit("a command failed")
        camera = json.loads(subprocess.check_output([wrapper, "render", terrain, picture, str(SIDE), str(FRAMES)]))
        their_frame = camera.pop("seconds_per_frame")
        our_frame = seconds_per_frame(terrain, camera)

    load_seconds, _ = summarise("osg-peer load", loads)
    preview_seconds, _ = summarise("scenelint preview", previews)
    compiling = summarise("its first run", [first])[0] - preview_seconds
    print(f"{'a frame':24} {our_frame:6.3f} s, the peer's {their_frame:.3f} s")
    frames, commands = our_frame / their_frame, preview_seconds / load_seconds
    targets = {
        f"a frame takes {frames:.2f} times as long as the peer's (at most 1)": frames <= 1,
        f"the command takes {commands:.2f} times as long as the peer's load (under 1)": commands < 1,
        f"the first run takes {compiling:.1f} s more (under 15)": compiling < 15,
    }
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

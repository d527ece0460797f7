"""Compares `scenelint.render` with OpenSceneGraph's picture of each textured file of the corpus.

    python benchmarks/fidelity.py [--tools FOLDER] [--corpus FOLDER] [--keep FOLDER]

Needs Linux and the `osg-peer` tool. Exits with 1 if a file is below the target for a cause that is not known.
"""

import argparse
import json
import math
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scenelint
from PIL import Image

SIDE, TARGET_DB = 512, 30
FACE, PUSH_SUBFACE, POP_SUBFACE = 5, 19, 20
SHARED = Path(__file__).parents[2] / "shared"


class Comparison(NamedTuple):
    decibels: float
    exemption: str
    both: Image.Image | None = None


def records(path: Path) -> Iterator[tuple[int, bytes]]:
    data, offset = path.read_bytes(), 0
    while offset < len(data):
        opcode, length = struct.unpack_from(">HH", data, offset)
        yield opcode, data[offset : offset + length]
        offset += max(length, 4)


def without_subfaces(path: Path) -> None:
    kept, depth = [], 0
    for opcode, record in records(path):
        depth += opcode == PUSH_SUBFACE
        kept.append(b"" if depth else record)
        depth -= opcode == POP_SUBFACE
    path.write_bytes(b"".join(kept))


def without_face_transparency(path: Path) -> None:
    path.write_bytes(b"".join(r[:40] + b"\0\0" + r[42:] if opcode == FACE else r for opcode, r in records(path)))


def with_png_for_dds(path: Path) -> None:
    for texture in path.parent.rglob("*.dds"):
        with Image.open(texture) as image:
            image.save(texture.with_suffix(".png"))
    path.write_bytes(path.read_bytes().replace(b".dds\0", b".png\0"))


# Where the two are known to differ. With the cause taken out of a copy, they must agree.
CAUSES: dict[str, Callable[[Path], None]] = {
    "subface.flt": without_subfaces,
    "platest.flt": with_png_for_dds,
    "fermentor_room.flt": without_face_transparency,
    "transparent_tank.flt": without_face_transparency,
}


def compare(peer: Path, path: Path) -> Comparison:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "peer.png")
        printed = subprocess.check_output([peer, "render", path, output, str(SIDE)], text=True)
        with Image.open(output) as image:
            theirs = np.asarray(image.convert("RGB"))
    if not theirs.any():
        return Comparison(math.nan, "the peer draws nothing")
    camera = {name: value for name, value in json.loads(printed).items() if name in ("eye", "target", "ortho")}
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        ours = np.asarray(scenelint.render(path, size=SIDE, unlit=True, samples=1, up=(0, 1, 0), **camera))
    error = np.mean((ours.astype(float) - theirs) ** 2)
    is_missing = any("was not found" in str(warning.message) for warning in said)
    return Comparison(
        10 * math.log10(255**2 / error) if error else math.inf,
        "a texture is missing" if is_missing else "",
        Image.fromarray(np.hstack([ours, theirs])),
    )


def compare_changed(peer: Path, path: Path, change: Callable[[Path], None]) -> Comparison:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(path.parent, Path(folder, "copy"), copy_function=shutil.copyfile), path.name)
        change(copy)
        return compare(peer, copy)


def is_textured(path: Path) -> bool:
    scene = scenelint.load(path)
    return bool(scene.images) or any(is_textured(e.file.path) for e in scene.externals.values() if e.file.path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tools", type=Path, default=SHARED / "tools")
    parser.add_argument("--corpus", type=Path, default=SHARED / "corpus" / "flt")
    parser.add_argument("--keep", type=Path, help="write each pair of pictures here, the peer's on the right")
    options = parser.parse_args()
    peer = options.tools / "osg-peer"
    files = [path for part in ("public", "osg-written") for path in sorted((options.corpus / part).rglob("*.flt"))]
    figures: dict[str, list[float]] = {"met": [], "exempt": [], "explained": [], "MISSED": []}
    for number, path in enumerate(filter(is_textured, files)):
        decibels, note, both = compare(peer, path)
        verdict = "exempt" if note else "met" if decibels >= TARGET_DB else "MISSED"
        if verdict == "MISSED" and (change := CAUSES.get(path.name)):
            changed = compare_changed(peer, path, change)
            note = f"{changed.decibels:.1f} dB {change.__name__.replace('_', ' ')}"
            verdict = "explained" if changed.decibels >= TARGET_DB else verdict
        figures[verdict].append(decibels)
        print(f"{verdict:9} {decibels:5.1f} dB  {path.name}" + (f" ({note})" if note else ""), flush=True)
        if options.keep and both:
            options.keep.mkdir(parents=True, exist_ok=True)
            both.save(options.keep / f"{number:02}-{path.stem}.png")
    if not figures["met"]:
        sys.exit("no file met the target")
    print(", ".join(f"{len(values)} {verdict}" for verdict, values in figures.items()))
    least, median = min(figures["met"]), statistics.median(figures["met"])
    print(f"those that met {TARGET_DB} dB: at least {least:.1f}, median {median:.1f}")
    return 1 if figures["MISSED"] else 0


if __name__ == "__main__":
    sys.exit(main())

"""Fixes a copy of the corpus, and has OpenSceneGraph, Panda3D and the preview compare each file with its original.

    python benchmarks/fix_corpus.py [--tools FOLDER] [FOLDER]...

Needs Linux, the `osg-peer` tool, and `flt2egg` from PyPI's `panda3d` on the PATH. Every rule runs, first with the safe
fixes and then with all. Exits with 1 if a reader sees any change but those that the fixes are meant to make.
"""

import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scenelint

SHARED = Path(__file__).parents[2] / "shared"
SECONDS, SIDE = 20, 128
DELETING = {"duplicate-polygon", "zero-area-polygon"}
# After these a reader may load more than it did. It must then read the triangles that scenelint reads.
MAKE_LOADABLE = {"wrong-vertex-palette-length", "late-palette", "unbalanced-hierarchy", "trailing-data"}
CHANGE_THE_PICTURE = {"invalid-attr-file", "missing-texture"}
_VERTEX = re.compile(r"<Vertex> (\d+) \{\s*(\S+ \S+ \S+)")
_POLYGON = re.compile(r"<Polygon>.*?<VertexRef> \{([\d\s]*)<Ref>", re.DOTALL)


class Reading(NamedTuple):
    """None stands for a reader that fails on the file."""

    osg: dict | None
    panda: Counter[frozenset[str]] | None  # each polygon, as the positions of its corners
    faces: int
    triangles: int
    picture: bytes | None


def output_of(*command: str | Path) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else done.stdout


def panda_polygons(path: Path) -> Counter[frozenset[str]] | None:
    egg = output_of("flt2egg", "-noexist", "-ps", "keep", path)  # a missing texture is no failure
    if egg is None:
        return None
    positions = dict(_VERTEX.findall(egg))
    return Counter(frozenset(map(positions.get, corners.split())) for corners in _POLYGON.findall(egg))


def read(path: Path, peer: Path) -> Reading:
    stats = output_of(peer, "stats", path)
    try:
        primitives = scenelint.load(path).primitives
        faces, triangles = len(primitives), int(np.maximum(np.diff(primitives.corners.start) - 2, 0).sum())
    except scenelint.LoadError:
        faces = triangles = 0
    try:
        picture = scenelint.render(path, size=SIDE).tobytes()
    except (scenelint.LoadError, ValueError):
        picture = None
    return Reading(json.loads(stats) if stats else None, panda_polygons(path), faces, triangles, picture)


def differences(before: Reading, after: Reading, rules: set[str], is_safe: bool) -> Iterator[str]:
    deleted_faces, deleted_triangles = before.faces - after.faces, before.triangles - after.triangles
    if (deleted_faces or deleted_triangles) and not rules & {*DELETING, "repeated-vertex", "trailing-data"}:
        yield "faces went without a fix that deletes any"
    if rules & MAKE_LOADABLE:
        if not after.osg or after.osg["triangles"] != after.triangles:
            yield f"OpenSceneGraph reads {after.osg}, and not {after.triangles} triangles"
        if after.panda is None or after.panda.total() != after.faces:
            yield f"Panda3D does not read {after.faces} faces"
    else:
        if before.osg:
            yield from osg_differences(before.osg, after.osg, deleted_triangles, "duplicate-polygon" in rules)
        if before.panda is not None:
            yield from panda_differences(before.panda, after.panda, deleted_faces, "zero-area-polygon" in rules)
    if is_safe and before.picture != after.picture and not rules & CHANGE_THE_PICTURE:
        yield "the preview changed"


def osg_differences(old: dict, new: dict | None, deleted: int, may_lose_area: bool) -> Iterator[str]:
    if new is None:
        yield "OpenSceneGraph no longer reads it"
    elif old["triangles"] - new["triangles"] != deleted:
        yield f"OpenSceneGraph had {old['triangles']} triangles and has {new['triangles']}, but {deleted} were deleted"
    elif (old.get("min"), old.get("max")) != (new.get("min"), new.get("max")):
        yield "OpenSceneGraph has other bounds"
    elif not math.isclose(old["area"], new["area"], rel_tol=1e-6) and not (may_lose_area and new["area"] < old["area"]):
        yield f"OpenSceneGraph had an area of {old['area']} and has {new['area']}"


def panda_differences(old: Counter, new: Counter | None, deleted: int, may_lose_outlines: bool) -> Iterator[str]:
    if new is None:
        yield "Panda3D no longer reads it"
    elif new - old or (old - new).total() != deleted:
        yield f"Panda3D lost {(old - new).total()} polygons and gained {(new - old).total()}, with {deleted} deleted"
    elif old.keys() != new.keys() and not may_lose_outlines:
        yield "Panda3D lost a polygon that was no copy"


def compare(folder: Path, peer: Path) -> Counter[str]:
    """A file whose bytes stay, and those of its `.attr` files, needs no reader."""
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        original, copy = (Path(scratch, name) for name in ("original", "copy"))
        for each in (original, copy):
            shutil.copytree(folder, each, copy_function=shutil.copyfile)
        models = sorted(path.relative_to(copy) for path in copy.rglob("*") if path.suffix.lower() == ".flt")
        rules: dict[Path, set[str]] = {}
        readings: dict[Path, Reading] = {}
        for unsafe in (False, True):
            options = {"unsafe": unsafe, "backup": False, "profile": "strict"}
            for fix in scenelint.fix([copy], **options).fixes:
                rules.setdefault(Path(fix.file).resolve().relative_to(copy), set()).add(fix.rule)
            if scenelint.fix([copy], **options).fixes:
                verdicts["MISSED"] += 1
                print(f"MISSED a second run changed {folder} again")
            for model in models:
                made = rules.get(model, set()).union(*(rules[path] for path in rules if is_attr_of(path, copy, model)))
                if not made and (original / model).read_bytes() == (copy / model).read_bytes():
                    verdicts["unchanged"] += 1
                    continue
                if model not in readings:
                    readings[model] = read(original / model, peer)
                after = read(copy / model, peer)
                found = list(differences(readings[model], after, made, is_safe=not unsafe))
                unread = [name for name, value in (("OSG", after.osg), ("Panda3D", after.panda)) if value is None]
                verdict = "MISSED" if found else "met"
                verdicts[verdict] += 1
                notes = "; ".join([*found, *(f"{name} cannot read it" for name in unread)])
                print(
                    f"{verdict:6} {'all ' if unsafe else 'safe'} {model}: {', '.join(sorted(made))}  {notes}",
                    flush=True,
                )
    return verdicts


def is_attr_of(path: Path, top: Path, model: Path) -> bool:
    return path.suffix == ".attr" and path.stem.encode().lower() in (top / model).read_bytes().lower()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tools", type=Path, default=SHARED / "tools")
    parser.add_argument("folders", nargs="*", type=Path, default=[SHARED / "corpus" / "flt"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the previews name each missing texture
    verdicts = sum((compare(folder, options.tools / "osg-peer") for folder in options.folders), Counter[str]())
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    return 1 if verdicts["MISSED"] or not verdicts["met"] else 0


if __name__ == "__main__":
    sys.exit(main())

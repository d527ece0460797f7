"""Times `scenelint convert` to glTF, and has two other programs read what it makes of the whole corpus.

    python benchmarks/gltf.py [--tools FOLDER] [--runs N]

Needs Linux, Git, trimesh, `make-terrain`, `gltf-validate` and the corpus. Exits with 1 if a target is missed.
"""

import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import scenelint
import trimesh
from measuring import RELEASE, SCENELINT, arguments, in_turn, released_scenelint, report, summarise
from scenelint.raster.options import Options
from scenelint.raster.scene.assembly import assemble
from scenelint.writers.gltf.model import Model
from scenelint.writers.gltf.writer import write_model

MOST_TIMES_CHECK = 4


def triangles_by_trimesh(path: Path) -> np.ndarray:
    """In metres, with +z up."""
    scene, found = trimesh.load_scene(path, process=False), [np.zeros((0, 3, 3))]
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        if isinstance(mesh := scene.geometry[name], trimesh.Trimesh):
            found.append((mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])[mesh.faces])
    return np.concatenate(found)[..., [0, 2, 1]] * [1, -1, 1]


def triangles_in_preview(scene: scenelint.Scene) -> np.ndarray:
    mesh = assemble(scene, Options(), None, [])
    return np.zeros((0, 3, 3)) if mesh is None else mesh.position[mesh.triangle_vertices] * scene.metres_per_unit


def agrees(triangles: np.ndarray, count: int, low: np.ndarray, high: np.ndarray) -> bool:
    if len(triangles) != count or not count:
        return len(triangles) == count
    bounds = [triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))]
    return np.allclose(bounds, [low, high], rtol=0, atol=1e-6 * np.abs([low, high]).max())


def complaints(scene: scenelint.Scene, all_states: bool, osg: dict | None, output: Path, tools: Path) -> list[str]:
    data = io.BytesIO()
    write_model(Model(scene, Options(), all_states), data)
    if output.exists() and output.read_bytes() == data.getvalue():
        found = []  # the scene has only one state, which has been validated
    else:
        output.write_bytes(data.getvalue())
        issues = json.loads(subprocess.run([tools / "gltf-validate", output], capture_output=True).stdout)["issues"]
        found = sorted({each["code"] for each in issues["messages"] if each["severity"] == 0})
    triangles = triangles_by_trimesh(output)
    if not all_states:
        drawn = triangles_in_preview(scene)
        ends = (drawn.min(axis=(0, 1), initial=np.inf), drawn.max(axis=(0, 1), initial=-np.inf))
        if not agrees(triangles, len(drawn), *ends):
            found.append("trimesh reads other triangles than a preview draws")
    elif osg and not (scene.externals or scene.losses):
        ends = (np.array(osg[end] or 0) * scene.metres_per_unit for end in ("min", "max"))
        if not agrees(triangles, osg["triangles"], *ends):
            found.append("trimesh reads other triangles than OpenSceneGraph does from the original")
    return found


def sweep(corpus: Path, scratch: Path, tools: Path) -> dict[str, bool]:
    public = corpus / "flt" / "public"
    expected = {public / name: row for name, row in json.loads((public / "expected.json").read_text()).items()}
    paths = [path for folder in ("flt", "stf") for path in sorted((corpus / folder).rglob("*"))]
    converted = faulty = 0
    for path in (path for path in paths if path.suffix.lower() in (".flt", ".stf")):
        try:
            scene = scenelint.load(path)
        except scenelint.LoadError:
            continue
        if scene.source.path != path:  # a transmittal's content file
            continue
        found = []
        try:
            for all_states in (False, True):
                found += complaints(scene, all_states, expected.get(path), scratch / "corpus.glb", tools)
        except scenelint.LoadError as error:
            print(f"{path.relative_to(corpus)} is refused: {error}")
            continue
        converted, faulty = converted + 1, faulty + bool(found)
        if found:
            print(f"{path.relative_to(corpus)}: {'; '.join(found)}")
    return {f"{converted - faulty} of {converted} files are valid, with the right triangles": converted > 0 == faulty}


def main() -> int:
    options = arguments(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        targets = sweep(options.tools.parent / "corpus", scratch, options.tools)
        terrain = scratch / "large.flt"
        subprocess.check_call([options.tools / "make-terrain", terrain, "1000000"])
        runs = in_turn(
            options.runs,
            check=(*released_scenelint(scratch), "check", terrain, "--no-cache"),
            convert=(*SCENELINT, "convert", terrain, "-o", scratch / "large.glb"),
        )
        ratio = summarise("convert", runs["convert"])[0] / summarise(f"check of {RELEASE}", runs["check"])[0]
        is_whole = len(triangles_by_trimesh(scratch / "large.glb")) == 1_000_000
        targets[f"1,000,000 triangles: {ratio:.2f} times the check of {RELEASE}"] = (
            ratio <= MOST_TIMES_CHECK and is_whole
        )
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())

"""From a scene to the one mesh that every view of it draws."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ...geometry.draw_polygons import DrawPolygons, Form
from ...schema.base import Array
from ...schema.scene import Scene
from ...schema.visits import Scope
from ..marks import Marks, MarksOf, highlighted, is_painted
from ..modes import in_mode
from ..options import Options
from .draw_graph import PlacedFile
from .layers import Layers
from .maps import Maps
from .mesh import Mesh, joined
from .mesh_builder import MeshBuilder
from .passes import Draws, list_draws, own_marks
from .placing import place
from .reflectance import Reflectance
from .shaders import Shader, Shaders

_HIDDEN_AS: dict[Form, Literal["line", "points"]] = {Form.LINE: "line", Form.POINTS: "points", Form.LIGHTS: "points"}
HEADLIGHT = Reflectance(interpolation="none", rig="headlight")
_LEFT_OUT = "findings are not shown on {:,} of its primitives, which are hidden or in another level, state or node"


@np.errstate(all="ignore")
def assemble(
    scene: Scene, options: Options, marks_of: MarksOf | None, warnings: list[str], forced: frozenset[int] | None = None
) -> Mesh | None:
    """None if there is nothing to draw.

    With `forced` it is for close-ups. Those nodes of the scene are drawn whatever the options say, hidden primitives
    are kept, and marks are only recorded.
    """
    maps, meshes = Maps(warnings), []
    numbers: dict[Shader, int] = {}
    files = place(scene, options, marks_of, warnings, forced or frozenset())
    for file in files:
        rows = np.zeros(0, np.int64)
        if file.placed_nodes:
            polygons = DrawPolygons(file.scene)
            draws = _draws(file, polygons, options, maps, scene.metres_per_unit, for_close_up=forced is not None)
            if len(draws.polygon):
                meshes.append(MeshBuilder(file.scene, polygons, draws, warnings).build(numbers))
                if file is not files[0]:
                    meshes[-1].source[:] = -1
            rows = polygons.row[draws.polygon]
        count = _marked_but_left_out(file, file.marks, rows) if file.marks else 0
        if count:
            warnings.append(f"{file.scene.source.path.name}: {_LEFT_OUT.format(count)}")
    if not meshes:
        return None
    if any(file.marks and file.marks.nodes for file in files) and not any(map(is_painted, numbers)):
        warnings.append("the nodes that have findings draw nothing, so nothing is highlighted")
    meshes[0].shaders = list(numbers)
    mesh = joined(meshes)
    if not options.unlit and is_silhouette(mesh):
        mesh.shaders = [replace(shader, reflectance=HEADLIGHT) for shader in mesh.shaders]
    return mesh


def _marked_but_left_out(file: PlacedFile, marks: Marks, drawn_rows: Array) -> int:
    uses = file.visits.uses
    marked = uses.primitive[own_marks(file, marks, uses.primitive, uses.scope) > 0]
    return len(np.unique(marked[~np.isin(marked, drawn_rows)]))


def is_silhouette(mesh: Mesh) -> bool:
    """A solid that is unlit and all in one colour would show nothing but its outline."""
    for shader in mesh.shaders:
        if shader.draw != "fill" or shader.reflectance or shader.layers or shader.vertex_colours or shader.is_pex:
            return False
    if np.ptp(mesh.colour, axis=0).any():
        return False
    return bool(np.linalg.matrix_rank(mesh.position - mesh.position[0], rtol=1e-4) == 3)


def _draws(
    file: PlacedFile, polygons: DrawPolygons, options: Options, maps: Maps, metres: float, for_close_up: bool
) -> Draws:
    shaders, marks = Shaders(file.scene, options, Layers(file.scene, options, maps)), file.marks
    dots = marks is not None and marks.are_few

    def passes_for(scope: Scope, form: Form, mark: int) -> list[Shader]:
        if for_close_up:
            hidden = Shader(draw=_HIDDEN_AS.get(form, "fill"), is_hidden=True)
            return shaders.passes(scope.appearance, form) or [hidden]
        passes = []
        for plain in shaders.passes(scope.appearance, form):
            for shader in in_mode(plain, options, metres):
                passes += highlighted(shader, mark, dots) if marks else [shader]
        return passes

    return list_draws(file, polygons, passes_for)

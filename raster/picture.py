"""From a scene and some options to a finished picture."""

from typing import NamedTuple, get_args

from PIL import Image

from ..schema.scene import Scene
from . import captions
from .marks import MarksOf, is_painted
from .options import Options, View
from .pipeline.frame import camera_for, draw_frame
from .scene.assembly import assemble
from .scene.mesh import Mesh

_LABELS = {"iso": "iso", "top": "top (from +z)", "front": "front (from -y)", "side": "side (from +x)"}


class Picture(NamedTuple):
    image: Image.Image
    warnings: list[str]
    is_painted: bool  # something that is drawn has a mark


def draw(scene: Scene, options: Options, marks_of: MarksOf | None = None) -> Picture:
    """With `marks_of`, what it marks in each file is painted and the rest is dimmed."""
    warnings: list[str] = []
    mesh, image = assemble(scene, options, marks_of, warnings), blank(options)
    if mesh is None:
        warnings.append("the scene has nothing to draw")
    elif not _draw_views(image, scene, mesh, options):
        warnings.append("nothing is in sight; the faces may be edge-on or turned away, so try another view")
    if options.mode == "texel-density":
        captions.add_density_key(image)
    if options.background_rgba[3] == 1:
        image = image.convert("RGB")
    painted = mesh is not None and any(is_painted(shader) for shader in mesh.shaders)
    return Picture(image, list(dict.fromkeys(warnings)), painted)


def blank(options: Options) -> Image.Image:
    return Image.new("RGBA", options.size, tuple(round(255 * part) for part in options.background_rgba))


def _views(options: Options) -> dict[tuple[int, int], Options]:
    """By their top left corner."""
    if not options.sheet:
        return {(0, 0): options}
    xs, ys = ((0, side // 2, side) for side in options.size)
    views = {}
    for number, view in enumerate(get_args(View)):
        row, column = divmod(number, 2)
        size = xs[column + 1] - xs[column], ys[row + 1] - ys[row]
        views[xs[column], ys[row]] = options.model_copy(update={"view": view, "size": size})
    return views


def _draw_views(image: Image.Image, scene: Scene, mesh: Mesh, options: Options) -> bool:
    """Returns whether anything is in sight."""
    anything_seen = False
    for corner, own in _views(options).items():
        pixels, seen = draw_frame(mesh, camera_for(mesh, own), scene.lights, own)
        pane = Image.fromarray(pixels)
        if options.sheet:
            pane = pane.copy()
            captions.label(pane, _LABELS[str(own.view)])
        image.paste(pane, corner)
        anything_seen |= seen
    return anything_seen

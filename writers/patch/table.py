"""Which function makes the edits for each kind of fix."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...schema import fixes
from ...schema.faults import Fault
from ...schema.fixes import Fix, SetPath
from ...schema.formats import OPENFLIGHT
from ...schema.settings import DEFAULT_TEXT_ENCODING
from . import attributes, deletions, endings, faces, palettes, volumes
from .edits import CannotFixError, Patch
from .original import Original


@np.errstate(all="ignore")  # a file may hold any number
def patch_for(fix: Fix, fault: Fault, original: Original) -> Patch:
    """Raises CannotFixError."""
    return _PATCHERS[type(fix)](fix, fault, original)


def _set_path(fix: SetPath, fault: Fault, original: Original) -> Patch:
    is_guess = original.scene.source.format == OPENFLIGHT and original.text_encoding == DEFAULT_TEXT_ENCODING
    if is_guess and any(not step.isascii() and step.lower() not in fix.old.lower() for step in fix.new.split("/")):
        raise CannotFixError(f"the path {fix.new} is not ASCII, and the settings give no text-encoding")
    edits = original.paths.edits(fault.places[0].position or 0, fix.old, fix.new)
    return Patch(f'change the path "{fix.stored or fix.old}" to "{fix.new}"', edits)


_PATCHERS: dict[type[Fix], Callable[[Any, Fault, Original], Patch]] = {
    SetPath: _set_path,
    fixes.SetVertexPaletteLength: palettes.set_vertex_palette_length,
    fixes.MovePalettes: palettes.move_palettes,
    fixes.DeleteTextures: palettes.delete_textures,
    fixes.AppendPops: endings.append_pops,
    fixes.DeleteTrailingBytes: endings.delete_trailing_bytes,
    fixes.DeleteTrailingNodes: endings.delete_trailing_nodes,
    fixes.FitBoundingVolume: volumes.fit_bounding_volume,
    fixes.SwapAttributes: attributes.swap_attributes,
    fixes.SetAttributesSize: attributes.set_attributes_size,
    fixes.TrimUvLists: faces.trim_uv_lists,
    fixes.DeleteCorners: faces.delete_corners,
    fixes.SetNormals: faces.set_normals,
    fixes.FlipFaces: faces.flip_faces,
    fixes.DeleteFaces: deletions.delete_faces,
}

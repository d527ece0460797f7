"""What a rule proposes to do about a fault. `writers/patch/` turns each kind into edits to the file's bytes."""

from pathlib import Path
from typing import ClassVar

from .base import Array, Vector
from .files import FileReference
from .formats import OPENFLIGHT, XML, Format
from .frozen import Frozen


class Fix(Frozen):
    """It applies to its fault's places and primitives, from which the settings may have taken some."""

    formats: ClassVar[tuple[Format, ...]] = (OPENFLIGHT,)
    file: Path | None = None  # the file to edit, if it is not the scene's own
    uncovers: tuple[str, ...] = ()  # rules or families that can find more once the fix has made something readable


class NoFix(Frozen):
    """Stands where a rule has a fix, but not for this fault."""

    reason: str


class SetPath(Fix):
    """Of the texture or external reference at the fault's place."""

    formats = (OPENFLIGHT, XML)
    old: str
    new: str
    stored: str | None = None  # the old path, if the loader has stripped it


class FindTexture(Fix):
    """Becomes a SetPath if one file of the project has its name. Only the runner can know that."""

    formats = (OPENFLIGHT, XML)
    missing: FileReference


class SetVertexPaletteLength(Fix):
    length: int


class AppendPops(Fix):
    opcodes: tuple[int, ...]  # innermost first
    length: int  # of each, as some writers pad them
    uncovers: tuple[str, ...] = ("all",)


class MovePalettes(Fix):
    """The records at the fault's places go before the first push."""


class DeleteTextures(Fix):
    """The palette entries at the fault's places."""


class DeleteTrailingBytes(Fix):
    """From the fault's place on."""


class DeleteTrailingNodes(Fix):
    """From the fault's place on."""

    uncovers: tuple[str, ...] = ("unused-texture",)


class FitBoundingVolume(Fix):
    """The box or sphere at the fault's place."""

    centre: Vector | None = None  # of a sphere


class SwapAttributes(Fix):
    image_size: tuple[int, int] | None
    # The settings now count.
    uncovers: tuple[str, ...] = ("attr-size-mismatch", "duplicate-image", "texturing", "texture-maps", "cdb")


class SetAttributesSize(Fix):
    image: Path | None
    image_size: tuple[int, int]
    uncovers: tuple[str, ...] = ("duplicate-image",)


class TrimUvLists(Fix):
    """Those of the fault's primitives."""


class DeleteFaces(Fix):
    corners: Array  # one of each face; of a mesh, only the strips, fans and polygons that have one are deleted
    originals: dict[int, int]  # if the faces are copies: by the row of each, the row of the earlier one
    # A face may be the last user of a texture, and a copy hides how its original meets the neighbours.
    uncovers: tuple[str, ...] = ("unused-texture", "flipped-polygon", "t-junction", "terrain-crack")


class DeleteCorners(Fix):
    corners: Array
    uncovers: tuple[str, ...] = ("duplicate-polygon", "coincident-polygon")  # which compare whole outlines


class SetNormals(Fix):
    corners: Array
    normals: Array  # a row for each corner
    action: str  # an order that the names of the faces complete
    suits_all_users: bool = False  # if not, a vertex that other faces use too is copied


class FlipFaces(Fix):
    corners: Array  # one of each face; of a mesh, only the strips, fans and polygons that have one are flipped
    normals: SetNormals  # those that must turn with their face
    uncovers: tuple[str, ...] = ("duplicate-polygon", "coincident-polygon", "coplanar-overlap")

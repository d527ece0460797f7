"""OpenFlight records that can be read, but whose place, count or code makes a runtime fail or draw something else."""

from collections.abc import Iterator

import numpy as np

from ..geometry.extremes import extreme_points, placed
from ..geometry.transforms import placements
from ..schema.base import Array
from ..schema.faults import Fault, Place
from ..schema.fixes import FitBoundingVolume, NoFix
from ..schema.formats import OPENFLIGHT
from ..schema.inspection import BoundingVolume
from ..schema.nodes import Instance
from .engine.context import RuleContext
from .engine.registry import loader_rule, rule

_IDENTITY = tuple(np.eye(4).ravel().tolist())
_SINGLE_PRECISION = 1e-6


@loader_rule("error", family="records", formats=(OPENFLIGHT,), fix="safe")
def wrong_vertex_palette_length() -> None:
    """The total length that the vertex palette states is not that of its records.

    OpenSceneGraph trusts the total. If it is too small the last vertices vanish, and if it is too large the first nodes
    do, and often the whole scene.

    Set it to the 8 bytes of the palette record plus the lengths of all the vertices, or save the file from the editor.

    The fix writes the true total.
    """


@loader_rule("error", family="records", formats=(OPENFLIGHT,))
def split_vertex_palette() -> None:
    """Another record stands among the vertices, or there is a second vertex palette.

    The format has one palette, whose vertices follow it at once. Runtimes skip a record among them or miscount the
    offsets, and they disagree about which of two palettes a vertex list means.

    Write all the vertices in one run, or save the file from the editor.
    """


@loader_rule("error", family="records", formats=(OPENFLIGHT,), fix="safe")
def late_palette() -> None:
    """A palette record comes after the first push.

    The format puts the palettes between the header and the first push. Runtimes read a file once, from the start, so a
    face that comes before its texture or material is drawn without it, and one before its vertices is not drawn.

    Move the record before the first push.

    The fix moves the records, unchanged and in their order, unless they replace earlier entries or split the vertices.
    """


@loader_rule("error", family="records", formats=(OPENFLIGHT,))
def missing_colour_palette() -> None:
    """A face has no packed colour, and the file has no colour palette.

    OpenSceneGraph looks such a face's colour up in the palette and crashes, even if the face is hidden or has no colour
    at all. An externally referenced file may take the palette from its parent.

    Write a colour palette, or give every face a packed colour.
    """


@loader_rule("error", family="records", formats=(OPENFLIGHT,))
def node_before_push() -> None:
    """A node or an instance definition stands before the header's push.

    OpenSceneGraph takes that node's pop for the end of the file and loads an empty scene. Panda3D rejects the file.

    Put every node and definition between the header's push and its pop.
    """


@loader_rule("error", family="records", formats=(OPENFLIGHT,))
def misplaced_ancillary() -> None:
    """A matrix, replicate, multitexture, vector or vertex pool record follows a push or a pop.

    The format puts it after its node's record and before that node's first push. Anywhere else runtimes drop it, or
    disagree about whose it is: OpenSceneGraph gives a matrix after a pop to the parent, so the siblings move too.
    scenelint reads it as part of the node that was just opened or closed.

    Move it to just after the record of its node.
    """


@loader_rule("warning", family="records", formats=(OPENFLIGHT,))
def misplaced_annotation() -> None:
    """A long name, comment, mask name or bounding volume follows a push or a pop.

    The format puts it after its node's record and before that node's first push. Anywhere else runtimes drop it or give
    it to another node, so a simulator that looks a node up by its name or comment finds the wrong one.

    Move it to just after the record of its node.
    """


@loader_rule("error", family="records", formats=(OPENFLIGHT,))
def too_few_mask_words() -> None:
    """The masks of a switch have fewer bits than it has children.

    A mask needs one word for every 32 children. With none OpenSceneGraph crashes, and with too few it takes the last
    children's bits from the next mask, or from beyond the record.

    Set the masks again in the editor, or correct the exporter.
    """


@loader_rule("warning", family="records", formats=(OPENFLIGHT,))
def unknown_code() -> None:
    """A field holds a code that the format does not define.

    Each runtime falls back on a value of its own, so a face is culled, lit or turned differently from one to the next,
    or a model has another size. Checked are the header's units, projection and ellipsoid; a face's draw type, template,
    light mode and layer effects; a light point's directionality and its system's state; and the type of a light source
    or a shader.

    Set the field again in the editor, or correct the exporter.
    """


@loader_rule("note", family="records", profile="strict", formats=(OPENFLIGHT,))
def unportable_continuation() -> None:
    """A continuation record extends a record that not every runtime joins.

    The format lets any record be continued. OpenSceneGraph joins only vertex pools, mesh primitives, extensions and
    name tables, so a face loses its last vertices and a comment its end.

    Write one record if it fits in 65,532 bytes. Otherwise split the face, or shorten the comment.
    """


@loader_rule("note", family="records", profile="strict", formats=(OPENFLIGHT,))
def unportable_instance_number() -> None:
    """An instance definition has a number above 65,535.

    The number has 32 bits from revision 16.3 on. OpenSceneGraph and Panda3D read the low 16, so they take instance
    65,537 for instance 1 and draw the one in place of the other.

    Number the definitions from 0.
    """


@rule("note", family="records", profile="strict", formats=(OPENFLIGHT,))
def unportable_instance_matrix(context: RuleContext) -> Iterator[Fault]:
    """An instance reference has a matrix of its own.

    The format allows it, but OpenSceneGraph ignores the matrix and draws the instance where it was defined.

    Put the reference under a group, and give the matrix to the group.
    """
    if context.scene.source.format != OPENFLIGHT or not context.scene.models:
        return
    for index, node in enumerate(context.scene.nodes):
        if type(node) is Instance and node.transform and node.transform.matrix != _IDENTITY:
            message = f"the reference to instance {node.model} has a matrix, which some runtimes ignore"
            yield context.node_fault(index, message, "give the matrix to a group above the reference", cause="")


@rule("note", family="records", profile="strict", formats=(OPENFLIGHT,), fix="safe")
def stale_bounding_volume(context: RuleContext, *, tolerance: float = 0.01) -> Iterator[Fault]:
    """Geometry lies outside the bounding box, sphere or cylinder that its group stores.

    A runtime may cull by the stored volume, and the geometry then vanishes while it is still in view. Usually it was
    moved or added after the volume was worked out. It may stick out by `tolerance` times its own size. Hidden faces and
    external files do not count, and of a volume that is turned only the size is judged.

    Have the editor work the volume out again, or delete it.

    The fix works out an upright box again, or enlarges a sphere, unless it is frozen. A box around externals, degrees
    of freedom or billboards only grows.
    """
    scene = context.scene
    if scene.loader is None or "bounding volume" not in scene.source.records or scene.losses:
        return
    node_at = {node.position: index for index, node in enumerate(scene.nodes)}
    volumes = [volume for volume in scene.loader.bounding_volumes(scene.source) if volume.owner in node_at]
    if not volumes:
        return
    points = extreme_points(scene, (node_at[volume.owner] for volume in volumes))
    for volume in volumes:
        index = node_at[volume.owner]
        # The format does not say whether a volume is moved by its own group's matrix, so either reading will do.
        readings = points[index], placed(points[index], placements(scene.nodes[index]))
        if excess := min(_excess(volume, reading, tolerance) for reading in readings):
            metres = excess * scene.metres_per_unit
            yield Fault(
                cause=volume.shape,
                message=f"geometry lies {metres:,.3g} m outside the stored bounding {volume.shape}",
                help=f"have the editor work the {volume.shape} out again, or delete it",
                places=(Place(position=volume.position, length=volume.length, node=index),),
                fix=_fix_of(volume),
            )


def _fix_of(volume: BoundingVolume) -> FitBoundingVolume | NoFix:
    if volume.shape == "cylinder":
        return NoFix(reason="the format does not say where the centre of a bounding cylinder lies")
    if volume.centre is None:
        return NoFix(reason="the bounding box is turned" if volume.shape == "box" else "the sphere has no centre")
    return FitBoundingVolume(centre=volume.centre if volume.shape == "sphere" else None)


@np.errstate(all="ignore")
def _excess(volume: BoundingVolume, points: Array, tolerance: float) -> float:
    """How far the points stick out, or 0 if that is within the tolerance."""
    if not len(points):
        return 0.0
    span, size = np.ptp(points, axis=0), np.array(volume.size)
    if volume.centre is None:
        excess = (span.max() - (size[0] if volume.shape == "sphere" else np.linalg.norm(size))) / 2
    elif volume.shape == "box":
        excess = (np.abs(points - volume.centre) - size / 2).max()
    elif volume.shape == "sphere":
        excess = np.linalg.norm(points - volume.centre, axis=1).max() - size[0] / 2
    else:
        offsets = points - volume.centre
        sideways = np.linalg.norm(offsets[:, :2], axis=1).max() - size[0] / 2
        # Nor does the format say whether the centre of a cylinder is at its foot or half way up.
        excess = max(sideways, span[2] - size[2], np.abs(offsets[:, 2]).max() - size[2])
    allowed = tolerance * span.max() + _SINGLE_PRECISION * np.abs(points).max()
    return float(excess) if excess > allowed else 0.0

"""Files that cannot be read, or that hold something no tool would write on purpose."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..schema.base import Array
from ..schema.faults import Fault
from ..schema.formats import OPENFLIGHT, STF
from ..schema.nodes import Feature, Geometry, Node
from .anchors import all_anchors
from .engine.context import RuleContext, Site, cached_view
from .engine.registry import loader_rule, rule


class _Value(NamedTuple):
    """A kind of number that must be finite."""

    cause: str
    words: str  # for the message


_FLOAT_MAX = float(np.finfo(np.float32).max)
_POSITION = _Value(cause="a vertex coordinate", words="a vertex coordinate")
_NORMAL = _Value(cause="part of a vertex normal", words="part of a vertex normal")
_ANCHOR = _Value(cause="a location of an anchor", words="a location of an anchor")
_MATRIX = _Value(cause="an element of a matrix", words="an element of a matrix")
_FEATURE = _Value(cause="a coordinate of a feature", words="a coordinate of a feature")
_LOD = _Value(cause="a distance or centre of a level of detail", words="a distance or centre of a level of detail")
_DOF = _Value(cause="a value of a degree of freedom", words="a value of a degree of freedom")
_TABLE = _Value(cause="a value in a texture coordinate table", words="a value in a texture coordinate table")


@loader_rule("error", family="damage")
def unreadable_file() -> None:
    """A file cannot be read as a scene at all.

    It is empty, it may not be opened, it is in another format, or it is XML that is not well formed. A SEDRIS
    transmittal may also be in another version of STF than 4.1, or lack its root file or a content file.

    The message says which. Export or copy the file again.
    """


@loader_rule("error", family="damage")
def invalid_xml() -> None:
    """Scene XML has an element, attribute or value that the format does not have.

    A misspelt name would otherwise be dropped without a word. The other rules wait until the file is valid, since
    most of what they found would only follow from the slip.

    Correct the line. The message suggests the nearest valid word.
    """


@loader_rule("error", family="damage", formats=(OPENFLIGHT, STF))
def damaged_record() -> None:
    """A record, block or object is cut off, has an impossible length, or contradicts itself.

    In OpenFlight each record's length is the only way to find the next, so after a bad length the rest of the file is
    lost. Runtimes often load such a file without a word and draw part of it. scenelint checks what comes before the
    damage. In STF it checks all that does not depend on a damaged block or object.

    Restore the file from a good copy, or export it again.
    """


@loader_rule("error", family="damage", formats=(OPENFLIGHT,), fix="safe")
def unbalanced_hierarchy() -> None:
    """The push and pop records of an OpenFlight file do not match.

    With a push left open the file was probably cut off. With a pop too many, runtimes stop early or hang nodes
    under the wrong parent. Only the first mismatch is reported, since the others follow from it.

    Restore the file from a good copy, or fix the exporter.

    The fix adds the pops that are missing at the end, unless there are signs that the file was cut off, such as
    vertices that no face uses, or that a pop was lost further up.
    """


@loader_rule("warning", family="damage", formats=(OPENFLIGHT,), fix="unsafe")
def trailing_data() -> None:
    """Nodes, or bytes that are not records, follow the end of an OpenFlight hierarchy.

    Most runtimes stop at the last pop and never see them; stricter ones reject the file. Zero padding and up to
    three stray bytes are not reported.

    Save the file again from the editor.

    The fix deletes them, unless they are most of the model.
    """


@loader_rule("warning", family="damage", formats=(OPENFLIGHT,))
def file_without_nodes() -> None:
    """An OpenFlight file ends after its header or palettes, before any node.

    The format has no end marker, so a file that was cut off between two records looks like this, and runtimes load it
    as an empty scene. One with a push and a pop after its palettes is empty on purpose, and is not reported.

    Restore the file from a good copy, or export it again.
    """


@loader_rule("warning", family="damage", formats=(OPENFLIGHT,))
def text_mode_transfer() -> None:
    """An OpenFlight file can be read, but a copy in text mode has turned its CR bytes into LF.

    Faces then use the wrong vertices, and coordinates have moved. The file has no CR byte; the vertices with one in
    their offset are unused, and no others are; and those with an LF in its place are used twice. A file with fewer than
    about 80 vertices has no such offset, and the change cannot be seen in it.

    Copy the file again in binary mode. In Git, add `*.flt binary` to `.gitattributes`.
    """


@loader_rule("warning", family="damage", formats=(OPENFLIGHT,), fix="unsafe")
def uv_list_too_long() -> None:
    """An OpenFlight UV list has more entries than its face has vertices and layers.

    Either vertices or a layer were dropped without updating the list. If it was a layer, the vertices now get
    each other's coordinates.

    Check the face's layers in the editor, and save it again.

    The fix deletes the entries at the end of the list, unless a layer of the face has no UVs.
    """


@loader_rule("error", family="damage")
def limit_exceeded() -> None:
    """An input is past one of scenelint's limits, and was not checked in full.

    The limits keep a hostile or runaway file from taking all the time or memory. They lie well above real use. If the
    file was read and only some rules met the limit, the message names them, and the other rules report as usual.

    The message names the limit. Split or flatten the database.
    """


@loader_rule("error", family="damage")
def internal_error() -> None:
    """scenelint itself failed on a file, which is therefore not checked in full.

    It is a bug, or the process ran out of memory. The other rules and files are still checked, and the exit status is
    2. This finding cannot be ignored or put in a baseline.

    `SCENELINT_DEBUG=1` shows where it happened. Exclude the file until the bug is fixed.
    """


@rule("error", family="damage")
def non_finite_value(context: RuleContext) -> Iterator[Fault]:
    """A position, texture coordinate, normal or transform is infinite or not a number.

    One such value spoils the bounding volume of everything above it, so a whole model may be culled or flicker.
    Only values that are drawn count: not unused vertices or hidden faces, and not the normals of unlit faces.

    Find the operation that divided by zero, often a scale to nothing or the normal of a face without area.
    """

    def fault(what: _Value, site: Site, note: str = "") -> Fault:
        return site.fault(f"{what.words} is not a finite number{note}", "give it a real value", cause=what.cause)

    for what, rows in _non_finite_primitives(context):
        if not len(rows):
            continue
        drawn = _drawn(context, rows, only_lit=what == _NORMAL)
        if len(drawn):
            yield fault(what, Site(rows=drawn))
    for index, what, values in _odd_numbers_of_nodes(context):
        if not all(map(math.isfinite, values)):
            yield fault(what, Site(places=(context.node_place(index),)))
    for use in all_anchors(context):
        if not np.isfinite(use.anchor.locations).all():
            yield fault(_ANCHOR, use.site, use.note)


@rule("error", family="damage")
def float_overflow(context: RuleContext) -> Iterator[Fault]:
    """A position, distance or transform is too large for the 32-bit numbers that runtimes draw with.

    Beyond 3.4e38 it becomes infinite when it is loaded. The face is then dropped, or spoils the bounding volume of
    everything above it. Unused vertices and hidden faces do not count, nor does the far end of a level of detail.

    Give it a real value. It is often uninitialized memory, or a marker for "no data".
    """

    def fault(what: _Value, site: Site) -> Fault:
        return site.fault(f"{what.words} is too large for a 32-bit number", "give it a real value", cause=what.cause)

    primitives = context.scene.primitives
    location = primitives.vertices.location
    if len(location) and not -_FLOAT_MAX <= location.min() <= location.max() <= _FLOAT_MAX:
        is_too_large = np.logical_or.reduce(np.isfinite(location) & (np.abs(location) > _FLOAT_MAX), axis=1)
        for corners in primitives.corner_tables:
            rows = corners.owners(np.flatnonzero(is_too_large[corners.vertex]))
            if len(rows) and len(drawn := _drawn(context, rows, only_lit=False)):
                yield fault(_POSITION, Site(rows=drawn))
    for index, what, values in _odd_numbers_of_nodes(context):
        if what == _LOD:
            near, _, *centre = values
            values = (near, *centre)
        if any(_FLOAT_MAX < abs(value) < math.inf for value in values):
            yield fault(what, Site(places=(context.node_place(index),)))


@cached_view
def _odd_numbers_of_nodes(context: RuleContext) -> list[tuple[int, _Value, tuple[float, ...]]]:
    """With the index of their node, the sets of numbers that may hold a huge one, or one that is not finite."""
    return [
        (index, what, values)
        for index, node in enumerate(context.scene.nodes)
        for what, values in _numbers_of(node)
        if not math.hypot(*values) <= _FLOAT_MAX
    ]


def _drawn(context: RuleContext, rows: Array, only_lit: bool) -> Array:
    uses = context.visits.uses  # first, since this adds the scopes of the primitives
    appearances = [scope.appearance for scope in context.visits.scopes]
    is_drawn = np.array([not appearance.hidden for appearance in appearances])
    if only_lit:
        is_drawn &= np.array([appearance.lit is not False for appearance in appearances])
    return rows[np.isin(rows, uses.primitive[is_drawn[uses.scope]])]


def _bad_rows(values: Array) -> Array | None:
    finite = np.isfinite(values)
    return None if finite.all() else np.logical_not(finite.all(axis=1))


def _non_finite_primitives(context: RuleContext) -> Iterator[tuple[_Value, Array]]:
    primitives, coordinate = context.scene.primitives, context.scene.source.format.coordinate
    normals = primitives.vertices.normal
    bad_locations = _bad_rows(primitives.vertices.location)
    bad_normals = None if normals is None else _bad_rows(normals)
    for corners in primitives.corner_tables:
        if bad_locations is not None:
            yield _POSITION, corners.owners(np.flatnonzero(bad_locations[corners.vertex]))
        if bad_normals is not None:
            yield _NORMAL, corners.owners(np.flatnonzero(bad_normals[corners.vertex]))
        for layer, values in corners.coordinates.items():
            bad = _bad_rows(values)
            if bad is not None:
                what = _Value(
                    cause=f"a value in the {coordinate} of layer {layer}",
                    words=f"a value in the {coordinate} of layer {layer}",
                )
                yield what, corners.owners(np.flatnonzero(bad))


def _numbers_of(node: Node) -> Iterator[tuple[_Value, tuple[float, ...]]]:
    if node.transform:
        yield _MATRIX, node.transform.matrix
    if type(node) is Feature:
        yield _FEATURE, tuple(value for location in node.locations for value in location)
    if (type(node) is Geometry or type(node) is Feature) and node.lod:
        lod = node.lod
        far = 0.0 if lod.far == math.inf else lod.far  # a level may be visible from any distance
        yield _LOD, (lod.near, far, *lod.centre)
    if type(node) is Geometry:
        if dof := node.dof:
            frame = (*dof.origin, *dof.x_axis_point, *dof.xy_plane_point)
            yield _DOF, (*frame, *(motion.current for motion in dof.motions))
        for table in node.tables:
            coordinates = (each for entry in table.entries for each in entry.coordinates)
            yield _TABLE, tuple(value for each in coordinates for value in (each.s, each.t))

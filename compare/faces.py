"""A scene's faces as columns of digests. Each piece of a mesh, line, string of lights and feature is a face here."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.digests import digests, mixed
from ..geometry.draw_polygons import DrawPolygons, Form
from ..geometry.vectors import PolygonRanges
from ..schema.arrays import ranges, reduce_rows, slices_of, starts_of, take
from ..schema.base import Array
from ..schema.diff import ChangeKind
from ..schema.diff_details import Details, Fields
from ..schema.primitives import Corners
from .names import chosen_primitive_names
from .palettes import Palettes
from .values import digest_of

_BATCH_ROWS = 2**13
_NO_COLOUR = (np.nan,) * 4


class Channel(NamedTuple):
    """Numbers that corners have, beside their locations. A row is NaN where a corner has none."""

    kind: ChangeKind
    values: Array
    by_vertex: bool  # the rows are the vertices, not the corners
    rounding: float  # how far an exporter's arithmetic may move them


class Faces:
    """A digest depends neither on the order of the vertices nor on the corner that an outline starts from."""

    def __init__(self, palettes: Palettes, details: Details, asked: Collection[str]) -> None:
        scene = self.scene = palettes.scene
        primitives, polygons = scene.primitives, DrawPolygons(scene)
        self.polygons, self.row, self.count = polygons, polygons.row, polygons.count
        self.snapped = polygons.location  # the locations that are digested
        self.node = polygons.node
        self.names = chosen_primitive_names(scene, details, asked)

        # A last entry stands for the features, whose appearance is their node's.
        self.appearances: list[Fields] = [*map(palettes.fields_of_appearance, primitives.appearances), {}]
        self.details: list[Fields] = [*details.primitive_fields, {}]
        self.appearance = take(primitives.appearance, self.row, len(self.appearances) - 1)
        self.detail = take(details.primitive_group, self.row, len(self.details) - 1)
        self._palettes = palettes
        is_open = np.array([each.get("style") in ("open-line", "light-points") for each in self.appearances])
        self.is_closed = np.isin(polygons.form, (Form.SURFACE, Form.AREA)) & ~is_open[self.appearance]
        self.channels = dict([*self._vertex_channels(), *self._corner_channels()])

    def __len__(self) -> int:
        return len(self.row)

    def _vertex_channels(self) -> Iterator[tuple[str, Channel]]:
        vertices = self.scene.primitives.vertices
        if vertices.normal is not None and vertices.has_normal is not None:
            normals = np.where(vertices.has_normal[:, None], vertices.normal, np.nan)
            yield "normals", Channel("geometry", normals, True, 1e-3)
        if vertices.colour is not None:
            yield "vertex colours", Channel("appearance", vertices.colour, True, 1e-5)
        if vertices.uv is not None:
            yield "surface parameters", Channel("texture-coordinates", vertices.uv, True, 1e-5)
        for number, column in enumerate(() if vertices.float_data is None else vertices.float_data.T):
            yield f"float data at {number}", Channel("texture-coordinates", column[:, None], True, 1e-5)

    def _corner_channels(self) -> Iterator[tuple[str, Channel]]:
        primitives = self.scene.primitives
        corners = primitives.corners
        for layer, pairs in corners.coordinates.items():
            is_set = (corners.layers >> layer & 1).astype(bool)
            values = pairs if is_set.all() else np.where(is_set[:, None], pairs, np.nan)
            name = f"texture coordinates on layer {layer}" if layer else "texture coordinates"
            yield name, Channel("texture-coordinates", values, False, 1e-5)
        if corners.table_index is not None:
            indices = np.where(corners.table_index < 0, np.nan, corners.table_index)[:, None]
            yield "indices of texture coordinates", Channel("texture-coordinates", indices, False, 0)
        if primitives.morphs.morph_of is not None and len(primitives.morphs.vertex):
            targets = np.full((len(corners.vertex), 1), np.nan)
            targets[primitives.morphs.morph_of, 0] = self._corner_digests(primitives.morphs) >> np.uint64(11)
            yield "morph targets", Channel("geometry", targets, False, 0)

    def _corner_digests(self, corners: Corners) -> Array:
        """Of all that the corners of a lesser table hold."""
        vertices = self.scene.primitives.vertices
        result = digests(vertices.location[corners.vertex])
        for name, channel in self._vertex_channels():
            result = result + _salted(name, channel.values[corners.vertex])
        for layer, pairs in corners.coordinates.items():
            result = result + _salted(str(layer), pairs) * (corners.layers >> layer & 1).astype(np.uint64)
        return mixed(result, result)

    def outlines(self, faces: Array) -> PolygonRanges:
        return PolygonRanges(self.polygons.start, faces)

    def locations(self, items: Array) -> Array:
        result: Array = self.polygons.location[self.polygons.vertex[items]]
        return result

    def values(self, name: str, items: Array, width: int) -> Array:
        """Of a channel that this version may lack."""
        channel = self.channels.get(name)
        rows = (self.polygons.vertex if channel and channel.by_vertex else self.polygons.corner)[items]
        return take(channel.values if channel else None, rows, (np.nan,) * width)

    @cached_property
    def _vertex_location_digests(self) -> Array:
        return _salted("location", self.snapped)

    @cached_property
    def _vertex_channel_digests(self) -> Array:
        total = np.zeros(len(self.polygons.location), np.uint64)
        for name, channel in self.channels.items():
            if channel.by_vertex:
                total[: len(channel.values)] += _salted(name, channel.values)
        return total

    def location_digests(self, items: Array) -> Array:
        return self._vertex_location_digests.take(self.polygons.vertex[items])

    def channel_digests(self, items: Array) -> Array:
        """0 where there is only a location."""
        total = self._vertex_channel_digests.take(self.polygons.vertex[items])
        for name, channel in self.channels.items():
            if not channel.by_vertex:
                total += _salted(name, self.values(name, items, channel.values.shape[1]))
        return total

    def edges(self, corners: Array, start: Array, is_closed: Array) -> Array:
        """For each corner of some faces, a digest of it and the next."""
        following = np.roll(corners, -1)
        following[start[1:] - 1] = np.where(is_closed, corners[start[:-1]], np.uint64(0))
        return mixed(corners, following)

    def outline_digests(self, faces: Array, with_channels: bool = False) -> Array:
        outlines = self.outlines(faces)
        corners = self.location_digests(outlines.items)
        if with_channels:
            corners = corners + self.channel_digests(outlines.items)
        return outlines.sum(self.edges(corners, outlines.start, self.is_closed[faces]))

    def fields(self, face: int) -> tuple[Fields, Fields]:
        """Its appearance and its details, as they are compared."""
        resolved = self._palettes.resolved
        appearance = self.appearances[self.appearance[face]]
        colour = take(self.scene.primitives.colour, self.row[[face]], _NO_COLOUR)[0]
        if not np.isnan(colour[0]):
            appearance = appearance | {"colour": colour.tolist()}
        return resolved(appearance), resolved(self.details[self.detail[face]])

    @cached_property
    def columns(self) -> dict[str, Array]:
        """A digest of each thing that a face has as a whole. Those that no face has are left out."""
        primitives = self.scene.primitives

        def of_fields(table: list[Fields]) -> Array:
            resolved = map(self._palettes.resolved, table)
            return np.array([digest_of(fields) if fields else 0 for fields in resolved], np.uint64)

        def by_face(column: Array) -> Array:
            return np.append(column, np.uint64(0)).take(self.row, mode="clip")

        columns = {
            "form": self.polygons.form.astype(np.uint64),
            "appearance": of_fields(self.appearances)[self.appearance] + by_face(_salted("colour", primitives.colour)),
            "details": of_fields(self.details)[self.detail],
        }
        for name, texts in (("name", self.names), ("comment", primitives.comments)):
            if texts:
                column = np.zeros(len(primitives), np.uint64)
                column[list(texts)] = np.array(
                    [digest_of(name, text) if text else 0 for text in texts.values()], np.uint64
                )
                columns[name] = by_face(column)
        if len(primitives.tack_points.vertex):
            tacks = primitives.tack_points
            columns["tack points"] = by_face(reduce_rows(np.add, self._corner_digests(tacks), tacks.start))
        if (primitives.parent >= 0).any():
            outlines = np.zeros(len(self.polygons.first), np.uint64)  # the last is for a parent of -1
            np.add.at(outlines, self.row, self.outline_digests(np.arange(len(self))))
            columns["base"] = by_face(outlines[primitives.parent])
        return columns

    def column(self, name: str, faces: Array) -> Array:
        return self.columns[name][faces] if name in self.columns else np.zeros(len(faces), np.uint64)

    @cached_property
    def digests(self) -> Array:
        """Of all that each face has."""
        result = sum(self.columns.values(), np.zeros(len(self), np.uint64))
        for batch in slices_of(len(self), _BATCH_ROWS):
            outlines = self.outline_digests(np.arange(batch.start, batch.stop), with_channels=True)
            result[batch] = mixed(outlines, result[batch])
        return result

    @cached_property
    def _by_node(self) -> tuple[Array, Array]:
        counts = np.bincount(self.node, minlength=len(self.scene.nodes))
        return np.argsort(self.node, kind="stable"), starts_of(counts)

    def of_nodes(self, nodes: Array | list[int]) -> Array:
        order, start = self._by_node
        indices = np.asarray(nodes, np.int64)
        result: Array = order[ranges(start[indices], start[indices + 1] - start[indices])]
        return result

    @cached_property
    def node_digests(self) -> list[int]:
        """Of each node's own faces, in any order; 0 if it has none."""
        order, start = self._by_node
        result: list[int] = reduce_rows(np.add, self.digests[order], start).tolist()
        return result

    def rows(self, faces: Array) -> list[int]:
        result: list[int] = np.unique(self.row[faces]).tolist()
        return result


def _salted(name: str, values: Array) -> Array:
    """A digest of each row, and 0 for one that is all NaN. So a column that only one version has changes few faces."""
    result, salt = np.empty(len(values), np.uint64), np.array([digest_of(name)], np.uint64)
    for batch in slices_of(len(values), _BATCH_ROWS):
        result[batch] = mixed(digests(values[batch]), salt)
    suspects = np.flatnonzero(np.isnan(values[:, 0]))
    result[suspects[np.isnan(values[suspects]).all(axis=1)]] = 0
    return result

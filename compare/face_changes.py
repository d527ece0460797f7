"""The changes to the faces of nodes that both versions have."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.draw_polygons import Form
from ..schema.arrays import distinct, grouped, reduce_rows
from ..schema.base import Array
from ..schema.diff import Change, ChangeKind, Rows
from ..schema.primitives import Kind
from ..schema.wording import counted
from .face_pairs import FacePairs, align, distances_between, pair_faces
from .matching import Matching
from .values import clause, differing, joined, length_in_words, values_of

_KINDS: tuple[ChangeKind, ...] = ("geometry", "texture-coordinates", "appearance", "attributes", "comment")
_MOVED = "moved"
_MOST_EXAMPLES = 20  # of the different ways in which one node's faces changed


class _Aspect(NamedTuple):
    kind: ChangeKind
    words: str  # that follow "3 of 8 faces"
    differs: Array  # for each pair of faces


def face_changes(matching: Matching, tolerance: float, lost_names: set[str]) -> Iterator[Change]:
    """`lost_names` are those that other files ask for, and that the new version lacks."""
    old, new = matching.old.faces, matching.new.faces
    nodes = {a: b for a, b in matching.pairs() if old.node_digests[a] != new.node_digests[b]}
    if nodes:
        pairs = pair_faces(old, new, list(nodes), list(nodes.values()))
        yield from _FaceChanges(matching, pairs, tolerance, lost_names).of_nodes(nodes)


class _FaceChanges:
    def __init__(self, matching: Matching, pairs: FacePairs, tolerance: float, lost_names: set[str]) -> None:
        self._matching, self._pairs, self._lost_names = matching, pairs, lost_names
        self._old, self._new = matching.old.faces, matching.new.faces
        self._distance = np.zeros(len(pairs.old))
        aspects = [*self._aspects_of_corners(tolerance), *self._aspects_of_faces()]
        self._aspects = [aspect for aspect in aspects if aspect.differs.any()]

    def _differs(self, column: str) -> Array:
        result: Array = self._old.column(column, self._pairs.old) != self._new.column(column, self._pairs.new)
        return result

    def _aspects_of_corners(self, tolerance: float) -> Iterator[_Aspect]:
        old, new, pairs = self._old, self._new, self._pairs
        alike = old.count[pairs.old] == new.count[pairs.new]
        outlines, new_items, is_reversed = align(old, new, pairs.old[alike], pairs.new[alike], tolerance)

        def by_pair(values: Array) -> Array:
            result = np.zeros(len(alike), values.dtype)
            result[alike] = values
            return result

        def greatest(values: Array) -> Array:
            return by_pair(reduce_rows(np.maximum, values, outlines.start))

        self._distance = greatest(distances_between(old.locations(outlines.items), new.locations(new_items)))
        yield _Aspect("geometry", _MOVED, self._distance > tolerance)
        yield _Aspect("geometry", "flipped", by_pair(is_reversed))
        yield _Aspect("geometry", "gained or lost corners", ~alike)
        for name, channel in (old.channels | new.channels).items():
            width = channel.values.shape[1]
            before, after = old.values(name, outlines.items, width), new.values(name, new_items, width)
            differs = greatest(distances_between(before, after)) > (channel.rounding if tolerance else 0)
            if channel.kind == "texture-coordinates":  # they come and go with a texture, which is the one change
                on_one_side = greatest(~np.isnan(before[:, 0])) != greatest(~np.isnan(after[:, 0]))
                differs &= ~(on_one_side & self._differs("appearance"))
            yield _Aspect(channel.kind, f"got other {name}", differs)

    def _aspects_of_faces(self) -> Iterator[_Aspect]:
        old, new, pairs = self._old, self._new, self._pairs
        alike = old.count[pairs.old] == new.count[pairs.new]
        yield _Aspect("geometry", "became another kind of primitive", self._differs("form") & alike)
        # A base that changed shape is still the same base.
        successor = np.append(np.full(len(old.polygons.first), -2), -1)
        successor[old.row[pairs.old]] = new.row[pairs.new]
        old_base = np.append(old.scene.primitives.parent, -1).take(old.row[pairs.old], mode="clip")
        new_base = np.append(new.scene.primitives.parent, -1).take(new.row[pairs.new], mode="clip")
        rebased = self._differs("base") & (successor[old_base] != new_base)
        yield _Aspect("geometry", "got another base face", rebased)
        yield _Aspect("texture-coordinates", "got other tack points", self._differs("tack points"))
        yield _Aspect("appearance", "changed in appearance", self._differs("appearance"))
        yield _Aspect("attributes", "got other attributes", self._differs("details"))
        yield _Aspect("comment", "got another comment", self._differs("comment"))

    def of_nodes(self, nodes: dict[int, int]) -> Iterator[Change]:
        old, new, pairs = self._old, self._new, self._pairs
        paired, removed = _by_node(old.node[pairs.old]), _by_node(old.node[pairs.removed])
        added, nothing = _by_node(new.node[pairs.added]), np.zeros(0, np.int64)
        for before, after in nodes.items():
            gone, come = pairs.removed[removed.get(before, nothing)], pairs.added[added.get(after, nothing)]
            for kind in _KINDS:
                faces = (gone, come) if kind == "geometry" else (nothing, nothing)
                if change := self._change(kind, before, after, paired.get(before, nothing), *faces):
                    yield change
        yield from self._renames()

    def _change(self, kind: ChangeKind, before: int, after: int, own: Array, gone: Array, come: Array) -> Change | None:
        old, new, pairs = self._old, self._new, self._pairs
        aspects = [each for each in self._aspects if each.kind == kind and each.differs[own].any()]
        if not (aspects or len(gone) or len(come)):
            return None
        all_old, all_new = old.of_nodes([before]), new.of_nodes([after])
        noun = self._noun(all_old, all_new)
        total = counted(len(all_old), noun)
        parts, changed = [], np.zeros(len(own), bool)
        values: dict[str, object] = {}
        for aspect in aspects:
            some = own[aspect.differs[own]]
            changed |= aspect.differs[own]
            parts.append(f"{len(some):,} of {total} {aspect.words}")
            if aspect.words == _MOVED and np.isfinite(farthest := self._distance[some].max()):
                parts[-1] += f", by up to {length_in_words(farthest, new.scene.units)}"
            if aspect.words in ("changed in appearance", "got other attributes"):
                words, values = self._field_changes(some, kind)
                parts[-1] += f": {words}"
        if len(gone):
            parts.append(f"{len(gone):,} of {total} removed")
        if len(come):
            parts.append(f"{counted(len(come), noun)} added")
        if kind == "geometry":
            values = {"old": len(all_old), "new": len(all_new)}
        lost = self._lost_names.intersection(map(old.names.get, old.rows(gone)))
        parts += [f"another file asks for {name}" for name in sorted(lost)]
        return Change(
            kind=kind,
            node=self._matching.new.path(after),
            breaking=bool(lost),
            message=f"{self._matching.new.label(after)}: {joined(parts)}",
            count=int(changed.sum()) + len(gone) + len(come),
            rows=Rows(
                old.rows(gone), new.rows(come), old.rows(pairs.old[own[changed]]), new.rows(pairs.new[own[changed]])
            ),
            **values,
        )

    def _noun(self, old_faces: Array, new_faces: Array) -> str:
        forms = np.concatenate([self._old.polygons.form[old_faces], self._new.polygons.form[new_faces]])
        if (forms == Form.LIGHTS).all():
            return "light point"
        is_feature = self._old.row[old_faces[:1]] >= len(self._old.scene.primitives)
        return "outline" if is_feature.any() else self._new.scene.word_for(Kind.POLYGON)

    def _field_changes(self, some: Array, kind: ChangeKind) -> tuple[str, dict[str, object]]:
        """In words; and the `old` and `new` of the first face."""
        old_faces, new_faces = self._pairs.old[some], self._pairs.new[some]
        column, which = ("appearance", 0) if kind == "appearance" else ("details", 1)
        sides = self._old.column(column, old_faces), self._new.column(column, new_faces)
        first, _ = distinct([np.unique(side, return_inverse=True)[1] for side in sides], len(some))
        clauses: dict[str, set[str]] = {}
        values: dict[str, object] = {}
        for at in np.sort(first)[:_MOST_EXAMPLES].tolist():
            before, after = self._old.fields(old_faces[at])[which], self._new.fields(new_faces[at])[which]
            names = differing(before, after)
            values = values or values_of(names, before, after)
            for name in names:
                clauses.setdefault(name, set()).add(clause(name, before.get(name), after.get(name)))
        return joined([min(ways) if len(ways) == 1 else f"{name} changed" for name, ways in clauses.items()]), values

    def _renames(self) -> Iterator[Change]:
        old, new, differs = self._old, self._new, self._differs("name")
        rows = zip(old.row[self._pairs.old[differs]].tolist(), new.row[self._pairs.new[differs]].tolist(), strict=True)
        for before, after in dict(rows).items():
            was, now = old.scene.primitives.names[before], new.scene.primitives.names[after]
            word = old.scene.word_for(int(old.scene.primitives.kind[before]))
            is_asked = was in self._lost_names
            yield Change(
                kind="node-renamed",
                node=self._matching.old.hierarchy.primitive_path(before),
                old=was,
                new=now,
                breaking=is_asked,
                message=f"{word} {was or 'without a name'} is now {now or 'without a name'}"
                + (", and another file asks for it" if is_asked else ""),
            )


def _by_node(nodes: Array) -> dict[int, Array]:
    """The indices at which each node occurs."""
    values, group = np.unique(nodes, return_inverse=True)
    return dict(zip(values.tolist(), grouped(np.arange(len(nodes)), group), strict=True))

"""The changes to the own fields of nodes that both versions have."""

from collections import Counter
from collections.abc import Callable, Iterator

from ..geometry.states import is_selector, numbers_shown
from ..schema.diff import Change, ChangeKind, Rows
from ..schema.diff_details import Fields
from ..schema.nodes import External, Geometry
from ..schema.wording import listed
from .matching import Matching
from .node_changes import rows_below
from .tree import TOP
from .values import (
    both_in_words,
    clause,
    clauses,
    differing,
    distance,
    is_rounding,
    joined,
    length_in_words,
    symbol_of,
    values_of,
)

IsRenamed = Callable[[External, External], bool]  # whether they lead to one file, under its old and its new name

_LENGTHS = {
    "near",
    "far",
    "centre",
    "transition",
    "significant size",
    "origin",
    "x axis point",
    "xy plane point",
    "position",
}
_ROLES = {"dof": "a degree of freedom", "switch": "a switch", "lod": "a level of detail", "animation": "an animation"}
_DOF_FRAME = ("origin", "x axis point", "xy plane point")
_SHOWN_BELOW = ("transform", "dof", "appearance")
_IDENTITY = [1.0, 0.0, 0.0, 0.0, 0.0] * 3 + [1.0]


def field_changes(matching: Matching, tolerance: float, is_renamed: IsRenamed) -> Iterator[Change]:
    old, new = matching.old, matching.new
    for before, after in matching.pairs():
        if old.field_digests[before] == new.field_digests[after] and not is_selector(new.nodes[after]):
            continue
        old_groups, new_groups = old.fields(before), new.fields(after)
        old_node, new_node = old.nodes[before], new.nodes[after]
        if isinstance(old_node, External) and isinstance(new_node, External) and is_renamed(old_node, new_node):
            old_groups["external"]["path"] = new_node.file.href
        for groups in (old_groups, new_groups):
            attributes = groups.setdefault("attributes", {})
            attributes.setdefault("record", "group")
            if old.kinds[before] != new.kinds[after]:  # that an object is now a DOF is said once
                del attributes["record"]
        for kind in old_groups | new_groups:
            pair = _Pair(matching, before, after, kind, old_groups.get(kind, {}), new_groups.get(kind, {}))
            if change := pair.change(tolerance):
                yield change


class _Pair:
    """The fields of one kind, of a node and its partner."""

    def __init__(self, matching: Matching, before: int, after: int, kind: ChangeKind, old: Fields, new: Fields) -> None:
        self._matching, self._before, self._after = matching, before, after
        self._kind, self._old, self._new = kind, old, new
        self._units = matching.new.scene.units

    def change(self, tolerance: float) -> Change | None:
        kind, tree = self._kind, self._matching.new
        if kind in _ROLES and not (self._old and self._new):
            message = f"{tree.label(self._after)} is {'now' if self._new else 'no longer'} {_ROLES[kind]}"
            return self._made(
                list(self._old | self._new), message, breaking=not self._new and kind in ("dof", "switch")
            )
        if kind == "transform":
            self._old, self._new = _transform_parts(self._old), _transform_parts(self._new)
        if kind in ("switch", "animation"):
            self._add_children()
        names = differing(self._old, self._new, _LENGTHS, tolerance)
        if not names:
            return None
        title = tree.title(self._after)
        if kind == "comment":
            verb = "lost its" if not self._new else "has another" if self._old else "has gained a"
            return self._made(names, f"{title} {verb} comment")
        if kind == "lod":
            return self._made(names, self._lod_in_words(title, names))
        if kind == "transform":
            return self._made(names, f"{title}: {joined([self._transform_in_words(name) for name in names])}")
        if kind == "switch":
            breaking = any(name != "current mask" and self._old.get(name) is not None for name in names)
            return self._made(names, f"{title}: {joined([self._mask_in_words(name) for name in names])}", breaking)
        breaking = kind == "dof" and any(map(self._breaks_a_dof, names))
        return self._made(names, f"{title}: {clauses(names, self._old, self._new)}", breaking)

    def _breaks_a_dof(self, name: str) -> bool:
        is_relied_on = name in _DOF_FRAME or name.endswith((" range", " limit"))
        return is_relied_on and not is_rounding(self._old.get(name), self._new.get(name))

    def _made(self, names: list[str], message: str, breaking: bool = False) -> Change:
        values = values_of(names, self._old, self._new)
        if self._kind == "comment":
            values = {side: fields["comment"] for side, fields in values.items()}
        return Change(
            kind=self._kind,
            node=self._matching.new.path(self._after),
            breaking=breaking,
            message=message,
            rows=rows_below(self._matching, self._before, self._after) if self._kind in _SHOWN_BELOW else Rows(),
            **values,
        )

    def _add_children(self) -> None:
        """What masks show and the order of frames, among the children that both versions have there."""
        matching = self._matching
        old_node, new_node = matching.old.nodes[self._before], matching.new.nodes[self._after]
        old_children = [matching.new_of.get(child, TOP) for child in old_node.children]
        kept = set(old_children).intersection(new_node.children)
        labels = {child: matching.new.nodes[child].label for child in new_node.children}
        counts = Counter(labels.values())
        for number, child in enumerate(new_node.children):
            if not labels[child] or counts[labels[child]] > 1:
                labels[child] = f"{labels[child]} (child {number})" if labels[child] else f"child {number}"
        sides = (self._old, old_node, old_children), (self._new, new_node, new_node.children)
        for fields, node, children in sides:
            masks = node.switch.masks if isinstance(node, Geometry) and node.switch else ()
            for number, mask in enumerate(masks):
                shown = {children[at] for at in numbers_shown(mask, len(children))} & kept
                fields[f"mask {number}"] = [labels[child] for child in labels if child in shown]
                fields[f"name of mask {number}"] = mask.name or None
            fields["order of children"] = None if masks else [labels[child] for child in children if child in kept]
        if self._old["order of children"] is None or self._new["order of children"] is None:
            self._old["order of children"] = self._new["order of children"] = None

    def _mask_in_words(self, name: str) -> str:
        before, after = self._old.get(name), self._new.get(name)
        if not name.startswith("mask"):
            return clause(name, before, after)
        if before is None or after is None:
            return f"{name} was {'added' if before is None else 'removed'}"
        return f"{name} now shows {listed(after) or 'nothing'}, was {listed(before) or 'nothing'}"

    def _lod_in_words(self, title: str, names: list[str]) -> str:
        parts = []
        for name in names:
            before, after = both_in_words(self._old[name], self._new[name])
            if name in ("near", "far"):
                unit = symbol_of(self._units)
                parts.append(f"now switches {'in' if name == 'far' else 'out'} at {after} {unit}, was {before} {unit}")
            else:
                parts.append(f"now has {name} {after}, was {before}")
        return f"{title} {joined(parts)}"

    def _transform_in_words(self, name: str) -> str:
        before, after = self._old[name], self._new[name]
        if name == "position":
            return f"its transform moved it by {length_in_words(distance(before, after), self._units)}"
        return clause("number of copies", before, after) if name == "copies" else "its transform turned or scaled it"


def _transform_parts(fields: Fields) -> Fields:
    matrix = fields.get("matrix", _IDENTITY)
    return {"position": matrix[12:15], "axes": [*matrix[:12], matrix[15]], "copies": fields.get("copies", 0)}

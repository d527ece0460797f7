"""A scene as lines of text that differ only where a comparison would find a change. Git can then compare those."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..geometry.levels import lod_of
from ..geometry.states import numbers_shown
from ..schema.appearance import PLAIN
from ..schema.arrays import reduce_rows
from ..schema.diff_details import Details, Fields, PaletteIndex
from ..schema.nodes import External, Geometry, Instance, Model
from ..schema.scene import Scene
from ..schema.wording import counted
from .faces import Faces
from .palettes import TEXTURE, Palettes, pair_palettes
from .tree import Tree
from .values import Entry, fields_of, plain

_NOWHERE = [np.inf] * 3
_DEEPEST_INDENT = 60  # or a chain of nodes would take space by the square of its length


def scene_lines(scene: Scene, details: Details) -> Iterator[str]:
    """A node starts with a letter and a field with a dash, so that Git can name the node above a hunk."""
    palettes = Palettes(scene, details, with_attr_files=False)
    pair_palettes(palettes, palettes)
    for index, entry in palettes.entries.items():
        if index.palette != TEXTURE:  # its number may change with any save
            palettes.entries[index] = Entry(entry.digest, _short(entry.digest))
    tree = Tree(palettes, details, Faces(palettes, details, ()), ())
    yield f"{scene.source.format.name} file"
    yield from field_lines({"revision": scene.source.revision, "units": scene.units})
    for fields in details.header.values():
        yield from field_lines(_without_zeros(plain(fields)))
    yield from field_lines(_without_zeros({"lights": sorted(plain(scene.lights), key=repr)} | fields_of(scene.tables)))
    yield from _palette_lines(tree)
    yield from _node_lines(tree)


def field_lines(fields: Fields, indent: str = "") -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, str) and "\n" in value:
            yield from (f"{indent}  - {name}: {line}" for line in value.splitlines())
        elif value is not None and value != []:
            yield f"{indent}  - {name}: {_in_words(value)}"


def _palette_lines(tree: Tree) -> Iterator[str]:
    """The entries in use, by their content. A palette that externals inherit is known to them by number."""
    palettes = tree.palettes
    users = [*tree.faces.appearances, *tree.faces.details, *map(tree.stated_fields, tree.parent)]
    used = palettes.indices_in(users)
    lent = {name for name in {index.palette for index in palettes.entries} if palettes.is_lent(name)}
    blocks = set()
    for index, entry in palettes.entries.items():
        if index.palette in lent or index.palette == TEXTURE or index in used:
            fields = {"number": index.id if index.palette in lent else None} | _fields_of_entry(palettes, index)
            blocks.add((f"{index.palette} {entry.label}", *field_lines(fields)))
    for block in sorted(blocks):
        yield from block


def _fields_of_entry(palettes: Palettes, index: PaletteIndex) -> Fields:
    fields: Fields = palettes.resolved(palettes.fields_of_entry(*index))
    return {name: value for name, value in fields.items() if name != "path"}


def _node_lines(tree: Tree) -> Iterator[str]:
    faces, corners = _face_lines(tree)
    key = _sort_keys(tree, corners).__getitem__
    models = {index: f"{number}" for number, index in enumerate(sorted(tree.scene.models.values(), key=key), 1)}

    def title(index: int) -> str:
        node = tree.nodes[index]
        if isinstance(node, Instance) and node.children:
            return f"instance {tree.names[index]}".rstrip() + f" of {title(node.children[0])}"
        name = tree.names[index] or (models.get(index, "") if isinstance(node, Model) else "")
        return f"{tree.kinds[index]} {name}".rstrip()

    stack, seen = [(index, 0) for index in reversed([*sorted(tree.scene.roots, key=key), *models])], set()
    while stack:
        index, depth = stack.pop()
        node, indent = tree.nodes[index], "  " * min(depth, _DEEPEST_INDENT)
        if index in seen:
            yield f"{indent}{title(index)} (shared, {_short(tree.contents[index])})"
            continue
        seen.add(index)
        yield indent + title(index)
        for kind, fields in tree.fields(index).items():
            fields.pop("record", None)
            shown = _unusual(tree.palettes, fields) if kind == "appearance" else _without_zeros(fields)
            yield from field_lines(fields if kind == "switch" else shown, indent)
        if isinstance(node, Geometry) and node.switch:
            for number, mask in enumerate(node.switch.masks):
                names = [f"{at} {title(node.children[at])}" for at in numbers_shown(mask, len(node.children))]
                yield f"{indent}  - mask {number} {mask.name}".rstrip() + f" shows: {', '.join(names) or 'nothing'}"
        yield from (indent + line for pair in sorted(faces.get(index, ())) for line in pair)
        if not isinstance(node, Instance):
            is_counted = tree.kinds[index] in ("switch", "animation")
            children = node.children if is_counted else sorted(node.children, key=key)
            stack += [(child, depth + 1) for child in reversed(children)]


def _sort_keys(tree: Tree, corners: dict[int, list[float]]) -> dict[int, tuple[Any, ...]]:
    """A save may reorder siblings. They are listed by where they lie, which a new name or a small edit leaves alone."""
    keys: dict[int, tuple[Any, ...]] = {}
    for index in reversed(tree.scene.parents_first(with_models=True)):
        node, lod = tree.nodes[index], lod_of(tree.nodes[index])
        below = [corners.get(each, _NOWHERE) for each in (index, *node.children)]
        corners[index] = [min(axis) for axis in zip(*below, strict=True)]
        place = node.transform.matrix[12:15] if node.transform else ()
        href = node.file.href if isinstance(node, External) else ""
        keys[index] = lod.near if lod else 0, corners[index], href, place, tree.names[index], tree.contents[index]
    return keys


def _face_lines(tree: Tree) -> tuple[dict[int, list[tuple[str, str]]], dict[int, list[float]]]:
    """By node: two lines for each set of its faces that look alike; and the lowest corner of them all."""
    faces = tree.faces
    if not len(faces):
        return {}, {}
    looks = [_in_words(_unusual(tree.palettes, fields), brackets=False) for fields in faces.appearances]
    words, look = np.unique(np.array(looks, object), return_inverse=True)
    keys = faces.node * len(words) + look[faces.appearance]
    order = np.argsort(keys, kind="stable")
    sets, first = np.unique(keys[order], return_index=True)
    start, outlines = np.append(first, len(order)), faces.outlines(order)
    points, ends = faces.locations(outlines.items), outlines.start[start]
    low, high = (
        np.transpose([reduce_rows(extreme, axis, ends) for axis in points.T]).tolist() for extreme in (np.fmin, np.fmax)
    )
    shapes, wholes = (
        reduce_rows(np.add, each, start).tolist() for each in (faces.outline_digests(order), faces.digests[order])
    )
    lines: dict[int, list[tuple[str, str]]] = {}
    corners: dict[int, list[float]] = {}
    for number, (key, count) in enumerate(zip(sets.tolist(), np.diff(start).tolist(), strict=True)):
        node, which = divmod(key, len(words))
        box = f"from {_in_words(_rounded(low[number]))} to {_in_words(_rounded(high[number]))}"
        sums = f"shape {_short(shapes[number])}, with all else {_short(wholes[number])}"
        pair = f"  - faces: {words[which] or 'plain'}", f"    - {counted(count, 'face')} {box}, {sums}"
        lines.setdefault(node, []).append(pair)
        corners[node] = [*map(min, corners.get(node, _NOWHERE), low[number])]
    return lines, corners


def _unusual(palettes: Palettes, appearance: Fields) -> Fields:
    usual = palettes.fields_of_appearance(PLAIN)
    return {name: value for name, value in palettes.resolved(appearance).items() if value != usual.get(name)}


def _without_zeros(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if (any(value) if isinstance(value, list) else value)}


def _rounded(point: list[float]) -> list[float]:
    return [round(value, 4) + 0.0 for value in point]


def _short(digest: int) -> str:
    return f"{digest:016x}"[:8]


def _in_words(value: Any, brackets: bool = True) -> str:
    """A number has as many digits as tell it from the next."""
    if isinstance(value, dict):
        value = [name if item is True else f"{name} {_in_words(item)}" for name, item in value.items()]
    if isinstance(value, list | tuple):
        text = ", ".join(map(_in_words, value))
        return f"({text})" if brackets else text
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        with np.errstate(over="ignore"):
            single = np.float32(value)
        return str(single if float(single) == value else value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.hex()
    return value.label if isinstance(value, Entry) else str(value)

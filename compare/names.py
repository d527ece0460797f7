"""Telling the names that a person chose from those that an editor or a reader made up."""

import re
from collections.abc import Collection

import numpy as np

from ..schema.diff_details import Details
from ..schema.formats import STF
from ..schema.hierarchy import kind_of
from ..schema.nodes import Model, Node
from ..schema.scene import Scene

_NUMBER = r"\d+(_\d+)*"  # an editor calls the copies of p12 p12_1, p12_2 ...
# A program finds a DOF or a switch by its name, so even d1 and sw1 count.
_OF_NODES = {
    "group": re.compile(f"[go]{_NUMBER}", re.IGNORECASE),
    "animation": re.compile(f"g{_NUMBER}", re.IGNORECASE),
    "lod": re.compile(f"l{_NUMBER}", re.IGNORECASE),
    "lights": re.compile(f"lps{_NUMBER}", re.IGNORECASE),
    "model": re.compile(r"instance \d+"),
}
_OF_PRIMITIVES = re.compile(f"((p|f|g|m|lp|poly|polygon|face|mesh)?{_NUMBER})?", re.IGNORECASE)


def chosen_name(scene: Scene, node: Node, asked: Collection[str]) -> str:
    """Empty if the name is automatic. One that another file asks for never is."""
    if node.name in asked:
        return node.name
    if scene.source.origin == STF.name and not isinstance(node, Model):  # they are called by class and place
        return ""
    pattern = _OF_NODES.get(kind_of(node))
    return "" if pattern and pattern.fullmatch(node.name) else node.name


def chosen_primitive_names(scene: Scene, details: Details, asked: Collection[str]) -> dict[int, str]:
    """By row."""
    names = scene.primitives.names
    if scene.source.origin == STF.name:
        return {}
    rows: Collection[int] = range(len(names))
    if details.name_shapes and not any(_OF_PRIMITIVES.fullmatch(name) for name in asked):
        shapes, shape = details.name_shapes  # which spares decoding a million names
        is_chosen = np.array([not _OF_PRIMITIVES.fullmatch(each) for each in shapes], bool)
        rows = np.flatnonzero(is_chosen[shape]).tolist()
    named = ((row, names[row]) for row in rows)
    return {row: name for row, name in named if name in asked or not _OF_PRIMITIVES.fullmatch(name)}

"""The edits to palette entries that something uses."""

from collections.abc import Collection, Iterator

import numpy as np

from ..schema.base import Array
from ..schema.diff import Change, Rows
from ..schema.diff_details import PaletteIndex
from ..schema.images import Image
from ..schema.wording import counted
from .images import content_of
from .matching import Matching
from .palettes import TEXTURE, EntryEdit, Palettes, file_name_of
from .tree import Tree
from .values import clauses, differing, values_of


class _Uses:
    """By the nodes that both versions have. The others are changes of their own."""

    def __init__(self, tree: Tree, kept: Collection[int]) -> None:
        self._tree, indices_in = tree, tree.palettes.indices_in
        self._by_appearance = [*map(indices_in, tree.faces.appearances)]
        self._by_detail = [*map(indices_in, tree.faces.details)]
        self._elsewhere = indices_in([tree.stated_fields(index) for index in kept])
        tables = tree.scene.tables
        images = [*(each.image for each in tables.texture_mappings), *(each.image for each in tables.patterns)]
        self._elsewhere |= {PaletteIndex(TEXTURE, image) for image in images if image}
        self._is_kept = np.isin(tree.faces.node, list(kept))

    def faces(self, entry: PaletteIndex) -> Array:
        faces = self._tree.faces
        by_appearance = np.array([entry in each for each in self._by_appearance])
        by_detail = np.array([entry in each for each in self._by_detail])
        return np.flatnonzero(self._is_kept & (by_appearance[faces.appearance] | by_detail[faces.detail]))

    def is_used(self, entry: PaletteIndex) -> bool:
        """What is lent to an external counts as used."""
        return entry in self._elsewhere or len(self.faces(entry)) > 0 or self._tree.palettes.is_lent(entry.palette)


def palette_changes(matching: Matching, edits: list[EntryEdit]) -> Iterator[Change]:
    """An inherited palette is left to the file that lends it."""
    old, new = matching.old, matching.new
    edits = [
        edit
        for edit in edits
        if not (old.palettes.is_inherited(edit.palette) and new.palettes.is_inherited(edit.palette))
    ]
    if not edits:
        return
    old_uses, new_uses = _Uses(old, dict(matching.pairs())), _Uses(new, dict(matching.pairs()).values())
    for edit in edits:
        old_entry, entry = PaletteIndex(edit.palette, edit.old_id), PaletteIndex(edit.palette, edit.new_id)
        if not (old_uses.is_used(old_entry) and new_uses.is_used(entry)):
            continue
        names = differing(edit.old, edit.new)
        if names == ["path"] and _is_one_texture(old.palettes, new.palettes, edit):
            was, now = edit.old["path"], edit.new["path"]
            yield Change(kind="image-path", old=was, new=now, message=f"texture {was} is now named as {now}")
            continue
        faces = new_uses.faces(entry)
        users = f" (on {counted(len(faces), new.scene.source.format.polygon)})" if len(faces) else ""
        nodes = np.unique(new.faces.node[faces]).tolist()
        old_rows = old.faces.rows(old_uses.faces(old_entry))
        yield Change(
            kind="appearance",
            node=new.path(nodes[0]) if len(nodes) == 1 else "",
            message=f"{edit.palette} {edit.new_id}{users}: {clauses(names, edit.old, edit.new)}",
            count=len(faces),
            rows=Rows(changed_old=old_rows, changed_new=new.faces.rows(faces)),
            **values_of(names, edit.old, edit.new),
        )


def _is_one_texture(old: Palettes, new: Palettes, edit: EntryEdit) -> bool:
    before, after = old.scene.images[edit.old_id], new.scene.images[edit.new_id]
    if file_name_of(before) == file_name_of(after):
        return True
    return content_of(before) is not None and content_of(before) == content_of(after)


def image_pairs(old: Palettes, new: Palettes, edits: list[EntryEdit]) -> Iterator[tuple[Image, Image]]:
    if old.is_inherited(TEXTURE) or new.is_inherited(TEXTURE):
        return
    edited = {edit.new_id: edit for edit in edits if edit.palette == TEXTURE}
    old_ids = {old.entries[PaletteIndex(TEXTURE, id)]: id for id in old.scene.images}
    for id, image in new.scene.images.items():
        if id in edited:
            if _is_one_texture(old, new, edited[id]):
                yield old.scene.images[edited[id].old_id], image
        elif (entry := new.entries[PaletteIndex(TEXTURE, id)]) in old_ids:
            yield old.scene.images[old_ids[entry]], image

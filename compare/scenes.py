"""Comparing two versions of one scene file."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..schema.diff import Change
from ..schema.diff_details import Details, Fields, PaletteIndex
from ..schema.formats import OPENFLIGHT
from ..schema.images import Image
from ..schema.scene import Scene
from ..schema.wording import listed
from .face_changes import face_changes
from .faces import Faces
from .field_changes import IsRenamed, field_changes
from .matching import Matching
from .node_changes import node_changes
from .palette_changes import image_pairs, palette_changes
from .palettes import TEXTURE, EntryEdit, Palettes, pair_palettes
from .snapping import snapped
from .tree import TOP, Tree
from .values import as_json, clause, clauses, differing, digest_of, fields_of, plain, values_of

_BREAKING_IN_A_HEADER = ("units", "projection", "origin")
_SHAPE_KINDS = {"geometry", "transform", "dof", "instance", "external", "node-added", "node-removed", "node-moved"}


class Version(NamedTuple):
    scene: Scene
    details: Details


class SceneChanges(NamedTuple):
    changes: list[Change]
    images: list[tuple[Image, Image]]  # the entries of its own palette that stand for one texture in both versions


def compare_scenes(
    old: Version, new: Version, tolerance: float, asked: Collection[str], is_renamed: IsRenamed
) -> SceneChanges:
    """`asked` has the names of the nodes that other files ask for."""
    if old.scene.source.format != new.scene.source.format:  # only what both formats can hold is compared
        old, new = old._replace(details=Details()), new._replace(details=Details())
    old_tree, new_tree, edits = _trees(old, new, tolerance, asked)
    matching = Matching(old_tree, new_tree)
    lost_names = set(asked).difference(new_tree.names, new_tree.faces.names.values())
    changes = [
        *_header_changes(old, new),
        *node_changes(matching, lost_names),
        *field_changes(matching, tolerance, is_renamed),
        *face_changes(matching, tolerance, lost_names),
        *palette_changes(matching, edits),
        *_table_changes(old_tree, new_tree),
        *_lent_index_changes(old_tree.palettes, new_tree.palettes),
    ]
    if _SHAPE_KINDS.isdisjoint(change.kind for change in changes):  # an editor fits the volumes to the new shape
        changes += _volume_changes(matching)
    return SceneChanges(changes, list(image_pairs(old_tree.palettes, new_tree.palettes, edits)))


def content_digest(version: Version) -> int:
    """Equal for two saves of one scene."""
    palettes = Palettes(*version, with_attr_files=True)
    pair_palettes(palettes, palettes)
    tree = Tree(palettes, version.details, Faces(palettes, version.details, ()), ())
    return digest_of(sorted(tree.contents[index] for index in tree.children[TOP]))


def _trees(old: Version, new: Version, tolerance: float, asked: Collection[str]) -> tuple[Tree, Tree, list[EntryEdit]]:
    with_attr_files = OPENFLIGHT in (old.scene.source.format, new.scene.source.format)
    old_palettes, new_palettes = Palettes(*old, with_attr_files), Palettes(*new, with_attr_files)
    edits = pair_palettes(old_palettes, new_palettes)
    old_faces, new_faces = Faces(old_palettes, old.details, asked), Faces(new_palettes, new.details, asked)
    if tolerance:
        new_faces.snapped = snapped(new_faces.snapped, old_faces.snapped, tolerance)
    return Tree(old_palettes, old.details, old_faces, asked), Tree(new_palettes, new.details, new_faces, asked), edits


def _header(version: Version) -> dict[str, Fields]:
    source = version.scene.source
    return {
        "units": {"units": version.scene.units},
        **{subject: plain(fields) for subject, fields in version.details.header.items()},
        "format": {"format": source.format.name, "revision": source.revision},
    }


def _header_changes(old: Version, new: Version) -> Iterator[Change]:
    old_header, new_header = _header(old), _header(new)
    for subject in old_header | new_header:
        before, after = old_header.get(subject, {}), new_header.get(subject, {})
        if names := differing(before, after):
            names = ["format"] if "format" in names else names
            values, message = values_of(names, before, after), clauses(names, before, after)
            if len(names) == 1:
                values = {"old": as_json(before.get(names[0])), "new": as_json(after.get(names[0]))}
            if subject == "units":
                message = f"units are now {after['units']}, were {before['units']}"
            yield Change(kind="header", breaking=subject in _BREAKING_IN_A_HEADER, message=message, **values)


def _table_changes(old: Tree, new: Tree) -> Iterator[Change]:
    before, after = _tables(old), _tables(new)
    for name in differing(before, after):
        if name in before and name in after:
            names = differing(before[name], after[name])
            message = f"{name}: {clauses(names, before[name], after[name])}"
            yield Change(kind="appearance", message=message, **values_of(names, before[name], after[name]))
        else:
            yield Change(kind="appearance", message=f"{name} was {'added' if name in after else 'removed'}")


def _lent_index_changes(old: Palettes, new: Palettes) -> Iterator[Change]:
    """An external knows the entries of these palettes only by their indices, so there the order counts."""
    for palette in ("shader", "light source", "light point animation"):
        if old.is_lent(palette) and new.is_lent(palette):
            indices = (PaletteIndex(palette, id) for id in old.ids(palette))
            if ids := [index.id for index in indices if old.entries[index] != new.entries.get(index)]:
                message = f"in the {palette} palette that externals inherit, {listed(ids)} went or changed places"
                yield Change(kind="appearance", message=message)


def _tables(tree: Tree) -> dict[str, Fields]:
    """The lights, and PEX's tables, whose indices have meanings of their own."""
    scene = tree.scene
    entries: dict[str, Fields] = {"the pipeline": {"PHIGS mode": scene.tables.phigs_mode}}
    for index, aspects in scene.tables.bundle_at.items():
        entries[f"interior bundle {index}"] = {name.replace("_", " "): value for name, value in aspects.items()}
    for index, mapping in scene.tables.texture_mapping_at.items():
        image = mapping.image and PaletteIndex(TEXTURE, mapping.image)
        entries[f"texture mapping {index}"] = fields_of(mapping) | {"image": image}
    for index, pattern in scene.tables.pattern_at.items():
        entries[f"pattern {index}"] = {"image": PaletteIndex(TEXTURE, pattern.image)}
    entries["the lighting"] = {"list of lights": sorted(map(plain, scene.lights), key=repr)}
    return {name: tree.palettes.resolved(fields) for name, fields in entries.items()}


def _volume_changes(matching: Matching) -> Iterator[Change]:
    for pair in matching.pairs():
        sides = zip((matching.old, matching.new), pair, strict=True)
        before, after = (tree.details.bounding_volumes.get(tree.nodes[index].position or 0) for tree, index in sides)
        if before != after:
            message = f"{matching.new.title(pair[1])}: {clause('bounding volume', before, after)}"
            yield Change(kind="attributes", node=matching.new.path(pair[1]), message=message)

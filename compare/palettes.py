"""Palette entries by what they hold, so that their order is no change and an edit to one is a single change."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..schema.appearance import PLAIN, Appearance
from ..schema.diff_details import Details, Fields, PaletteIndex
from ..schema.images import Image
from ..schema.mapping import ImageMappingFunction
from ..schema.nodes import Library
from ..schema.scene import Scene
from .images import content_of
from .values import Entry, digest_of, fields_of, plain

TEXTURE, MATERIAL, LIGHT_STYLE, PROPERTY_SET = "texture", "material", "light point appearance", "property set"
# Each palette comes after those that its entries refer to.
_LIBRARIES: dict[str, Library | None] = {
    TEXTURE: "images",
    MATERIAL: "materials",
    LIGHT_STYLE: "light-point-styles",
    PROPERTY_SET: None,
    "light point animation": "light-point-animations",
    "light source": "light-sources",
    "line style": None,
    "shader": "shaders",
}
_FROM_ATTR = ("method", "wrap_s", "wrap_t")


class EntryEdit(NamedTuple):
    palette: str
    old_id: str
    new_id: str
    old: Fields
    new: Fields


class Palettes:
    """One version's. `pair_palettes` fills in the entries."""

    def __init__(self, scene: Scene, details: Details, with_attr_files: bool) -> None:
        self.scene, self._details, self._with_attr_files = scene, details, with_attr_files
        self.entries: dict[PaletteIndex, Entry] = {}

    def is_inherited(self, palette: str) -> bool:
        return _LIBRARIES[palette] in self.scene.source.inherited

    def is_lent(self, palette: str) -> bool:
        return any(_LIBRARIES[palette] in external.inherits for external in self.scene.externals.values())

    def resolved(self, value: Any) -> Any:
        """Plain, and with an Entry for each index."""
        if isinstance(value, PaletteIndex):
            return self.entries.get(value) or Entry(digest_of(value), f"{value.id} (undefined)")
        if isinstance(value, dict):
            return {name: self.resolved(item) for name, item in sorted(value.items()) if item is not None}
        if isinstance(value, list):
            return [self.resolved(item) for item in value]
        return plain(value)

    def indices_in(self, fields: Any) -> set[PaletteIndex]:
        """Those that some fields lead to, through other entries too."""
        if isinstance(fields, PaletteIndex):
            entry = {} if fields.palette == TEXTURE else self.fields_of_entry(*fields)
            return {fields} | self.indices_in(entry)
        if isinstance(fields, dict):
            fields = list(fields.values())
        return set().union(*map(self.indices_in, fields)) if isinstance(fields, list) else set()

    def ids(self, palette: str) -> Iterable[str]:
        scene = self.scene
        in_scene: dict[str, Iterable[str]] = {
            TEXTURE: scene.images,
            MATERIAL: scene.materials,
            LIGHT_STYLE: scene.light_point_styles,
            PROPERTY_SET: scene.property_sets,
        }
        return in_scene.get(palette, self._details.palettes.get(palette, {}))

    def fields_of_entry(self, palette: str, id: str) -> Fields:
        scene = self.scene
        fields = dict(self._details.palettes.get(palette, {}).get(id, {}))
        if palette == TEXTURE:
            image = scene.images[id]
            fields["path" if image.file else "name"] = image.file.href if image.file else id
            fields |= {"anchor": plain(image.anchor), "domain": image.domain, "signature": image.signature}
        elif palette == MATERIAL and (material := scene.materials.get(id)):
            fields |= fields_of(material, without=("id", "name"))
            fields["images"] = [PaletteIndex(TEXTURE, each) for each in material.images]
        elif palette == LIGHT_STYLE and (style := scene.light_point_styles.get(id)):
            fields |= fields_of(style, without=("id",)) | {"image": _index(TEXTURE, style.image)}
        elif palette == PROPERTY_SET and id in scene.property_sets:
            fields |= self.fields_of_appearance(scene.property_sets[id]) | {"property sets": None}
        return fields

    def fields_of_appearance(self, appearance: Appearance) -> Fields:
        usual = [name for name in ("inherit", "unresolved") if getattr(appearance, name) == getattr(PLAIN, name)]
        fields = fields_of(appearance, without=("functions", "overridden", "interior", *usual))
        fields |= fields_of(appearance.interior)
        fields["material"] = _index(MATERIAL, appearance.material)
        fields["detail image"] = _index(TEXTURE, appearance.detail_image)
        fields["light point style"] = _index(LIGHT_STYLE, appearance.light_point_style)
        fields["property sets"] = [PaletteIndex(PROPERTY_SET, id) for id in appearance.property_sets] or None
        for number, function in enumerate(appearance.functions):
            word = f"texture of layer {function.layer}" if function.layer else "texture"
            word = f"{word} ({number + 1})" if word in fields else word
            fields[word] = PaletteIndex(TEXTURE, function.image)
            for name, value in vars(function).items():
                if name not in ("image", "layer", "position") and value != self._usual(function, name):
                    fields[f"{name.replace('_', ' ')} of {word}"] = plain(value)
        return fields

    def _usual(self, function: ImageMappingFunction, name: str) -> Any:
        """What OpenFlight takes from an `.attr` is a change to that file, and not to each face."""
        image = self.scene.images.get(function.image)
        if self._with_attr_files and name in _FROM_ATTR and image and image.attributes:
            return getattr(image.attributes, name)
        return ImageMappingFunction.model_fields[name].default

    def label(self, palette: str, id: str) -> str:
        image = self.scene.images[id] if palette == TEXTURE else None
        return image.file.href if image and image.file else id


def _index(palette: str, id: str | None) -> PaletteIndex | None:
    return None if id is None else PaletteIndex(palette, id)


def pair_palettes(old: Palettes, new: Palettes) -> list[EntryEdit]:
    """Gives both their entries. An edited entry stays equal to what it was, and is among those returned."""
    edits = []
    for palette in _LIBRARIES:
        before, after = (
            {id: side.resolved(side.fields_of_entry(palette, id)) for id in side.ids(palette)} for side in (old, new)
        )
        old_digests, new_digests = ({id: digest_of(fields) for id, fields in each.items()} for each in (before, after))
        old_counts, new_counts = Counter(old_digests.values()), Counter(new_digests.values())
        gone = [id for id, digest in old_digests.items() if new_counts[digest] < old_counts[digest]]
        come = [id for id, digest in new_digests.items() if digest not in old_counts]
        pairs = _pair_images(old.scene, new.scene, gone, come) if palette == TEXTURE and gone and come else {}
        # The light points of an old file have no palette, and their styles are numbered as they are met.
        unpaired = set(gone) - set(pairs.values())
        pairs = {id: id for id in come if id in unpaired and not id.startswith("inline-")} | pairs
        for new_id, old_id in pairs.items():
            edits.append(EntryEdit(palette, old_id, new_id, before[old_id], after[new_id]))
            new_digests[new_id] = old_digests[old_id]
        for side, digests in ((old, old_digests), (new, new_digests)):
            for id, digest in digests.items():
                side.entries[PaletteIndex(palette, id)] = Entry(digest, side.label(palette, id))
    return edits


def _pair_images(old: Scene, new: Scene, gone: list[str], come: list[str]) -> dict[str, str]:
    """The old id for each new one that has the same file name, or else the same content."""
    pairs: dict[str, str] = {}
    for key in (file_name_of, content_of):
        taken = set(pairs.values())
        candidates: dict[object, list[str]] = {}
        for id in gone:
            if id not in taken:
                candidates.setdefault(key(old.images[id]), []).append(id)
        for id in come:
            if id not in pairs and (found := key(new.images[id])) and (ids := candidates.get(found)):
                pairs[id] = id if id in ids else ids[0]
                ids.remove(pairs[id])
    return pairs


def file_name_of(image: Image) -> str:
    return image.file.name.strip().casefold() if image.file else image.id

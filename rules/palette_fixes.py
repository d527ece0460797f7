"""Which unused entries of a texture palette can be deleted."""

from collections.abc import Iterator

from ..schema.fixes import DeleteTextures, Fix, NoFix
from ..schema.formats import OPENFLIGHT
from ..schema.images import Image
from ..schema.scene import Scene
from .engine.context import RuleContext

_VENDOR_RECORDS = frozenset(("push extension", "push attribute", "extension", "extension field", "reserved"))


def unused_texture_fixes(context: RuleContext, unused: list[Image]) -> Iterator[tuple[Fix | NoFix, list[Image]]]:
    """Each with the images that it is for."""
    reasons = _reasons_to_keep(context, unused) if context.scene.source.format == OPENFLIGHT else {}
    by_reason: dict[str | None, list[Image]] = {}
    for image in unused:
        by_reason.setdefault(reasons.get(image.id), []).append(image)
    for reason, images in by_reason.items():
        yield NoFix(reason=reason) if reason else DeleteTextures(), images


def _reasons_to_keep(context: RuleContext, unused: list[Image]) -> dict[str, str]:
    """By id."""
    reasons = undrawn_uses(context.scene, unused)
    is_inherited = any("images" in external.inherits for external in context.externals.values())
    if is_inherited and len(unused) == len(context.scene.images) and not any(each.id in reasons for each in unused):
        reasons[unused[0].id] = "it is the last entry, without which the externals would use their own palettes"
    return reasons


def undrawn_uses(scene: Scene, unused: list[Image]) -> dict[str, str]:
    """By id: what in the scene may name a texture, but is not drawn or not read."""
    ids = [image.id for image in unused]
    if scene.source.unknown_records or not _VENDOR_RECORDS.isdisjoint(scene.source.records):
        return dict.fromkeys(ids, "the file has a vendor's data or unknown records, which may use the texture")
    if "adaptive terrain" in scene.source.records:
        return dict.fromkeys(ids, "the file has adaptive terrain, which may use the texture")
    reasons: dict[str, str] = {}
    for material in scene.materials.values():
        reasons |= dict.fromkeys(material.images, "a material in the palette names the texture")
    for style in scene.light_point_styles.values():
        reasons[style.image or ""] = "a light point appearance in the palette names the texture"
    # A simulator may switch to a skin that a comment lists.
    comments = "\n".join({*(node.comment for node in scene.nodes), *scene.primitives.comments.values()}).casefold()
    for image in unused:
        if image.file and image.file.name and image.file.name.casefold() in comments:
            reasons[image.id] = "a comment names the texture"
    return reasons

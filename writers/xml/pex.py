"""The PEX elements. Each field is written as the child element of its own name."""

from collections.abc import Iterator

from ...loader.xml.pex import field_for
from ...loader.xml.vocabulary import vocabulary
from ...schema.frozen import Frozen
from ...schema.pex.tables import Tables
from .markup import branch


def nested(tag: str, model: Frozen) -> str:
    content = ""
    for child in vocabulary()[tag].children:
        name = field_for(child)
        part = getattr(model, name)
        if part != type(model).model_fields[name].default:
            content += nested(child, part)
    return branch(tag, content, model)


def pex_tables(tables: Tables) -> Iterator[str]:
    for tag, entries in (
        ("InteriorBundle", tables.bundles),
        ("TextureMapping", tables.texture_mappings),
        ("Pattern", tables.patterns),
    ):
        if entries or (tag == "InteriorBundle" and tables.phigs_mode):
            yield branch(f"{tag}Table", "".join(nested(tag, entry) for entry in entries), tables)

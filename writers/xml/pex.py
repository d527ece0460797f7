"""The PEX elements. Each field is written as the child element of its own name."""

from ...loader.xml.pex import field_for
from ...loader.xml.vocabulary import vocabulary
from ...schema.frozen import Frozen
from ...schema.pex.tables import Tables
from .markup import Markup


def write_nested(xml: Markup, tag: str, model: Frozen) -> None:
    with xml.element(tag, model):
        for child in vocabulary()[tag].children:
            name = field_for(child)
            part = getattr(model, name)
            if part != type(model).model_fields[name].default:
                write_nested(xml, child, part)


def write_tables(xml: Markup, tables: Tables) -> None:
    for tag, entries in (
        ("InteriorBundle", tables.bundles),
        ("TextureMapping", tables.texture_mappings),
        ("Pattern", tables.patterns),
    ):
        if entries or (tag == "InteriorBundle" and tables.phigs_mode):
            with xml.element(f"{tag}Table", tables):
                for entry in entries:
                    write_nested(xml, tag, entry)

"""The PEX elements. Each child element sets the field of its own name, so one function reads them all."""

import re
from typing import Any, TypeVar

from ...schema.frozen import Frozen
from ...schema.pex.interiors import InteriorBundle
from ...schema.pex.tables import Pattern, Tables
from ...schema.pex.textures import TextureMapping
from .values import ValueReader, fields_of
from .vocabulary import Element

M = TypeVar("M", bound=Frozen)


def field_for(tag: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", tag).lower()


def _nested_fields(element: Element, values: ValueReader) -> dict[str, Any]:
    fields = fields_of(element)
    for tag in {str(child.tag) for child in element}:
        child = values.only(element, tag)
        if child is not None:
            fields[field_for(tag)] = _nested_fields(child, values)
    return fields


def read_nested(model: type[M], element: Element, values: ValueReader, **more: Any) -> M:
    return model.model_validate(_nested_fields(element, values) | more)


def read_tables(root: Element, values: ValueReader) -> Tables:
    def entries(model: type[M]) -> tuple[M, ...]:
        elements = root.iterfind(f"{model.__name__}Table/{model.__name__}")
        return tuple(read_nested(model, each, values, position=values.line_of(each)) for each in elements)

    bundle_table = values.only(root, "InteriorBundleTable")
    return Tables(
        bundles=entries(InteriorBundle),
        texture_mappings=entries(TextureMapping),
        patterns=entries(Pattern),
        **({} if bundle_table is None else fields_of(bundle_table)),
    )
